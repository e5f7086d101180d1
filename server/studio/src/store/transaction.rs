//! The one path of a change to a project: load, decide, commit. Dropping it changes nothing.

use std::cell::OnceCell;
use std::io::Read;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use hermes_studio_policy::egress::package::Package;
use hermes_studio_policy::gates::Erasure;
use hermes_studio_policy::gates::facts::Facts;
use hermes_studio_policy::gates::permit::{Change, Permit, Ruling, Scope, not_permitted};
use hermes_studio_policy::hash::Hashed;
use hermes_studio_policy::model::inventory::{
    DELIVERABLES, EXPORTS, FileInfo, Inventory, display_name, hash_of_files,
};
use hermes_studio_policy::{Code, Digest, Refusal, Result, Section};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::committed::{Attempt, Committed};
use super::content::{Content, load, require_free};
use super::create::NewFolder;
use super::intent::{Call, Intent, LoggedChange, RawPath, Rename, Step};
use super::journal::{Journal, Last};
use super::kept;
use super::log::Files;
use super::project::Project;
use super::scan::{CachedHashes, new_file};
use super::staging::{Found, MaybeContent, Staging};
use super::subject::Part;
use crate::disk::{At, File};
use crate::limits;
use crate::package::{self, Archive, Cleaner};

/// Reads through a transaction see the project as it is until the gate has spoken, and then as
/// the commit will leave it.
pub(crate) struct Transaction<'a> {
    // Declared first, so that what was staged is removed while the project is still locked.
    staging: Option<Staging<'a>>,
    project: Project<'a>,
    new_folder: Option<NewFolder<'a>>,
    call: Call,
    last: Last,
    /// The files before any change.
    base: Arc<Inventory>,
    /// All the files that history keeps, and those of them outside `base`. Only a commit looks.
    found: OnceCell<(Files, Arc<Inventory>)>,
    /// The files that the commit puts outside the inventory.
    added: Vec<FileInfo>,
    /// The files that a restore replaces.
    replaced: Vec<FileInfo>,
    /// Whether this call gives a package, which ends the warnings of missing deliverables.
    is_package: bool,
    /// The streams that are staged, as the permit must name them, each with its size.
    streams: Vec<(Change, u64)>,
    /// The sections that are written or removed, each with what it held before.
    writes: Vec<(Section, MaybeContent)>,
    moved: Option<(PathBuf, PathBuf)>,
    erased: Option<Erasure>,
    /// For the log: the changes to files that no inventory lists.
    other_files: Vec<LoggedChange>,
    /// What the receipt keeps for a repeat.
    kept: Value,
}

impl<'a> Transaction<'a> {
    pub(super) fn new(
        project: Project<'a>,
        new_folder: Option<NewFolder<'a>>,
        call: Call,
        cached: CachedHashes,
    ) -> Result<Self> {
        Ok(Self {
            base: project.scan(cached)?.clone(),
            last: Journal::last(project.shared, &project.subject())?,
            staging: None,
            found: OnceCell::new(),
            added: Vec::new(),
            replaced: Vec::new(),
            is_package: false,
            project,
            new_folder,
            call,
            streams: Vec::new(),
            writes: Vec::new(),
            moved: None,
            erased: None,
            other_files: Vec::new(),
            kept: Value::Null,
        })
    }

    /// Commits what `decide` permits, unless this call repeats the last commit and nothing has
    /// changed since. Either way, `result` looks at the project as that commit leaves it.
    pub(crate) fn run_or_ask<T>(
        mut self,
        decide: impl FnOnce(&mut Self) -> Result<Ruling>,
        result: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<Attempt<Committed<T>>> {
        if let Some(receipt) = self.repeated() {
            self.kept = receipt.result.clone();
            let revision = self.base.revision.clone();
            let replayed = Committed::replayed(result(&self)?, revision);
            let _ = self.keep_files(false);
            return Ok(Attempt::Done(replayed));
        }
        match decide(&mut self)? {
            Ruling::Permit(permit) => self.accept(permit)?,
            Ruling::Ask(question) => return Ok(Attempt::Ask(question)),
        }
        let changed = !self.writes.is_empty()
            || !self.streams.is_empty()
            || self.moved.is_some()
            || self.erased.is_some();
        let committed = Committed::new(result(&self)?, self.revision()?.clone(), changed);
        let commits = changed || self.is_package && !self.missing()?.is_empty();
        if commits {
            self.commit()?;
        }
        let _ = self.keep_files(commits);
        Ok(Attempt::Done(committed))
    }

    /// The same for a gate that never asks.
    pub(crate) fn run<T>(
        self,
        decide: impl FnOnce(&mut Self) -> Result<Permit>,
        result: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<Committed<T>> {
        self.run_or_ask(|tx| decide(tx).map(Ruling::Permit), result)?.unasked()
    }

    /// Keeps something in the receipt that a repeat could not work out from the project.
    pub(crate) fn keep(&mut self, facts: impl Serialize) {
        self.kept = json!(facts);
    }

    /// What this call kept, or the commit that it repeats.
    pub(crate) fn kept<T: DeserializeOwned + Default>(&self) -> T {
        T::deserialize(&self.kept).unwrap_or_default()
    }

    /// The project, for a gate to look at.
    pub(crate) fn project(&self) -> &Project<'a> {
        &self.project
    }

    /// What a permit for this transaction must be for.
    pub(crate) fn scope(&self) -> Scope {
        match self.new_folder {
            Some(_) => Scope::NewProject(self.slug.clone()),
            None => Scope::Project(
                self.slug.clone(),
                self.revision().unwrap_or(&self.base.revision).clone(),
            ),
        }
    }

    /// Copies a stream into the journal, to become the file `path`. Gives its hash and its size.
    pub(crate) fn stage_file(&mut self, path: &Path, source: impl Read) -> Result<(Digest, u64)> {
        let replaces = self.replaces(path);
        let (sha256, bytes) = self.staging()?.add_file(path, replaces, source)?;
        self.streams.push((Change::Copy { path: path.into(), sha256 }, bytes));
        self.log_new_file(path, sha256);
        Ok((sha256, bytes))
    }

    /// Lets a staged stream take the place of this file, once history has it.
    pub(crate) fn replace_file(&mut self, file: &FileInfo) -> Result<()> {
        self.shared.keep_first(&self.subject(), &*self.dir, file)?;
        self.replaced.push(file.clone());
        Ok(())
    }

    /// Lets a staged stream take the place of a reference, which gates then no longer see.
    pub(crate) fn set_aside(&mut self, path: &Path) -> Result<()> {
        let others = self.found()?.1.clone();
        if let Some(file) = others.files.iter().find(|it| it.on_disk == path && it.flaw.is_none()) {
            // History holds no content that the log does not name, and this commit names it.
            self.replace_file(file)?;
            self.project.hide(path);
        }
        Ok(())
    }

    fn replaces(&self, path: &Path) -> Option<Digest> {
        self.replaced.iter().find(|file| file.on_disk == path).map(|file| file.digest)
    }

    /// Stages the record of a package, which history keeps too.
    pub(crate) fn stage_package_record(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.stage_file(path, bytes)?;
        self.staging()?.keep_package_record(bytes)
    }

    /// Packs a ZIP into the journal, before anything else is staged. `name` says what it is to be
    /// called in `exports/`, and whether it is new there. One that is not new is discarded.
    pub(crate) fn stage_package(
        &mut self,
        package: &Package,
        cleaner: &Cleaner<'_>,
        name: impl FnOnce(&Project<'_>, Digest) -> Result<(String, bool)>,
    ) -> Result<(String, Archive)> {
        self.is_package = true;
        let mut staging = self.start_staging()?;
        let mut file: File = staging.journal.create(&staging.next_name())?;
        let archive = package::write(
            package,
            cleaner,
            |rel| self.open(rel),
            &mut file,
            &self.display(EXPORTS),
        )?;
        let (name, is_new) = name(self, archive.sha256)?;
        if is_new {
            file.sync().at(self.display(EXPORTS))?;
            staging.intent.steps.push(Step::Export { name: name.clone() });
            self.staging = Some(staging);
            self.streams.push((Change::Export { files: archive.files }, archive.bytes));
            self.log_new_file(&Path::new(EXPORTS).join(&name), archive.sha256);
        }
        Ok((name, archive))
    }

    /// Takes on the permit's changes, and refuses any staged stream that it does not name. The
    /// next gate sees them, so one commit can pass through several.
    pub(crate) fn accept(&mut self, permit: Permit) -> Result<()> {
        let changes = permit.redeem(&self.scope())?;
        for (stream, bytes) in &self.streams {
            match stream {
                _ if !changes.contains(stream) => return Err(not_permitted(stream)),
                Change::Copy { path, sha256 } if path.starts_with(DELIVERABLES) => {
                    self.project.overlay_file(path, *sha256, *bytes)?;
                }
                Change::Copy { path, sha256 } => self.added.push(new_file(path, *sha256, *bytes)),
                _ => {}
            }
        }
        changes.into_iter().try_for_each(|change| match change {
            Change::Write { section, content } => self.write(section, Some(content)),
            Change::Remove { section } => self.write(section, None),
            Change::Move { from, to, files } => self.relocate(from, to, files),
            Change::Erase(erasure) => self.erase(erasure),
            Change::Copy { ref path, .. } if self.streams.iter().all(|it| it.0 != change) => {
                let message = format!("{} was removed during this call.", self.display(path));
                Err(Refusal::new(Code::Conflict, message, "Repeat the call."))
            }
            Change::Copy { .. } | Change::Export { .. } => Ok(()),
            Change::Remember(_) | Change::Forget { .. } => Err(not_permitted(self.scope())),
        })
    }

    /// Bytes that a section already has are no change.
    fn write(&mut self, section: Section, new: Option<Hashed>) -> Result<()> {
        let path = self.display(section.path());
        let new = new.map(|new| Content::hashed(new, path.clone()));
        let size = new.as_ref().map_or(0, |new| new.bytes.len() as u64);
        let hint = "Send less text. If the record itself is full, go on in a new project.";
        limits::within(&path, size, limits::FILE_BYTES, "bytes", hint)?;
        if self.sha256(section)? != new.as_ref().map(|new| new.digest) {
            self.writes.push((section, self.content(section)?));
            self.project.overlay(section, new)?;
        }
        Ok(())
    }

    /// Moves a file or folder whose names and bytes have the hash `permitted`.
    fn relocate(&mut self, from: PathBuf, to: PathBuf, permitted: Digest) -> Result<()> {
        let inventory = self.inventory()?;
        let is_reinstated = to.starts_with(DELIVERABLES);
        let (withheld, delivered) = if is_reinstated { (&from, &to) } else { (&to, &from) };
        let files =
            if is_reinstated { self.withheld_files(&from, &to)? } else { inventory.under(&from) };
        if hash_of_files(&files) != permitted {
            let message = format!("{} changed during this call.", self.display(&from));
            return Err(Refusal::new(Code::Conflict, message, "Repeat the call."));
        }
        let after =
            inventory.replacing(delivered, if is_reinstated { files.clone() } else { Vec::new() });
        self.project.inventory = Arc::new(after).into();
        for file in &files {
            let below = file.on_disk.strip_prefix(delivered).unwrap_or(&file.on_disk);
            let on_disk: PathBuf = withheld.iter().chain(below).collect();
            let path = display_name(&on_disk);
            if !is_reinstated {
                self.added.push(FileInfo { path: path.clone(), on_disk, ..file.clone() });
            }
            let (before, after) =
                if is_reinstated { (file.sha256(), None) } else { (None, file.sha256()) };
            self.other_files.push(LoggedChange::of_file(path, before, after));
        }
        if !is_reinstated {
            self.project.hide(&from);
        }
        self.moved = Some((from, to));
        Ok(())
    }

    fn erase(&mut self, erasure: Erasure) -> Result<()> {
        for (path, sha256) in erasure.plain_files() {
            if path.starts_with(DELIVERABLES) {
                self.project.inventory =
                    Arc::new(self.inventory()?.replacing(path, Vec::new())).into();
            } else {
                self.other_files.push(LoggedChange::of_file(display_name(path), *sha256, None));
            }
        }
        self.erased = Some(erasure);
        Ok(())
    }

    /// The deliverables are logged by comparing inventories, and any other file by this.
    fn log_new_file(&mut self, path: &Path, sha256: Digest) {
        if !path.starts_with(DELIVERABLES) {
            self.other_files.push(LoggedChange::of_file(display_name(path), None, Some(sha256)));
        }
    }

    fn commit(&mut self) -> Result<()> {
        let mut staging = self.staging.take().map_or_else(|| self.start_staging(), Ok)?;
        staging.intent.result = self.kept.take();
        staging.intent.revision = Some(self.revision()?.clone());
        let (subject, mut after) = (self.subject(), self.found()?.0.clone());
        let now = self.inventory()?;
        for gone in self.base.deliverables().filter(|file| now.get(&file.path).is_none()) {
            after.remove(&gone.path);
        }
        after.extend(kept::hashes(&subject, now.deliverables()));
        for change in self.other_files.iter().cloned() {
            match (change.file.clone().filter(|path| kept::is_kept(&subject, path)), change.after) {
                (Some(path), Some(sha256)) => drop(after.insert(path, sha256)),
                (Some(path), None) => drop(after.remove(&path)),
                (None, _) => staging.intent.changes.push(change),
            }
        }
        staging.record_files(&self.found()?.0, &after);
        if !self.is_package && self.new_folder.is_none() {
            let mut missing = self.missing_since(self.last.receipt.as_ref(), &self.base)?;
            missing.retain(|path, _| now.get(path).is_none());
            staging.intent.missing = missing;
        }
        self.erased.iter().try_for_each(|erasure| staging.erase(erasure))?;
        for (section, before) in &self.writes {
            staging.write(Part::Section(*section), before, &self.content(*section)?)?;
        }
        if let Some((from, to)) = &self.moved {
            self.record_moved_section(&mut staging, from, to)?;
            let inode = self.dir.stat(from).at(self.display(from))?.ino;
            let (from, to) = (RawPath::new(from), RawPath::new(to));
            staging.intent.deciding_rename = Some(Rename::Move { from, to, inode });
        } else if self.new_folder.is_some() {
            staging.intent.deciding_rename = Some(Rename::Create);
        }
        staging.commit(&*self.dir, || self.check_untouched())
    }

    /// Copies to history the files that it lacks. A failure does not undo the commit: the next
    /// one tries again, and until then [`Project::unkept`] names the files.
    fn keep_files(&self, has_committed: bool) -> Result<()> {
        let (found, others) = self.found()?;
        let logged = self.last.receipt.as_ref().and_then(|last| last.files.as_ref());
        // History holds no content that the log does not name.
        if !has_committed && logged != Some(&kept::summary(found)) {
            return Ok(());
        }
        let is_there = |file: &&FileInfo| {
            self.moved.as_ref().is_none_or(|(from, _)| !file.on_disk.starts_with(from))
        };
        let files = self.inventory()?.files.iter().chain(&self.added);
        self.shared.keep(
            &self.subject(),
            &*self.dir,
            files.chain(others.files.iter().filter(is_there)),
        )
    }

    fn found(&self) -> Result<&(Files, Arc<Inventory>)> {
        if let Some(found) = self.found.get() {
            return Ok(found);
        }
        let others = self.shared.hashes.others(
            self.walker(),
            &self.base.files,
            self.shared.state.as_ref(),
        )?;
        let files = kept::hashes(&self.subject(), self.base.files.iter().chain(&others.files));
        Ok(self.found.get_or_init(|| (files, others)))
    }

    pub(crate) fn is_repeat(&self) -> bool {
        self.repeated().is_some()
    }

    /// The receipt of the last commit, if this call made it and nothing has changed since.
    fn repeated(&self) -> Option<&Intent> {
        let this = (Some(self.call.key?), Some(&self.base.revision));
        self.last.receipt.as_ref().filter(|last| (last.key, last.revision.as_ref()) == this)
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
        let found = Found { parts, files: &self.found()?.0, read: &read };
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
        for (change, _) in &self.streams {
            if let Change::Copy { path, .. } = change
                && self.moved.as_ref().is_none_or(|(from, _)| from != path)
            {
                require_free(&*self.dir, path, self.replaces(path), self.display(path))?;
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
