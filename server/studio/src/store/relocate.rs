//! Moves an entry within a project, between `deliverables/` and `withheld/`.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::Path;

use hermes_studio_policy::{Code, Refusal, Result};
use hermes_studio_sandbox::{Error, Hazard, Kind};

use super::cross_folder;
use super::subject::Subject;
use crate::disk::{self, At, Folder, found};

/// A path's folder, which may be empty, and its last name.
pub(super) fn split(rel: &Path) -> (&Path, &OsStr) {
    (rel.parent().unwrap_or(rel), rel.file_name().unwrap_or_default())
}

/// Makes `to` exist, which is what makes the commit count. Where a rename cannot cross folders
/// it is a copy, and [`finish`] removes the original.
pub(super) fn start(project: &dyn Folder, subject: &Subject, from: &Path, to: &Path) -> Result<()> {
    let ((from_folder, from_name), (to_folder, to_name)) = (split(from), split(to));
    let source = project.open_dir(from_folder).at(subject.display(from_folder))?;
    let target = project.make_dirs(to_folder, true).at(subject.display(to_folder))?;
    let is_free = || found(target.stat(to_name.as_ref()))?.map_or(Ok(()), |_| Err(Error::Exists));
    let moved =
        cross_folder::move_file((&*source, from_name), (&*target, to_name), is_free, |error| error);
    moved.map(drop).map_err(|error| {
        if matches!(error, Error::Exists) {
            return Refusal::new(
                Code::Conflict,
                format!("{} appeared during this call. Nothing was moved.", subject.display(to)),
                "Read the project again with read_project, then decide.",
            );
        }
        // Only a file is copied where a rename fails with `EXDEV`.
        if matches!(error, Error::Unsafe(Hazard::NotAFile)) {
            return Refusal::new(
                Code::UnsafePath,
                format!(
                    "The folder {} cannot be moved as a whole here. That happens in a lower layer \
                     of overlayfs, such as a container's image, and on Linux before 5.19.",
                    subject.display(from)
                ),
                "Repeat the call for each file in it.",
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
            return disk::outcome_unknown(disk::refusal(error, subject.display(from)));
        }
        Refusal::new(
            Code::UnsafePath,
            format!(
                "{} is not a plain file, and the sandbox in force cannot move it.",
                subject.display(from)
            ),
            "Ask the owner to move it by hand.",
        )
    })
}

/// Makes a move durable, once `to` exists.
pub(super) fn finish(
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
