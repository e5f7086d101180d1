//! Changes to a locked project. Committing consumes them, and dropping them changes nothing.

use std::io::Read;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hermes_studio_policy::facts::Facts;
use hermes_studio_policy::gates::Permitted;
use hermes_studio_policy::inventory::{DELIVERABLES, EXPORTS, hash_of_files};
use hermes_studio_policy::package::Package;
use hermes_studio_policy::permit::{Change, Permit};
use hermes_studio_policy::{Code, Digest, Refusal, Result, Revision, Role, limits};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::content::{load, require_free};
use super::intent::{Intent, RawPath, Rename, ReplayKey, Step};
use super::journal::Journal;
use super::project::Project;
use super::scan::CachedHashes;
use super::staging::{Staging, Written};
use super::{history, relocate};
use crate::disk::{At, File, found};
use crate::hash;
use crate::package::{self, Archive};

/// What a write returns. Its JSON is kept in the commit's receipt.
#[derive(Debug, Serialize)]
pub struct Committed<T> {
    /// What is particular to the operation.
    #[serde(flatten)]
    pub result: T,
    /// The project's revision afterwards.
    pub revision: Revision,
    /// False for a repeat, and for a call that found everything as it asked for.
    pub changed: bool,
}

/// Reads through a transaction see the changes that it holds.
pub(crate) struct Transaction<'a> {
    // Declared first, so that what was staged is removed while the project is still locked.
    staging: Option<Staging<'a>>,
    project: Project<'a>,
    key: ReplayKey,
    receipt: Option<Intent>,
    /// The revision before any change.
    base: Revision,
    /// Everything that the commit will do, as a permit must name it.
    pub(super) changes: Vec<Change>,
    pub(super) writes: Vec<Written>,
    /// The hash and the size of a file that is staged, and has no name yet.
    unnamed: Option<(Digest, u64)>,
}

impl<T> Committed<T> {
    pub(crate) fn map<U>(self, convert: impl FnOnce(T) -> U) -> Committed<U> {
        Committed { result: convert(self.result), revision: self.revision, changed: self.changed }
    }
}

impl<'a> Transaction<'a> {
    pub(super) fn new(project: Project<'a>, key: ReplayKey, cached: CachedHashes) -> Result<Self> {
        let base = project.scan(cached)?.revision.clone();
        let receipt = Journal::receipt(project.shared, &project.slug)?;
        let (staging, changes, writes, unnamed) = Default::default();
        Ok(Self { staging, project, key, receipt, base, changes, writes, unnamed })
    }

    /// If this key made the last commit and nothing has changed since, what that commit returned.
    pub(crate) fn replay<T: DeserializeOwned>(&self) -> Option<Committed<T>> {
        let result = T::deserialize(&self.repeated()?.result).ok()?;
        Some(Committed { result, revision: self.base.clone(), changed: false })
    }

    /// Commits what `gate` permits, unless this call repeats the last commit. Either way, `result`
    /// looks at the project as that commit leaves it.
    pub(crate) fn run<T: Serialize>(
        mut self,
        gate: impl FnOnce(&Project<'_>) -> Result<Permitted>,
        result: impl FnOnce(&Project<'_>) -> Result<T>,
    ) -> Result<Committed<T>> {
        if self.repeated().is_some() {
            return self.committed(result(&self)?);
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
                self.project.overlay(section, bytes)?;
                let change = self.sha256(section)?.map(|sha256| Change::Write { section, sha256 });
                self.changes.extend(change);
            }
        }
        Ok(permit)
    }

    /// Moves a file or folder. Both paths start at the project's folder.
    pub(crate) fn relocate(&mut self, from: &Path, to: &Path) -> Result<()> {
        let inventory = self.inventory()?;
        let (files, after) = if to.starts_with(DELIVERABLES) {
            let files = self.withheld_files(from, to)?;
            (hash_of_files(&files), inventory.replacing(to, files))
        } else {
            (hash_of_files(&inventory.under(from)), inventory.replacing(from, Vec::new()))
        };
        self.project.inventory = Arc::new(after).into();
        self.changes.push(Change::Move { from: from.into(), to: to.into(), files });
        Ok(())
    }

    /// Packs a ZIP into the journal. It is discarded unless [`Self::export`] gives it a name.
    pub(crate) fn pack(&mut self, package: &Package) -> Result<(Archive, File)> {
        let staging = self.start_staging()?;
        let mut file = staging.journal.create(&staging.intent.staged_name(0))?;
        let archive =
            package::write(package, |rel| self.open(rel), &mut file, &self.display(EXPORTS))?;
        self.staging = Some(staging);
        Ok((archive, file))
    }

    /// Makes the packed ZIP `exports/<name>`.
    pub(crate) fn export(&mut self, archive: &Archive, file: &File, name: String) -> Result<()> {
        file.sync().at(self.display(EXPORTS))?;
        self.changes.push(Change::Export { files: archive.files });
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
        self.changes.push(Change::Copy { path, sha256 });
        Ok(())
    }

    /// Makes the changes whole and durable, if the permit names every one of them.
    pub(crate) fn commit<T: Serialize>(
        mut self,
        permit: Permit,
        result: T,
    ) -> Result<Committed<T>> {
        permit.check(&self.slug, Some(&self.base), &self.changes)?;
        let committed = self.committed(result)?;
        if !committed.changed {
            return Ok(committed);
        }
        self.check_history_folders()?;
        let mut staging = self.staging.take().map_or_else(|| self.start_staging(), Ok)?;
        staging.intent.result = json!(committed);
        staging.add_writes(&self, &self.writes, true)?;
        let relocation = self.changes.iter().find_map(|change| match change {
            Change::Move { from, to, .. } => Some((from, to)),
            _ => None,
        });
        if let Some((from, to)) = relocation {
            let inode = self.dir.stat(from).at(self.display(from))?.ino;
            let (from, to) = (RawPath::new(from), RawPath::new(to));
            staging.intent.deciding_rename = Some(Rename::Move { from, to, inode });
        }
        staging.journal.prepare(&staging.intent)?;
        self.check_untouched()?;
        staging.journal.declare()?;
        if let Some((from, to)) = relocation {
            // A failed move may still have happened. Recovery finds out, and finishes or undoes it.
            let moved = relocate::start(&*self.dir, &self.slug, from, to);
            staging.counts = moved.as_ref().err().is_none_or(|refusal| refusal.code == Code::Io);
            moved?;
        }
        staging.counts = true;
        staging.journal.complete(&*self.dir, &staging.intent)?;
        Ok(committed)
    }

    pub(super) fn committed<T>(&self, result: T) -> Result<Committed<T>> {
        Ok(Committed {
            result,
            revision: self.revision()?.clone(),
            changed: !self.changes.is_empty(),
        })
    }

    fn repeated(&self) -> Option<&Intent> {
        self.receipt.as_ref().filter(|last| last.key == self.key && last.revision == self.base)
    }

    fn staging(&mut self) -> Result<&mut Staging<'a>> {
        let staging = self.staging.take().map_or_else(|| self.start_staging(), Ok)?;
        Ok(self.staging.insert(staging))
    }

    pub(super) fn start_staging(&self) -> Result<Staging<'a>> {
        Staging::new(&self.project, self.key, self.receipt.as_ref())
    }

    /// A link where a folder is needed must stop the commit while it can still be refused.
    /// The sections' own folders were checked when the sections were read.
    pub(super) fn check_history_folders(&self) -> Result<()> {
        let state = self.shared.folders()?.1;
        for (section, _) in self.writes.iter().filter(|(section, _)| section.role() != Role::Record)
        {
            let rel = history::folder(&self.slug, *section);
            found(state.open_dir(rel.as_ref())).at(format_args!(".hermes/{rel}"))?;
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
