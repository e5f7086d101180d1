//! Moves a file into another folder, even where a rename cannot cross folders (Landlock ABI 1).

use std::ffi::OsStr;
use std::path::Path;

use hermes_studio_sandbox::Error;

use crate::disk::{Folder, found};

/// A copy gets this name in the target folder until it is whole. Scans skip it.
pub(super) const STAGED_COPY: &str = ".hermes-landing";

#[derive(PartialEq)]
pub(super) enum Moved {
    ByRename,
    /// The original is still there.
    ByCopy,
}

/// Gives the entry `name` of `from` the name `to_name` in `to`, which sees it whole or not at
/// all. Nothing happens between `last_check` and the rename that does it.
pub(super) fn move_file<E>(
    (from, name): (&dyn Folder, &OsStr),
    (to, to_name): (&dyn Folder, &OsStr),
    mut last_check: impl FnMut() -> Result<(), E>,
    fail: impl Fn(Error) -> E,
) -> Result<Moved, E> {
    last_check()?;
    match from.rename(name, to, to_name) {
        Err(Error::CrossFolder) => {}
        renamed => return renamed.map(|()| Moved::ByRename).map_err(fail),
    }
    let source = from.open(name.as_ref()).map_err(&fail)?;
    let copy = || {
        found(to.remove_file(STAGED_COPY.as_ref())).map_err(&fail)?;
        to.write_new(STAGED_COPY.as_ref(), source).map_err(&fail)?;
        last_check()?;
        to.rename(STAGED_COPY.as_ref(), to, to_name).map_err(&fail)?;
        Ok(Moved::ByCopy)
    };
    // If this fails too, recovery removes it.
    copy().inspect_err(|_| drop(to.remove_file(STAGED_COPY.as_ref())))
}

/// Durably removes a copy in the folder `rel` that never got its real name.
pub(super) fn remove_staged_copy(project: &dyn Folder, rel: &Path) -> Result<(), Error> {
    let Some(dir) = found(project.open_dir(rel))? else {
        return Ok(());
    };
    found(dir.remove_file(STAGED_COPY.as_ref()))?;
    dir.sync()
}
