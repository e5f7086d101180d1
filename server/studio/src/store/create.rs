//! The folder of a new project. It has a hidden name until its first commit counts.

use super::apply;
use super::journal::Journal;
use super::prelude::*;
use super::shared::busy;
use crate::disk::outcome_unknown;

const HIDDEN: &str = ".new-";
/// Earlier releases filled the folder while it was hidden: with `imported/`, and the deepest
/// folders of `deliverables/` beneath that.
const DEPTH: usize = limits::FOLDER_DEPTH + 3;

/// Keeps other processes from making the same project. Dropping it removes a folder that is still
/// hidden.
pub(super) struct NewFolder<'a> {
    lock: Journal<'a>,
}

impl<'a> NewFolder<'a> {
    /// Makes the hidden folder, and locks it. The lock follows the folder through its rename.
    pub(super) fn make(shared: &'a Shared, slug: &Slug) -> Result<(Self, Place)> {
        let lock = Journal::make(shared, &Subject::Project(slug.clone()))?;
        // If another process got here first, a repeat of the call gives the right answer.
        if !lock.folder.try_lock(true)? || shared.is_taken(slug)? {
            return Err(busy(slug));
        }
        // An earlier project of this name may have been deleted with a commit unfinished.
        apply::recover(&lock, None)?;
        let (projects, name) = (&shared.projects.dir, hidden_name(&lock.subject));
        let (folder, path) = (Self { lock }, format!("projects/{name}"));
        remove_tree(&**projects, name.as_ref(), DEPTH).at(&path)?;
        projects.make_dir(name.as_ref()).at(&path)?;
        let dir = projects.open_dir(name.as_ref()).at(&path)?;
        if !dir.try_lock(true).at(&path)? {
            return Err(busy(slug));
        }
        dir.make_dir(DELIVERABLES.as_ref()).and_then(|()| dir.sync()).at(&path)?;
        Ok((folder, shared.projects.inner(slug.as_str(), dir)))
    }
}

impl Drop for NewFolder<'_> {
    fn drop(&mut self) {
        // What cannot be removed now is removed when the projects are next listed.
        let Journal { shared, subject, .. } = &self.lock;
        let _ = remove_tree(&*shared.projects.dir, hidden_name(subject).as_ref(), DEPTH);
    }
}

/// Gives the hidden folder its real name, which is what makes its first commit count.
pub(super) fn publish(journal: &Journal<'_>) -> Result<()> {
    let (projects, hidden) = (&journal.shared.projects.dir, hidden_name(&journal.subject));
    let published = projects.rename(hidden.as_ref(), &**projects, journal.subject.name().as_ref());
    published.at(format_args!("projects/{hidden}")).map_err(outcome_unknown)
}

/// Removes `projects/<name>` if it is a hidden folder that a dead process left.
pub(super) fn remove_if_abandoned(shared: &Shared, name: &str) -> Option<()> {
    let slug = Slug::parse("slug", name.strip_prefix(HIDDEN)?).ok()?;
    let journal = Journal::open(shared, &Subject::Project(slug.clone())).ok()?;
    journal.folder.try_lock(true).ok()?.then_some(())?;
    if !shared.is_taken(&slug).ok()? {
        apply::recover(&journal, None).ok()?;
    }
    remove_tree(&*shared.projects.dir, name.as_ref(), DEPTH).ok()
}

pub(super) fn hidden_name(subject: &Subject) -> String {
    format!("{HIDDEN}{}", subject.name())
}

/// Removes a file, or a folder whose folders are no more than `depth` deep.
pub(super) fn remove_tree(parent: &dyn Folder, name: &OsStr, depth: usize) -> Result<(), Error> {
    match found(parent.stat(name.as_ref()))?.map(|meta| meta.kind) {
        None => Ok(()),
        Some(Kind::Dir) => {
            if let Some(depth) = depth.checked_sub(1) {
                let dir = parent.open_dir(name.as_ref())?;
                dir.list()?.iter().try_for_each(|entry| remove_tree(&*dir, &entry.name, depth))?;
            }
            parent.remove_dir(name)
        }
        Some(_) => parent.remove_file(name),
    }
}
