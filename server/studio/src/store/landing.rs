//! Puts a file into another folder, even where renames cannot cross folders (Landlock ABI 1).

use std::ffi::OsStr;
use std::path::Path;

use hermes_studio_sandbox::Error;

use super::disk::{Folder, found};

/// A copy is made beside its place under this name first. Scans pass over it.
pub(super) const LANDING: &str = ".hermes-landing";

#[derive(PartialEq)]
pub(super) enum Way {
    Renamed,
    /// The original is still there.
    Copied,
}

/// Gives the entry `name` of `from` the name `to_name` in `to`, which sees it whole or not at
/// all. Nothing comes between `last_look` and the rename that does it.
pub(super) fn put<E>(
    (from, name): (&dyn Folder, &OsStr),
    (to, to_name): (&dyn Folder, &OsStr),
    mut last_look: impl FnMut() -> Result<(), E>,
    fail: impl Fn(Error) -> E,
) -> Result<Way, E> {
    last_look()?;
    match from.rename(name, to, to_name) {
        Err(Error::CrossFolder) => {}
        renamed => return renamed.map(|()| Way::Renamed).map_err(fail),
    }
    let source = from.open(name.as_ref()).map_err(&fail)?;
    let copy = || {
        found(to.remove_file(LANDING.as_ref())).map_err(&fail)?;
        to.write_new(LANDING.as_ref(), source).map_err(&fail)?;
        last_look()?;
        to.rename(LANDING.as_ref(), to, to_name).map_err(&fail)?;
        Ok(Way::Copied)
    };
    // If this fails too, recovery removes it.
    copy().inspect_err(|_| drop(to.remove_file(LANDING.as_ref())))
}

/// Removes, for good, a copy in the folder `rel` that never got its name.
pub(super) fn clear(project: &dyn Folder, rel: &Path) -> Result<(), Error> {
    let Some(dir) = found(project.open_dir(rel))? else {
        return Ok(());
    };
    found(dir.remove_file(LANDING.as_ref()))?;
    dir.sync()
}
