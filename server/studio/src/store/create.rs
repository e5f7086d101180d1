//! Makes a project. Its folder is built whole under a hidden name, and one rename publishes it.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hermes_studio_policy::gates::Permitted;
use hermes_studio_policy::gates::permit::Change;
use hermes_studio_policy::model::inventory::{DELIVERABLES, Inventory};
use hermes_studio_policy::{Code, Digest, Refusal, Result, Slug, Writable, limits};
use hermes_studio_sandbox::{Error, Kind};
use serde::Serialize;

use super::apply;
use super::committed::Committed;
use super::intent::{Call, Rename};
use super::journal::Journal;
use super::project::Project;
use super::relocate;
use super::scan::CachedHashes;
use super::shared::{Shared, busy};
use super::subject::{Part, Subject};
use super::transaction::Transaction;
use crate::disk::{At, Dir, Folder, found, outcome_unknown};

const BUILDING: &str = ".new-";
/// The project, `imported/`, and the deepest folders of `deliverables/` beneath that.
const DEPTH: usize = limits::FOLDER_DEPTH + 3;

/// Files that are not sections, each with its path in the project, opened as they are needed.
type Copies<'a, 'b> = &'a mut dyn Iterator<Item = Result<(&'b Path, Box<dyn Read + 'b>)>>;

/// Makes the project `slug`, of the permitted sections and `copies`.
pub(crate) fn create<T: Serialize>(
    shared: &Shared,
    _: Writable,
    slug: &Slug,
    call: Call,
    permitted: Permitted,
    copies: Copies<'_, '_>,
    result: T,
) -> Result<Committed<T>> {
    let lock = Journal::make(shared, &Subject::Project(slug.clone()))?;
    // If another process got here first, a repeat of the call gives the right answer.
    if !lock.try_lock()? || shared.is_taken(slug)? {
        return Err(busy(slug));
    }
    // An earlier project of this name may have been deleted with a commit unfinished.
    apply::recover(&lock, None)?;
    let (projects, building) = (shared.folders()?.0, format!("{BUILDING}{slug}"));
    let path = format!("projects/{building}");
    let build = || {
        remove_tree(&**projects, building.as_ref(), DEPTH).at(&path)?;
        projects.make_dir(building.as_ref()).at(&path)?;
        let dir = projects.open_dir(building.as_ref()).at(&path)?;
        // The lock follows the folder through its rename.
        if !dir.try_lock(true).at(&path)? {
            return Err(busy(slug));
        }
        dir.make_dir(DELIVERABLES.as_ref()).at(&path)?;
        let (mut unsynced, mut copied) = (BTreeSet::new(), Vec::new());
        for copy in copies {
            let (rel, source) = copy?;
            let sha256 = put(&dir, rel, source, &mut unsynced)
                .at(format_args!("{path}/{}", rel.display()))?;
            let change = Change::Copy { path: rel.into(), sha256 };
            permitted.permit.check(slug, None, &[change]).map_err(|_| {
                let message = format!("{} changed while it was being copied.", rel.display());
                Refusal::new(Code::Conflict, message, "Nothing was made. Run the command again.")
            })?;
            copied.push((rel, sha256));
        }
        let project = Project::new(shared, slug.clone(), dir);
        let mut new = Transaction::new(project, call, CachedHashes::All)?;
        new.base = Arc::new(Inventory::new(Vec::new(), Vec::new()));
        copied.into_iter().for_each(|(rel, sha256)| new.log_new_file(rel, sha256));
        new.write(permitted)?.check(slug, None, &new.changes)?;
        let committed = new.committed(result)?;
        let mut staging = new.take_staging(&committed)?;
        for (section, _) in &new.writes {
            if let Some(content) = new.content(*section)? {
                put(&new.dir, section.path().as_ref(), &content.bytes[..], &mut unsynced)
                    .at(&path)?;
                staging.record(Part::Section(*section), &None, &Some(content))?;
            }
        }
        let sync = |folder: &PathBuf| new.dir.make_dirs(folder, false)?.sync();
        unsynced.iter().try_for_each(sync).at(&path)?;
        staging.intent.deciding_rename = Some(Rename::Create);
        staging.prepare(&*new.dir)?;
        staging.journal.declare()?;
        staging.counts = true;
        let published = projects.rename(building.as_ref(), &**projects, slug.as_str().as_ref());
        published.at(&path).map_err(outcome_unknown)?;
        staging.complete(&*new.dir)?;
        Ok(committed)
    };
    // What cannot be removed now is removed when the projects are next listed.
    build().inspect_err(|_| drop(remove_tree(&**projects, building.as_ref(), DEPTH)))
}

/// Removes `projects/<name>` if it is a folder that a dead process was building.
pub(super) fn remove_if_abandoned(shared: &Shared, name: &str) -> Option<()> {
    let slug = Slug::parse("slug", name.strip_prefix(BUILDING)?).ok()?;
    let journal = Journal::open(shared, &Subject::Project(slug.clone())).ok()?;
    journal.try_lock().ok()?.then_some(())?;
    if !shared.is_taken(&slug).ok()? {
        apply::recover(&journal, None).ok()?;
    }
    remove_tree(&**shared.projects.as_ref()?, name.as_ref(), DEPTH).ok()
}

/// Writes a file straight into the folder that nobody sees yet, and gives its hash.
/// The folder that got it is added to `unsynced`.
fn put(
    dir: &Dir,
    rel: &Path,
    bytes: impl Read,
    unsynced: &mut BTreeSet<PathBuf>,
) -> Result<Digest, Error> {
    let (folder, name) = relocate::split(rel);
    unsynced.insert(folder.into());
    dir.make_dirs(folder, false)?.write_new(name, bytes)
}

/// Removes a half-built project, which has folders no more than `depth` deep.
fn remove_tree(parent: &dyn Folder, name: &OsStr, depth: usize) -> Result<(), Error> {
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
