//! The one path of a change to a project: load, decide, commit. Dropping it changes nothing.
//!
//! Here a permit becomes changes. `streams` stages the files that it must name, and `commit`
//! hands both to the journal.

mod commit;
mod streams;

use std::cell::OnceCell;
use std::ops::Deref;

use hermes_studio_policy::gates::Erasure;
use hermes_studio_policy::gates::permit::{Change, Scope, not_permitted};
use hermes_studio_policy::hash::Hashed;
use hermes_studio_policy::model::inventory::hash_of_files;
use serde::de::DeserializeOwned;

use super::committed::{Attempt, Committed};
use super::create::NewFolder;
use super::intent::{Call, Intent, LoggedChange};
use super::journal::{Journal, Last};
use super::log::Files;
use super::prelude::*;
use super::project::Project;
use super::scan::{CachedHashes, new_file};
use super::staging::Staging;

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

    pub(crate) fn is_repeat(&self) -> bool {
        self.repeated().is_some()
    }

    /// The receipt of the last commit, if this call made it and nothing has changed since.
    fn repeated(&self) -> Option<&Intent> {
        let this = (Some(self.call.key?), Some(&self.base.revision));
        self.last.receipt.as_ref().filter(|last| (last.key, last.revision.as_ref()) == this)
    }
}

impl<'a> Deref for Transaction<'a> {
    type Target = Project<'a>;

    fn deref(&self) -> &Project<'a> {
        &self.project
    }
}
