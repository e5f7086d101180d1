//! Moves an entry within a project, between `deliverables/` and `withheld/`.

use std::io::ErrorKind;

use hermes_studio_sandbox::Hazard;

use super::cross_folder;
use super::place::split;
use super::prelude::*;

/// Makes `to` exist, which is what makes the commit count. Where a rename cannot cross folders
/// it is a copy, and [`finish`] removes the original.
pub(super) fn start(project: &Place, from: &Path, to: &Path) -> Result<()> {
    let ((from_folder, from_name), (to_folder, to_name)) = (split(from), split(to));
    let source =
        project.inner(from_folder, project.at(from_folder, project.dir.open_dir(from_folder))?);
    let target = project.make_folder(to_folder)?;
    let is_free =
        || found(target.dir.stat(to_name.as_ref()))?.map_or(Ok(()), |_| Err(Error::Exists));
    let Err(error) =
        cross_folder::move_file((&source, from_name), (&target, to_name), is_free, |it| it)
    else {
        return Ok(());
    };
    let is_plain =
        || project.dir.stat(from).is_ok_and(|it| matches!(it.kind, Kind::File | Kind::Dir));
    let is_denied = |kind| matches!(kind, ErrorKind::PermissionDenied | ErrorKind::ResourceBusy);
    let shown = project.display(from);
    let not_plain = Refusal::new(
        Code::UnsafePath,
        format!("{shown} is not a plain file, and the sandbox in force cannot move it."),
        "Ask the owner to move it by hand.",
    );
    Err(match error {
        Error::Exists => Refusal::new(
            Code::Conflict,
            format!("{} appeared during this call. Nothing was moved.", project.display(to)),
            "Read the project again with read_project, then decide.",
        ),
        // Only a file is copied where a rename fails with `EXDEV`.
        Error::Unsafe(Hazard::NotAFile) => Refusal::new(
            Code::UnsafePath,
            format!(
                "The folder {shown} cannot be moved as a whole here. That happens in a lower layer \
                 of overlayfs, such as a container's image, and on Linux before 5.19."
            ),
            "Repeat the call for each file in it.",
        ),
        Error::Unsafe(_) => not_plain,
        Error::Io(error) if is_denied(error.kind()) && !is_plain() => not_plain,
        error => disk::outcome_unknown(disk::refusal(error, shown)),
    })
}

/// Makes a move durable, once `to` exists.
pub(super) fn finish(project: &Place, from: &Path, to: &Path, inode: u64) -> Result<()> {
    project.at(to, project.dir.open_dir(split(to).0).and_then(|dir| dir.sync()))?;
    let (folder, name) = split(from);
    if let Some(folder) = project.folder(folder)? {
        if is_left_behind(project, from, to, inode)? {
            folder.remove(name)?;
        }
        folder.sync()?;
    }
    Ok(())
}

/// Whether `from` is the original of the copy `to`. What an editor has changed since the copy
/// was made is not.
pub(super) fn is_left_behind(project: &Place, from: &Path, to: &Path, inode: u64) -> Result<bool> {
    let is_plain = |meta: Meta| meta.kind == Kind::File && meta.links == 1;
    Ok(project.stat(from)?.is_some_and(|meta| is_plain(meta) && meta.ino == inode)
        && project.stat(to)?.is_some_and(is_plain)
        && project.hash(from)? == project.hash(to)?)
}
