//! Finds a file system that does not keep a promise on which the server relies.

use std::io::ErrorKind;
use std::path::Path;

use hermes_studio_core::Studio;
use hermes_studio_policy::{Access, Area, Keyword};
use hermes_studio_sandbox::{Dir, Error};

use super::{StartError, notice};

const LOCAL_DISK: &str = "Move the studio to a local disk; in Docker, to a named volume.";

/// Refuses a file system on which a folder's lock fails, or keeps nobody out. A reader can do no
/// harm with a lock of the second kind, so it is only warned.
pub fn check_locks(root: &Dir, path: &Path, access: Access) -> Result<(), StartError> {
    // The first lock is shared, so that servers which start together do not disturb each other.
    let both_lock = || {
        let (first, second) = (root.reopen()?, root.reopen()?);
        Ok::<_, Error>(first.try_lock(false)? && second.try_lock(true)?)
    };
    let path = path.display();
    match both_lock() {
        Ok(false) => Ok(()),
        Ok(true) => {
            let message = format!(
                "A lock on {path} locks nothing, as happens on some network file systems, so two \
                 servers could overwrite each other's changes. {LOCAL_DISK}"
            );
            if access == Access::ReadWrite {
                return Err(StartError(message));
            }
            notice(format_args!("warning: {message}"));
            Ok(())
        }
        Err(error) => Err(StartError(format!(
            "Cannot lock {path}: {error}. Some network file systems, such as SMB, cannot lock a \
             folder, and every project is locked while it is used. {LOCAL_DISK}"
        ))),
    }
}

/// Refuses a studio whose areas the confined process cannot open, although they were granted.
/// `user` is the one that the process runs as.
pub(super) fn check_grants(studio: &Studio, path: &Path, user: u32) -> Result<(), StartError> {
    for (area, folder) in Area::ALL.iter().filter_map(|&area| Some((area, studio.folder(area)?))) {
        let Err(error) = folder.reopen() else { continue };
        let path = path.join(area.name());
        // Any user but root has opened the folder once already, with the same privileges.
        let is_permitted = |(owner, mode): (u32, u32)| {
            user != 0 || (if owner == 0 { mode >> 6 } else { mode }) & 0o5 == 0o5
        };
        let is_denied =
            matches!(&error, Error::Io(error) if error.kind() == ErrorKind::PermissionDenied);
        let cause = match is_denied && folder.owner_and_mode().is_ok_and(is_permitted) {
            true => format!(
                "Landlock refuses it although it was granted, as happens in Docker Desktop's shared \
                 folders and on eCryptfs. {LOCAL_DISK}"
            ),
            false => "Check its owner and its mode: the server has no privileges.".into(),
        };
        return Err(StartError(format!("Cannot read {}: {error}. {cause}", path.display())));
    }
    Ok(())
}
