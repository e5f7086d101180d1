//! Moves a file into another folder, even where a rename cannot cross folders (Landlock ABI 1).

use super::prelude::*;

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
    (from, name): (&Place, &OsStr),
    (to, to_name): (&Place, &OsStr),
    mut last_check: impl FnMut() -> Result<(), E>,
    fail: impl Fn(Error) -> E,
) -> Result<Moved, E> {
    let (from, to) = (&*from.dir, &*to.dir);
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
pub(super) fn remove_staged_copy(project: &Place, rel: &Path) -> Result<()> {
    let Some(folder) = project.folder(rel)? else { return Ok(()) };
    folder.remove(STAGED_COPY)?;
    folder.sync()
}
