//! The flags that say what to serve and how. The owner's commands take them too.

use std::path::{Path, PathBuf};

use hermes_studio_core::Studio;
use hermes_studio_policy::Access;
use hermes_studio_policy::confine::areas::command_needs_strict;

use crate::startup::{self, Mode, Seal, StartError};

/// Where a studio may keep its own copy of the binary.
const BINARY_FOLDER: &str = "integrations/hermes-mcp";

/// The studio, and what the process may do in it.
#[derive(clap::Args)]
pub struct Flags {
    /// The studio's folder, by its physical path
    #[arg(long, global = true, value_name = "DIR")]
    pub root: Option<PathBuf>,
    /// A folder where the client puts what the owner sends; may be repeated
    #[arg(long = "inbox", global = true, value_name = "DIR")]
    pub inboxes: Vec<PathBuf>,
    /// Refuse every write, in the kernel too
    #[arg(long, global = true)]
    pub read_only: bool,
    /// What to do on a Linux kernel that lacks a layer of the sandbox [default: strict; for
    /// `demo` and the commands that only read, best-effort]
    #[arg(long, global = true, value_enum, value_name = "MODE")]
    pub sandbox: Option<Mode>,
}

impl Flags {
    /// `--root`, or the studio that holds the binary. Never the current folder,
    /// which a client chooses for reasons of its own.
    pub fn server_root(&self) -> Result<PathBuf, StartError> {
        (self.root.clone().or_else(around_binary)).ok_or_else(|| StartError::no_studio(""))
    }

    /// `--sandbox`, or the default for a command that needs this access.
    pub fn mode(&self, access: Access) -> Mode {
        let default = if command_needs_strict(access) { Mode::Strict } else { Mode::BestEffort };
        self.sandbox.unwrap_or(default)
    }

    /// Opens the studio at `root` and confines the process, with at most this access.
    pub fn start(&self, root: &Path, access: Access) -> Result<(Studio, Seal), StartError> {
        let mode = self.mode(access);
        let access = if self.read_only { Access::ReadOnly } else { access };
        startup::start(root, &self.inboxes, access, mode)
    }
}

fn around_binary() -> Option<PathBuf> {
    let binary = std::env::current_exe().ok()?;
    let folder = binary.parent().filter(|folder| folder.ends_with(BINARY_FOLDER))?;
    folder.ancestors().nth(2).map(Path::to_owned)
}
