//! Changes to a locked project. Committing consumes them, and dropping them changes nothing.

use std::io::Read;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use hermes_studio_policy::egress::package::Package;
use hermes_studio_policy::gates::Permitted;
use hermes_studio_policy::gates::facts::Facts;
use hermes_studio_policy::gates::permit::{Change, Permit};
use hermes_studio_policy::model::inventory::{
    DELIVERABLES, EXPORTS, FileInfo, Inventory, display_name, hash_of_files,
};
use hermes_studio_policy::{Code, Digest, Refusal, Result, Section, limits};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::committed::Committed;
use super::content::{load, require_free};
use super::intent::{Call, Intent, LoggedChange, RawPath, Rename, Step};
use super::journal::{Journal, Last};
use super::log::Files;
use super::project::Project;
use super::relocate;
use super::scan::CachedHashes;
use super::staging::{Found, MaybeContent, Staging};
use super::subject::Part;
use crate::disk::{At, File};
use crate::hash;
use crate::package::{self, Archive};

/// Reads through a transaction see the changes that it holds.
pub(crate) struct Transaction<'a> {
    // Declared first, so that what was staged is removed while the project is still locked.
    staging: Option<Staging<'a>>,
    project: Project<'a>,
    call: Call,
    last: Last,
    /// The files before any change.
    pub(super) base: Arc<Inventory>,
    /// Everything that the commit will do, as a permit must name it.
    pub(super) changes: Vec<Change>,
    /// The sections that are written or removed, each with what it held before.
    pub(super) writes: Vec<(Section, MaybeContent)>,
    /// For the log: the changes to files that no inventory lists.
    other_files: Vec<LoggedChange>,
    /// The hash and the size of a file that is staged, and has no name yet.
    unnamed: Option<(Digest, u64)>,
}

impl<'a> Transaction<'a> {
    pub(super) fn new(project: Project<'a>, call: Call, cached: CachedHashes) -> Result<Self> {
        let base = project.scan(cached)?.clone();
        let last = Journal::last(project.shared, &project.subject())?;
        let (staging, changes, writes, other_files, unnamed) = Default::default();
        Ok(Self { staging, project, call, last, base, changes, writes, other_files, unnamed })
    }

    /// If this call made the last commit and nothing has changed since, what that commit returned.
    pub(crate) fn replay<T: DeserializeOwned>(&self) -> Option<Committed<T>> {
        let result = T::deserialize(&self.repeated()?.result).ok()?;
        Some(Committed::replayed(result, self.base.revision.clone()))
    }

    /// Commits what `gate` permits, unless this call repeats the last commit. Either way, `result`
    /// looks at the project as that commit leaves it.
    pub(crate) fn run<T: Serialize>(
        mut self,
        gate: impl FnOnce(&Project<'_>) -> Result<Permitted>,
        result: impl FnOnce(&Project<'_>) -> Result<T>,
    ) -> Result<Committed<T>> {
        if self.repeated().is_some() {
            return Ok(Committed::replayed(result(&self)?, self.base.revision.clone()));
        }
        let permit = self.write(gate(&self)?)?;
        let result = result(&self)?;
        self.commit(permit, result)
    }

    /// Takes the bytes that a gate worked out, and hands its permit on for the commit.
    /// Bytes that a section already has are no change.
    pub(crate) fn write(&mut self, Permitted { permit, writes }: Permitted) -> Result<Permit> {
        for (section, bytes) in writes {
            let hint = "Send less text. If the record itself is full, go on in a new project.";
            let (path, size) = (self.display(section.path()), bytes.len() as u64);
            limits::within(&path, size, limits::FILE_BYTES, "bytes", hint)?;
            let before = self.content(section)?;
            if before.as_ref().is_none_or(|before| before.bytes != bytes) {
                self.writes.push((section, before));
                self.project.overlay(section, Some(bytes))?;
                let change = self.sha256(section)?.map(|sha256| Change::Write { section, sha256 });
                self.changes.extend(change);
            }
        }
        Ok(permit)
    }

    pub(crate) fn remove(&mut self, section: Section) -> Result<()> {
        self.writes.push((section, self.content(section)?));
        self.changes.push(Change::Remove { section });
        self.project.overlay(section, None)
    }

    /// Moves a file or folder. Both paths start at the project's folder.
    pub(crate) fn relocate(&mut self, from: &Path, to: &Path) -> Result<()> {
        let inventory = self.inventory()?;
        let is_reinstated = to.starts_with(DELIVERABLES);
        let (withheld, delivered) = if is_reinstated { (from, to) } else { (to, from) };
        let files =
            if is_reinstated { self.withheld_files(from, to)? } else { inventory.under(from) };
        let after =
            inventory.replacing(delivered, if is_reinstated { files.clone() } else { Vec::new() });
        self.project.inventory = Arc::new(after).into();
        for file in &files {
            let below = file.on_disk.strip_prefix(delivered).unwrap_or(&file.on_disk);
            let path = display_name(&withheld.iter().chain(below).collect::<PathBuf>());
            let (before, after) =
                if is_reinstated { (file.sha256(), None) } else { (None, file.sha256()) };
            self.other_files.push(LoggedChange::of_file(path, before, after));
        }
        self.changes.push(Change::Move {
            from: from.into(),
            to: to.into(),
            files: hash_of_files(&files),
        });
        Ok(())
    }

    /// Packs a ZIP into the journal. It is discarded unless [`Self::export`] gives it a name.
    pub(crate) fn pack(&mut self, package: &Package) -> Result<(Archive, File)> {
        let staging = self.start_staging()?;
        let mut file =
            staging.journal.create(&staging.intent.staged_name(staging.intent.steps.len()))?;
        let archive =
            package::write(package, |rel| self.open(rel), &mut file, &self.display(EXPORTS))?;
        self.staging = Some(staging);
        Ok((archive, file))
    }

    /// Makes the packed ZIP `exports/<name>`.
    pub(crate) fn export(&mut self, archive: &Archive, file: &File, name: String) -> Result<()> {
        file.sync().at(self.display(EXPORTS))?;
        self.changes.push(Change::Export { files: archive.files });
        self.log_new_file(&Path::new(EXPORTS).join(&name), archive.sha256);
        self.staging()?.intent.steps.push(Step::Export { name });
        Ok(())
    }

    /// Removes what is staged so far.
    pub(crate) fn discard_staged(&mut self) {
        self.staging = None;
    }

    /// Copies a stream into the journal, and gives its hash and its size. It is discarded unless
    /// [`Self::add_staged_file`] gives it a name.
    pub(crate) fn stage_file(&mut self, source: impl Read) -> Result<(Digest, u64)> {
        let Staging { journal, intent, .. } = self.staging()?;
        let name = intent.staged_name(intent.steps.len());
        let copied = journal.stage_with(&name, |file| hash::copy(source, file))?;
        Ok(*self.unnamed.insert(copied))
    }

    /// Makes the staged stream the file `path` of the project.
    pub(crate) fn add_staged_file(&mut self, path: PathBuf) -> Result<()> {
        let Some((sha256, bytes)) = self.unnamed.take() else {
            let message = format!("{} was removed during this call.", self.display(&path));
            return Err(Refusal::new(Code::Conflict, message, "Repeat the call."));
        };
        if path.starts_with(DELIVERABLES) {
            self.project.overlay_file(&path, sha256, bytes)?;
        }
        self.staging()?.intent.steps.push(Step::File { path: path.clone() });
        self.log_new_file(&path, sha256);
        self.changes.push(Change::Copy { path, sha256 });
        Ok(())
    }

    /// Adds the record of a package, which history keeps too.
    pub(crate) fn add_package_record(&mut self, path: PathBuf, bytes: &[u8]) -> Result<()> {
        self.stage_file(bytes)?;
        self.add_staged_file(path)?;
        self.staging()?.keep_package_record(bytes)
    }

    /// The deliverables are logged by comparing inventories, and any other file by this.
    pub(super) fn log_new_file(&mut self, path: &Path, sha256: Digest) {
        if !path.starts_with(DELIVERABLES) {
            self.other_files.push(LoggedChange::of_file(display_name(path), None, Some(sha256)));
        }
    }

    /// Makes the changes whole and durable, if the permit names every one of them.
    pub(crate) fn commit<T: Serialize>(
        mut self,
        permit: Permit,
        result: T,
    ) -> Result<Committed<T>> {
        permit.check(&self.slug, Some(&self.base.revision), &self.changes)?;
        let committed = self.committed(result)?;
        if !committed.changed {
            return Ok(committed);
        }
        let mut staging = self.take_staging(&committed)?;
        for (section, before) in &self.writes {
            staging.write(Part::Section(*section), before, &self.content(*section)?)?;
        }
        let relocation = self.changes.iter().find_map(|change| match change {
            Change::Move { from, to, .. } => Some((from, to)),
            _ => None,
        });
        if let Some((from, to)) = relocation {
            self.record_moved_section(&mut staging, from, to)?;
            let inode = self.dir.stat(from).at(self.display(from))?.ino;
            let (from, to) = (RawPath::new(from), RawPath::new(to));
            staging.intent.deciding_rename = Some(Rename::Move { from, to, inode });
        }
        staging.prepare(&*self.dir)?;
        self.check_untouched()?;
        staging.journal.declare()?;
        if let Some((from, to)) = relocation {
            // A failed move may still have happened. Recovery finds out, and finishes or undoes it.
            let moved = relocate::start(&*self.dir, &self.slug, from, to);
            staging.counts = moved.as_ref().err().is_none_or(|refusal| refusal.code == Code::Io);
            moved?;
        }
        staging.complete(&*self.dir)?;
        Ok(committed)
    }

    pub(super) fn committed<T>(&self, result: T) -> Result<Committed<T>> {
        Ok(Committed::new(result, self.revision()?.clone(), !self.changes.is_empty()))
    }

    /// The staged files so far, with the result and the changes to all that is not a section.
    pub(super) fn take_staging<T: Serialize>(
        &mut self,
        committed: &Committed<T>,
    ) -> Result<Staging<'a>> {
        let mut staging = self.staging.take().map_or_else(|| self.start_staging(), Ok)?;
        (staging.intent.result, staging.intent.revision) =
            (json!(committed), Some(committed.revision.clone()));
        staging.record_media(&media(&self.base), &media(self.inventory()?));
        staging.intent.changes.append(&mut self.other_files);
        Ok(staging)
    }

    fn repeated(&self) -> Option<&Intent> {
        let (key, revision) = (Some(self.call.key?), Some(&self.base.revision));
        self.last
            .receipt
            .as_ref()
            .filter(|last| (last.key, last.revision.as_ref()) == (key, revision))
    }

    fn staging(&mut self) -> Result<&mut Staging<'a>> {
        let staging = self.staging.take().map_or_else(|| self.start_staging(), Ok)?;
        Ok(self.staging.insert(staging))
    }

    fn start_staging(&self) -> Result<Staging<'a>> {
        let part = |file: &FileInfo| {
            Some((Part::Section(Section::at(&file.path)?), hash_if_readable(file)))
        };
        let read = |part| {
            let Part::Section(section) = part else { return Ok(None) };
            let written = self.writes.iter().find(|(written, _)| *written == section);
            written.map_or_else(|| self.content(section), |(_, before)| Ok(before.clone()))
        };
        let parts = self.base.files.iter().filter_map(part).collect();
        let found = Found { parts, media: media(&self.base), read: &read };
        Staging::new(self.project.shared, &self.subject(), self.call, &self.last, &found)
    }

    /// A document that is withdrawn or reinstated goes, or comes, as a section too.
    fn record_moved_section(
        &self,
        staging: &mut Staging<'_>,
        from: &Path,
        to: &Path,
    ) -> Result<()> {
        for (inventory, path) in [(&*self.base, from), (self.inventory()?, to)] {
            let file =
                inventory.get(&display_name(path)).filter(|it| hash_if_readable(it).is_some());
            if let Some(section) = file.and_then(|file| Section::at(&file.path)) {
                let content = load(&*self.dir, from, self.display(from))?.map(Rc::new);
                let (before, after) = if path == from { (content, None) } else { (None, content) };
                staging.record(Part::Section(section), &before, &after)?;
            }
        }
        Ok(())
    }

    /// Locks do not bind an outside editor, so this looks again at the last moment at which the
    /// commit can be refused. The journal looks once more, just before each rename.
    fn check_untouched(&self) -> Result<()> {
        for change in &self.changes {
            if let Change::Copy { path, .. } = change {
                require_free(&*self.dir, path, self.display(path))?;
            }
        }
        for (section, before) in &self.writes {
            let now = load(&*self.dir, section.path(), self.display(section.path()))?;
            if now.map(|now| now.digest) != before.as_ref().map(|before| before.digest) {
                let message = format!(
                    "`{section}` was edited outside the server during this call. Nothing was saved."
                );
                let hint = "Read it again with read_project, merge, and call again.";
                return Err(Refusal::new(Code::Conflict, message, hint));
            }
        }
        Ok(())
    }
}

impl<'a> Deref for Transaction<'a> {
    type Target = Project<'a>;

    fn deref(&self) -> &Project<'a> {
        &self.project
    }
}

/// The hash of a section's file, if history can hold it.
fn hash_if_readable(file: &FileInfo) -> Option<Digest> {
    file.sha256().filter(|_| file.bytes <= limits::FILE_BYTES)
}

/// The deliverables that are not sections.
fn media(inventory: &Inventory) -> Files {
    let files = inventory.deliverables().filter(|file| Section::at(&file.path).is_none());
    files.filter_map(|file| Some((file.path.clone(), file.sha256()?))).collect()
}
