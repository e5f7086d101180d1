//! The options that every command takes, and the studio that they lead to.

use std::path::{Path, PathBuf};

use hermes_studio_core::Studio;
use hermes_studio_policy::confine::areas::command_needs_strict;
use hermes_studio_policy::{Access, Slug};

use super::failure::Failure;
use crate::startup::{self, Mode, Seal, StartError};

/// Where a studio may keep its own copy of the binary.
const BINARY_FOLDER: &str = "integrations/hermes-mcp";

/// The options that come before or after any command.
#[derive(clap::Args)]
pub(super) struct Global {
    /// The studio's folder, by its physical path
    #[arg(long, global = true, value_name = "DIR")]
    pub(super) root: Option<PathBuf>,
    /// A folder where the client puts what the owner sends; may be repeated
    #[arg(long = "inbox", global = true, value_name = "DIR")]
    pub(super) inboxes: Vec<PathBuf>,
    /// Refuse every write, in the kernel too
    #[arg(long, global = true)]
    pub(super) read_only: bool,
    /// What to do on a Linux kernel that lacks a layer of the sandbox [default: strict; for
    /// `demo` and the commands that only read, best-effort]
    #[arg(long, global = true, value_enum, value_name = "MODE")]
    pub(super) sandbox: Option<Mode>,
}

impl Global {
    /// `--root`, or the studio that holds the binary. Never the current folder,
    /// which a client chooses for reasons of its own.
    pub(super) fn server_root(&self) -> Result<PathBuf, Failure> {
        (self.root.clone().or_else(around_binary)).ok_or_else(|| not_found(""))
    }

    /// As for the server, or else the current folder if it holds `studio.toml`.
    #[allow(clippy::disallowed_methods, reason = "no root is pinned yet")]
    pub(super) fn owner_root(&self) -> Result<PathBuf, Failure> {
        let here =
            || std::env::current_dir().ok().filter(|folder| folder.join("studio.toml").exists());
        (self.server_root().ok().or_else(here))
            .ok_or_else(|| not_found(", or run this in the folder that holds `studio.toml`"))
    }

    /// Finds the studio as an owner's command does, and confines and seals the process in it.
    pub(super) fn open(&self, access: Access) -> Result<Studio, Failure> {
        let (studio, seal) = self.start(self.owner_root()?, access)?;
        seal.seal()?;
        Ok(studio)
    }

    /// `--sandbox`, or the default for a command that needs this access.
    pub(super) fn mode(&self, access: Access) -> Mode {
        let default = if command_needs_strict(access) { Mode::Strict } else { Mode::BestEffort };
        self.sandbox.unwrap_or(default)
    }

    /// Refuses `--read-only` for a command that is of no use without writing.
    pub(super) fn require_writes(&self, why: &str) -> Result<(), Failure> {
        if self.read_only {
            let message = format!("{why}; leave out `--read-only`.");
            return Err(Failure::CannotStart(message));
        }
        Ok(())
    }

    pub(super) fn start(
        &self,
        root: PathBuf,
        access: Access,
    ) -> Result<(Studio, Seal), StartError> {
        let mode = self.mode(access);
        let access = if self.read_only { Access::ReadOnly } else { access };
        startup::start(&root, &self.inboxes, access, mode)
    }
}

/// Parses a project's name on the command line.
pub(super) fn slug(text: &str) -> Result<Slug, String> {
    Slug::parse("SLUG", text)
        .map_err(|refusal| format!("{} `hermes-studio status` lists them.", refusal.message))
}

fn around_binary() -> Option<PathBuf> {
    let binary = std::env::current_exe().ok()?;
    let folder = binary.parent().filter(|folder| folder.ends_with(BINARY_FOLDER))?;
    folder.ancestors().nth(2).map(Path::to_owned)
}

fn not_found(other_way: &str) -> Failure {
    Failure::CannotStart(format!(
        "No studio was named. Pass `--root DIR`{other_way}. `hermes-studio init DIR` makes a \
         studio, and `hermes-studio --help` lists the commands."
    ))
}
