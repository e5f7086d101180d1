//! Makes a project. Its folder is built whole under a hidden name, and one rename publishes it.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io::Read;
use std::path::{Path, PathBuf};

use hermes_studio_policy::{Change, Permit, Refusal, Section, Slug, Writable, limits};
use hermes_studio_sandbox::{Error, File, Kind};
use serde_json::Value;

use super::disk::{At, Dir, Folder, found};
use super::intent::Pivot;
use super::journal::{self, Journal};
use super::{DELIVERABLES, Project, Store, Transaction, busy, relocate, transaction};
use crate::Request;

/// Where an imported project keeps the files that have no place in it. Nothing reads them.
pub(crate) const IMPORTED: &str = "imported";

const BUILDING: &str = ".new-";
/// The project, `imported/`, and the deepest folders of `deliverables/` beneath that.
const DEPTH: usize = limits::FOLDER_DEPTH + 3;

/// Files that are no section, each with its path in the project, opened as they are needed.
type Copies<'a, 'b> = &'a mut dyn Iterator<Item = Result<(&'b Path, File), Refusal>>;

impl Store {
    /// Whether anything in `projects/` has this name.
    pub(crate) fn is_taken(&self, slug: &Slug) -> Result<bool, Refusal> {
        let meta = found(self.folders()?.0.stat(slug.as_str().as_ref()));
        Ok(meta.at(format_args!("projects/{slug}"))?.is_some())
    }

    /// Makes the project `slug` of these sections. Like [`Transaction::commit`], it gives
    /// `result` with `revision` and `changed`.
    pub(crate) fn create(
        &self,
        approval: (Writable, Permit),
        named: (&Slug, &Request),
        sections: Vec<(Section, Vec<u8>)>,
        result: Value,
    ) -> Result<Value, Refusal> {
        self.create_with(approval, named, sections, &mut std::iter::empty(), result)
    }

    /// Like [`Self::create`], with more files under `deliverables/` and `imported/`.
    pub(crate) fn create_with(
        &self,
        (_, permit): (Writable, Permit),
        (slug, request): (&Slug, &Request),
        sections: Vec<(Section, Vec<u8>)>,
        copies: Copies<'_, '_>,
        result: Value,
    ) -> Result<Value, Refusal> {
        if !permit.allows(Change::Create) {
            return Err(transaction::unapproved(Change::Create));
        }
        let lock = Journal::make(self, slug, false)?;
        // If another process got here first, a repeat of the call gives the right answer.
        if !lock.try_lock()? || self.is_taken(slug)? {
            return Err(busy(slug));
        }
        let (projects, building) = (self.folders()?.0, format!("{BUILDING}{slug}"));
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
            let mut filling = Filling::default();
            filling.copy(&dir, copies, &permit, &path)?;
            let mut new = Transaction::new(Project::new(self, slug.clone(), dir), request)?;
            sections.into_iter().try_for_each(|(section, bytes)| new.write(section, bytes))?;
            new.check(&permit)?;
            new.check_destinations()?;
            let result = new.answer(result, true)?;
            let mut staging = new.start_staging()?;
            filling.finish(&new, &path)?;
            new.stage(&mut staging, &result, false)?;
            staging.intent.pivot = Some(Pivot::Create);
            staging.journal.prepare(&staging.intent)?;
            staging.journal.declare()?;
            staging.counts = true;
            let published = projects.rename(building.as_ref(), &**projects, slug.as_str().as_ref());
            published.at(&path).map_err(journal::outcome_unknown)?;
            staging.journal.complete(&*new.dir, &staging.intent)?;
            Ok(result)
        };
        // What cannot be removed now is removed when the projects are next listed.
        build().inspect_err(|_| drop(remove_tree(&**projects, building.as_ref(), DEPTH)))
    }

    /// Removes `projects/<name>` if it is a folder that a dead process was building.
    pub(super) fn clear_abandoned(&self, name: &str) -> Option<()> {
        self.writable?;
        let slug = Slug::parse("slug", name.strip_prefix(BUILDING)?).ok()?;
        let journal = Journal::open(self, &slug).ok()?;
        journal.try_lock().ok()?.then_some(())?;
        if !self.is_taken(&slug).ok()? {
            journal.sweep().ok()?;
        }
        remove_tree(&**self.projects.as_ref()?, name.as_ref(), DEPTH).ok()
    }
}

/// Writes files straight into the folder that nobody sees yet.
#[derive(Default)]
struct Filling {
    /// Those that got a file, and are yet to be synced.
    folders: BTreeSet<PathBuf>,
}

impl Filling {
    fn copy(
        &mut self,
        dir: &Dir,
        copies: Copies<'_, '_>,
        permit: &Permit,
        path: &str,
    ) -> Result<(), Refusal> {
        for copy in copies {
            let (rel, file) = copy?;
            let is_beside_sections = (rel.starts_with(DELIVERABLES) || rel.starts_with(IMPORTED))
                && rel.to_str().and_then(Section::at).is_none();
            if !permit.allows(Change::Copy) || !is_beside_sections {
                return Err(transaction::unapproved(Change::Copy));
            }
            self.put(dir, rel, file).at(format_args!("{path}/{}", rel.display()))?;
        }
        Ok(())
    }

    /// Writes the sections, and makes everything durable.
    fn finish(mut self, new: &Transaction<'_>, path: &str) -> Result<(), Refusal> {
        for (section, _) in &new.writes {
            if let Some(content) = new.content(*section)? {
                self.put(&new.dir, section.path().as_ref(), &content.bytes[..]).at(path)?;
            }
        }
        let sync = |folder: &PathBuf| new.dir.make_dirs(folder, false)?.sync();
        self.folders.iter().try_for_each(sync).at(path)
    }

    fn put(&mut self, dir: &Dir, rel: &Path, bytes: impl Read) -> Result<(), Error> {
        let (folder, name) = relocate::split(rel);
        self.folders.insert(folder.into());
        dir.make_dirs(folder, false)?.write_new(name, bytes)
    }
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
