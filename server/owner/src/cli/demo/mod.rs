//! `demo`: a real client's session with the real confined server, shown step by step.
//!
//! This process plays the agent and the owner, so it is not confined itself.

#![allow(clippy::disallowed_methods, reason = "the client's side, not the server's")]

mod session;
mod story;

use std::fs::DirBuilder;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};

use hermes_studio_server::startup::{self, Mode};

use self::session::Session;
use super::failure::Failure;
use super::global::Global;

#[derive(clap::Args)]
pub(super) struct Demo {
    /// A new or empty folder for the sample studio [default: a new temporary one]
    dir: Option<PathBuf>,
}

impl Demo {
    pub(super) fn run(self, global: &Global) -> Result<(), Failure> {
        global.require_writes("The demo writes a project")?;
        let root = match self.dir.as_ref().or(global.root.as_ref()) {
            Some(folder) => {
                startup::become_owner(folder)?;
                empty_folder(folder)
            }
            None => temporary_folder(),
        };
        let root = root.map_err(|error| {
            Failure::CannotStart(format!("Cannot make the demo's studio: {error}."))
        })?;
        // The demo's client is this program, and its studio holds nothing of the owner's.
        let mut session = Session::start(&root, global.sandbox.unwrap_or(Mode::BestEffort))
            .map_err(|error| Failure::CannotStart(format!("The server did not start: {error}.")))?;
        story::tell(&mut session, &root)
            .and_then(|()| session.finish())
            .map_err(|error| Failure::Refused(format!("The demo stopped: {error}.")))
    }
}

fn empty_folder(folder: &Path) -> std::io::Result<PathBuf> {
    let named = |error| std::io::Error::other(format!("{}: {error}", folder.display()));
    DirBuilder::new().mode(0o700).recursive(true).create(folder).map_err(named)?;
    if folder.read_dir().map_err(named)?.next().is_some() {
        return Err(named(std::io::Error::other("the folder is not empty; name a new one")));
    }
    folder.canonicalize()
}

/// The folder is kept, so that there is something to look at afterwards.
fn temporary_folder() -> std::io::Result<PathBuf> {
    let mut folder = tempfile::Builder::new();
    folder.prefix("hermes-studio-demo-").permissions(PermissionsExt::from_mode(0o700));
    Ok(folder.tempdir_in(std::env::temp_dir().canonicalize()?)?.keep())
}
