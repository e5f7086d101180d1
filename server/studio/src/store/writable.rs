//! Whether a folder can be written. The sandbox has no call that asks, but the mode usually tells.

use hermes_studio_policy::model::inventory::IMPORTED;

use super::cross_folder::STAGED_COPY;
use super::prelude::*;

enum Verdict {
    Yes,
    No,
    /// It is someone else's, and lets a group or everyone write.
    Perhaps,
}

/// Refuses a folder that `user` cannot write. Unless its mode allows that, a file is made and
/// removed to find out. No file could be removed from history, so there a doubt lets it pass.
pub(super) fn require(Place { dir, path }: &Place, user: u32, is_in_history: bool) -> Result<()> {
    let outcome = by_mode(&**dir, user).and_then(|verdict| match verdict {
        Verdict::Yes => Ok(()),
        Verdict::Perhaps if is_in_history => Ok(()),
        _ => {
            found(dir.remove_file(STAGED_COPY.as_ref()))?;
            dir.create(STAGED_COPY.as_ref())?;
            dir.remove_file(STAGED_COPY.as_ref())
        }
    });
    outcome.at(format_args!("The folder {path} cannot be written, so nothing was changed"))
}

impl Shared {
    /// The folders that a commit may need, and whose mode keeps the server from writing them. The
    /// server is taken to be the user who owns the journal, which it made.
    pub(crate) fn unwritable_folders(&self) -> Vec<PathBuf> {
        let (projects, state) = (&self.projects.dir, &self.state.dir);
        let own = state.open_dir("journal".as_ref()).or_else(|_| state.reopen());
        let Ok((user, _)) = own.and_then(|dir| dir.owner_and_mode()) else { return Vec::new() };
        let mut unwritable = Vec::new();
        search(&**projects, "projects".into(), user, &mut unwritable);
        search(&**state, ".hermes".into(), user, &mut unwritable);
        unwritable.sort();
        unwritable
    }
}

fn search(dir: &dyn Folder, path: PathBuf, user: u32, unwritable: &mut Vec<PathBuf>) {
    if matches!(by_mode(dir, user), Ok(Verdict::No)) {
        unwritable.push(path.clone());
    }
    let depth = path.iter().count();
    for entry in dir.list().unwrap_or_default() {
        let is_written =
            depth < limits::FOLDER_DEPTH + 3 && (depth, &*entry.name) != (2, IMPORTED.as_ref());
        if is_written && entry.kind.is_none_or(|kind| kind == Kind::Dir) {
            match dir.open_dir(entry.name.as_ref()) {
                Ok(inner) => search(&*inner, path.join(entry.name), user, unwritable),
                Err(Error::Io(_)) => unwritable.push(path.join(entry.name)),
                Err(_) => {}
            }
        }
    }
}

fn by_mode(dir: &dyn Folder, user: u32) -> Result<Verdict, Error> {
    let (owner, mode) = dir.owner_and_mode()?;
    let allows = |write_and_enter: u32| mode & write_and_enter == write_and_enter;
    Ok(match owner == user {
        true if allows(0o300) => Verdict::Yes,
        false if allows(0o030) || allows(0o003) => Verdict::Perhaps,
        _ => Verdict::No,
    })
}
