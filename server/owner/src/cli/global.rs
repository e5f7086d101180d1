//! The options that every command takes, and the studio that they lead to.

use std::ops::Deref;
use std::path::PathBuf;

use hermes_studio_core::Studio;
use hermes_studio_policy::{Access, Slug};
use hermes_studio_server::Flags;
use hermes_studio_server::startup::StartError;

use super::failure::Failure;

/// The options that come before or after any command.
#[derive(clap::Args)]
pub(super) struct Global {
    #[command(flatten)]
    flags: Flags,
}

impl Deref for Global {
    type Target = Flags;

    fn deref(&self) -> &Flags {
        &self.flags
    }
}

impl Global {
    /// As for the server, or else the current folder if it holds `studio.toml`.
    #[allow(clippy::disallowed_methods, reason = "no root is pinned yet")]
    pub(super) fn owner_root(&self) -> Result<PathBuf, Failure> {
        let here =
            || std::env::current_dir().ok().filter(|folder| folder.join("studio.toml").exists());
        let other_way = ", or run this in the folder that holds `studio.toml`";
        (self.server_root().ok().or_else(here))
            .ok_or_else(|| StartError::no_studio(other_way).into())
    }

    /// Finds the studio as an owner's command does, and confines and seals the process in it.
    pub(super) fn open(&self, access: Access) -> Result<Studio, Failure> {
        let (studio, seal) = self.start(&self.owner_root()?, access)?;
        seal.seal()?;
        Ok(studio)
    }

    /// Refuses `--read-only` for a command that is of no use without writing.
    pub(super) fn require_writes(&self, why: &str) -> Result<(), Failure> {
        if self.read_only {
            let message = format!("{why}; leave out `--read-only`.");
            return Err(Failure::CannotStart(message));
        }
        Ok(())
    }
}

/// Parses a project's name on the command line.
pub(super) fn slug(text: &str) -> Result<Slug, String> {
    Slug::parse("SLUG", text)
        .map_err(|refusal| format!("{} `hermes-studio status` lists them.", refusal.message))
}
