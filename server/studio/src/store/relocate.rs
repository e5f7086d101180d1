//! Moves an entry within a project, between `deliverables/` and `withheld/`.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::Path;

use hermes_studio_policy::{Code, Refusal};
use hermes_studio_sandbox::{Error, Kind};

use super::disk::{self, Folder, found};
use super::{Project, journal, landing};

/// A path's folder, which may be empty, and its last name.
pub(super) fn split(rel: &Path) -> (&Path, &OsStr) {
    (rel.parent().unwrap_or(rel), rel.file_name().unwrap_or_default())
}

/// Makes `to` exist: the pivot of the commit. Where renames cannot cross folders it is a copy,
/// and [`settle`] removes the original.
pub(super) fn turn(project: &Project<'_>, from: &Path, to: &Path) -> Result<(), Refusal> {
    let ((from_folder, from_name), (to_folder, to_name)) = (split(from), split(to));
    let source = project
        .dir
        .open_dir(from_folder)
        .map_err(|error| disk::refusal(error, project.place(from_folder)))?;
    let target = project
        .dir
        .make_dirs(to_folder, true)
        .map_err(|error| disk::refusal(error, project.place(to_folder)))?;
    let is_free = || found(target.stat(to_name.as_ref()))?.map_or(Ok(()), |_| Err(Error::Exists));
    let moved = landing::put((&*source, from_name), (&*target, to_name), is_free, |error| error);
    moved.map(drop).map_err(|error| {
        if matches!(error, Error::Exists) {
            return Refusal::new(
                Code::Conflict,
                format!("{} appeared during this call. Nothing was moved.", project.place(to)),
                "Read the project again with read_project, then decide.",
            );
        }
        let is_plain = || {
            source
                .stat(from_name.as_ref())
                .is_ok_and(|meta| matches!(meta.kind, Kind::File | Kind::Dir))
        };
        let is_refused = match &error {
            Error::Io(error) => {
                matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ResourceBusy)
                    && !is_plain()
            }
            error => matches!(error, Error::Unsafe(_)),
        };
        if !is_refused {
            return journal::outcome_unknown(disk::refusal(error, project.place(from)));
        }
        Refusal::new(
            Code::UnsafePath,
            format!(
                "{} is not a plain file, and the sandbox in force cannot move it.",
                project.place(from)
            ),
            "Ask the owner to move it by hand.",
        )
    })
}

/// Makes a move durable, once `to` exists.
pub(super) fn settle(
    project: &dyn Folder,
    from: &Path,
    to: &Path,
    inode: u64,
) -> Result<(), Error> {
    project.open_dir(split(to).0)?.sync()?;
    let (folder, name) = split(from);
    if let Some(folder) = found(project.open_dir(folder))? {
        if is_left_behind(project, from, to, inode)? {
            folder.remove_file(name)?;
        }
        folder.sync()?;
    }
    Ok(())
}

/// Whether `from` is the original of the copy `to`. What an editor has changed since the copy
/// was made is not.
pub(super) fn is_left_behind(
    project: &dyn Folder,
    from: &Path,
    to: &Path,
    inode: u64,
) -> Result<bool, Error> {
    let plain = |rel| {
        let meta = found(project.stat(rel))?;
        Ok::<_, Error>(meta.filter(|meta| meta.kind == Kind::File && meta.links == 1))
    };
    let digest = |rel| Ok::<_, Error>(crate::hash::of_stream(project.open(rel)?)?);
    Ok(plain(from)?.is_some_and(|meta| meta.ino == inode)
        && plain(to)?.is_some()
        && digest(from)? == digest(to)?)
}
