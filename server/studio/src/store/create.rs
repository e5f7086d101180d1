//! Makes a project. Its folder is built whole under a hidden name, and one rename publishes it.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io::Read;
use std::path::{Path, PathBuf};

use hermes_studio_policy::gates::Permitted;
use hermes_studio_policy::inventory::DELIVERABLES;
use hermes_studio_policy::permit::Change;
use hermes_studio_policy::{Code, Digest, Refusal, Result, Slug, Writable, limits};
use hermes_studio_sandbox::{Error, File, Kind};
use serde::Serialize;
use serde_json::json;

use super::intent::{Rename, ReplayKey};
use super::journal::Journal;
use super::project::Project;
use super::relocate;
use super::scan::CachedHashes;
use super::shared::{Shared, busy};
use super::transaction::{Committed, Transaction};
use crate::disk::{At, Dir, Folder, found, outcome_unknown};

const BUILDING: &str = ".new-";
/// The project, `imported/`, and the deepest folders of `deliverables/` beneath that.
const DEPTH: usize = limits::FOLDER_DEPTH + 3;

/// Files that are not sections, each with its path in the project, opened as they are needed.
type Copies<'a, 'b> = &'a mut dyn Iterator<Item = Result<(&'b Path, File)>>;

/// Makes the project `slug`, of the permitted sections and `copies`.
pub(crate) fn create<T: Serialize>(
    shared: &Shared,
    _: Writable,
    slug: &Slug,
    key: ReplayKey,
    permitted: Permitted,
    copies: Copies<'_, '_>,
    result: T,
) -> Result<Committed<T>> {
    let lock = Journal::make(shared, slug, false)?;
    // If another process got here first, a repeat of the call gives the right answer.
    if !lock.try_lock()? || shared.is_taken(slug)? {
        return Err(busy(slug));
    }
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
        let mut unsynced = BTreeSet::new();
        for copy in copies {
            let (rel, source) = copy?;
            let sha256 = put(&dir, rel, source, &mut unsynced)
                .at(format_args!("{path}/{}", rel.display()))?;
            let change = Change::Copy { path: rel.into(), sha256 };
            permitted.permit.check(slug, None, &[change]).map_err(|_| {
                let message = format!("{} changed while it was being copied.", rel.display());
                Refusal::new(Code::Conflict, message, "Nothing was made. Run the command again.")
            })?;
        }
        let project = Project::new(shared, slug.clone(), dir);
        let mut new = Transaction::new(project, key, CachedHashes::All)?;
        new.write(permitted)?.check(slug, None, &new.changes)?;
        new.check_history_folders()?;
        let committed = new.committed(result)?;
        let mut staging = new.start_staging()?;
        for (section, _) in &new.writes {
            if let Some(content) = new.content(*section)? {
                put(&new.dir, section.path().as_ref(), &content.bytes[..], &mut unsynced)
                    .at(&path)?;
            }
        }
        let sync = |folder: &PathBuf| new.dir.make_dirs(folder, false)?.sync();
        unsynced.iter().try_for_each(sync).at(&path)?;
        staging.add_writes(&new, &new.writes, false)?;
        staging.intent.result = json!(committed);
        staging.intent.deciding_rename = Some(Rename::Create);
        staging.journal.prepare(&staging.intent)?;
        staging.journal.declare()?;
        staging.counts = true;
        let published = projects.rename(building.as_ref(), &**projects, slug.as_str().as_ref());
        published.at(&path).map_err(outcome_unknown)?;
        staging.journal.complete(&*new.dir, &staging.intent)?;
        Ok(committed)
    };
    // What cannot be removed now is removed when the projects are next listed.
    build().inspect_err(|_| drop(remove_tree(&**projects, building.as_ref(), DEPTH)))
}

/// Removes `projects/<name>` if it is a folder that a dead process was building.
pub(super) fn remove_if_abandoned(shared: &Shared, name: &str) -> Option<()> {
    let slug = Slug::parse("slug", name.strip_prefix(BUILDING)?).ok()?;
    let journal = Journal::open(shared, &slug).ok()?;
    journal.try_lock().ok()?.then_some(())?;
    if !shared.is_taken(&slug).ok()? {
        journal.sweep().ok()?;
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
