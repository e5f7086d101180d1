//! Checks the inboxes, makes those that are missing, and pins them.
#![allow(clippy::disallowed_methods, reason = "runs before confinement")]

use std::fs::DirBuilder;
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use hermes_studio_core::inbox::Inbox;
use hermes_studio_policy::Access;
use hermes_studio_policy::confine::inboxes;
use hermes_studio_sandbox::{Dir, Error, Resolver};

use super::location::{locate, physical};
use super::{StartError, protected};

/// Refuses any folder that cannot be an inbox of the studio at `root`. It makes nothing.
/// Gives the physical path of each, as it was judged.
pub fn check_inboxes(root: &Path, given: &[PathBuf]) -> Result<Vec<PathBuf>, StartError> {
    if given.is_empty() {
        return Ok(Vec::new());
    }
    let protected = protected::folders(root, given);
    let check = |inbox: &PathBuf| {
        let path = physical(inbox).map_err(cannot("use", inbox))?;
        let location = locate(&path).map_err(cannot("use", inbox))?;
        inboxes::check(&location, &protected).map_err(|cause| {
            StartError(format!(
                "{} cannot be an inbox: it {cause}. Name a folder outside the studio that holds \
                 only uploads, such as cache/images in Hermes' home.",
                inbox.display()
            ))
        })?;
        Ok(path)
    };
    given.iter().map(check).collect()
}

/// Pins the inboxes. A missing one is made, or left out if `access` is read-only.
pub(super) fn open(
    root: &Path,
    given: &[PathBuf],
    access: Access,
) -> Result<Vec<Inbox>, StartError> {
    let mut opened: Vec<Inbox> = Vec::new();
    for (inbox, path) in given.iter().zip(check_inboxes(root, given)?) {
        if access == Access::ReadWrite {
            let made = DirBuilder::new().mode(0o700).recursive(true).create(&path);
            made.map_err(cannot("make", inbox))?;
        }
        // The path had no link when it was judged, and pinning refuses one that has come since.
        let dir = match Dir::pin_for_lookup(&path, Resolver::best()) {
            Err(Error::NotFound) if access == Access::ReadOnly => continue,
            pinned => pinned.map_err(io::Error::from).map_err(cannot("open", inbox))?,
        };
        let absolute = std::path::absolute(inbox).map_err(cannot("use", inbox))?;
        match opened.iter_mut().find(|known| known.paths.contains(&path)) {
            Some(known) if known.paths.contains(&absolute) => {}
            Some(known) => known.paths.push(absolute),
            None if absolute == path => opened.push(Inbox { dir, paths: vec![path] }),
            None => opened.push(Inbox { dir, paths: vec![absolute, path] }),
        }
    }
    Ok(opened)
}

fn cannot(verb: &str, inbox: &Path) -> impl Fn(io::Error) -> StartError {
    move |error| StartError(format!("Cannot {verb} the inbox {}: {error}.", inbox.display()))
}
