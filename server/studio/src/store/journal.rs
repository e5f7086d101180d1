//! Makes a commit whole and durable, in `.hermes/journal/<slug>/`.
//!
//! 1. Every new file and the [`Intent`] are staged here, and then synced.
//! 2. The intent becomes `pending.json`, durably. From now on the commit counts.
//! 3. Each staged file is renamed into place, and the folders that received one are synced.
//! 4. `pending.json` moves to the log, where it is the commit's entry and its receipt.
//!
//! Whoever finds `pending.json` does 3 and 4 again. A step whose staged file is gone is done,
//! so that is safe at any point, and 4 need not be durable. `apply` has those two.
//! A section is exchanged with the file in its place, which `replace` explains.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use hermes_studio_policy::model::inventory::EXPORTS;
use hermes_studio_policy::{Digest, Result, Section};
use hermes_studio_sandbox::Error;

use super::content::load;
use super::history::StagedVersion;
use super::intent::{Intent, Rename, Step};
use super::overlap::Job;
use super::shared::Shared;
use super::stamps::STAMPS;
use super::subject::{Part, Subject};
use super::{log, relocate, replace};
use crate::disk::{At, File, Folder, found, outcome_unknown};
use crate::limits;
use crate::records;

const DRAFT: &str = "draft.json";
pub(super) const PENDING: &str = "pending.json";
/// Where the first release kept the receipt of the last commit.
pub(super) const OLD_RECEIPT: &str = "last.json";
/// An empty file, which says that the journal's own folder is durable.
const SYNCED: &str = "synced";

/// The most staged files that are kept open, to be synced together.
const MAX_UNSYNCED: usize = 64;

pub(super) struct Journal<'a> {
    pub(super) shared: &'a Shared,
    pub(super) subject: Subject,
    pub(super) dir: Arc<dyn Folder>,
    unsynced: Vec<File>,
    /// The journal's path from the studio's root, for messages.
    pub(super) path: String,
}

/// The last commit.
#[derive(Default)]
pub(super) struct Last {
    /// Without one, a repeated request meets a conflict instead of its old answer.
    pub(super) receipt: Option<Intent>,
    pub(super) sequence: u64,
}

/// What a pending commit has yet to do.
#[derive(Default)]
pub(super) struct Preview {
    /// The original of a file that was moved by a copy, and the files that are erased.
    pub(super) removed: Vec<PathBuf>,
    /// Each with its new bytes, or with none if it goes.
    pub(super) sections: Vec<(Section, Option<Vec<u8>>)>,
    /// The other files that it adds, by their paths in the project.
    pub(super) files: BTreeMap<PathBuf, StagedFile>,
    pub(super) versions: Vec<StagedVersion>,
    pub(super) entries: Vec<Intent>,
}

pub(super) struct StagedFile {
    /// Where it is now, from `.hermes/`.
    pub(super) file: String,
    pub(super) sha256: Digest,
    pub(super) bytes: u64,
}

impl<'a> Journal<'a> {
    /// Whether a commit was begun and not completed. Every call asks, so it is one lookup.
    pub(super) fn is_pending(shared: &Shared, subject: &Subject) -> Result<bool> {
        let Some(state) = &shared.state else {
            return Ok(false);
        };
        let rel = format!("journal/{}/{PENDING}", subject.name());
        Ok(found(state.stat(rel.as_ref())).at(format_args!(".hermes/{rel}"))?.is_some())
    }

    pub(super) fn last(shared: &Shared, subject: &Subject) -> Result<Last> {
        let (state, rel) =
            (shared.folders()?.1, format!("journal/{}/{OLD_RECEIPT}", subject.name()));
        let (entry, sequence) = log::last(state, subject)?;
        Ok(match Intent::read(&**state, &rel, &format!(".hermes/{rel}"))? {
            Some(old) if old.sequence > sequence => {
                Last { sequence: old.sequence, receipt: Some(old) }
            }
            _ => Last { receipt: entry, sequence },
        })
    }

    pub(super) fn open(shared: &'a Shared, subject: &Subject) -> Result<Self> {
        let rel = format!("journal/{}", subject.name());
        let path = format!(".hermes/{rel}");
        let state = shared.state.as_ref().ok_or(Error::NotFound).at(&path)?;
        let dir = state.open_dir(rel.as_ref()).at(&path)?.into();
        Ok(Self { shared, subject: subject.clone(), dir, unsynced: Vec::new(), path })
    }

    /// Opens the journal, durably making it if need be.
    pub(super) fn make(shared: &'a Shared, subject: &Subject) -> Result<Self> {
        let (state, rel) = (shared.folders()?.1, PathBuf::from("journal").join(subject.name()));
        let make = || {
            if found(state.stat(&rel.join(SYNCED)))?.is_none() {
                // Without the mark, the next commit only syncs again.
                let _ = state.make_dirs(&rel, true)?.create(SYNCED.as_ref());
            }
            Ok::<_, Error>(())
        };
        make().at(format_args!(".hermes/{}", rel.display()))?;
        Self::open(shared, subject)
    }

    /// Locks the journal itself, for a project that has no folder to lock yet.
    pub(super) fn try_lock(&self) -> Result<bool> {
        self.dir.try_lock(true).at(&self.path)
    }

    /// Removes what a commit that never counted left behind.
    pub(super) fn sweep(&self) -> Result<()> {
        let sweep = || {
            let mut names: Vec<_> = self.dir.list()?.into_iter().map(|entry| entry.name).collect();
            names.retain(|name| name != OLD_RECEIPT && name != SYNCED && name != STAMPS);
            if names.is_empty() {
                return Ok(());
            }
            // An intent that outlived its staged files would look like a commit half applied.
            found(self.dir.remove_file(PENDING.as_ref()))?;
            self.dir.sync()?;
            names.iter().try_for_each(|name| found(self.dir.remove_file(name)).map(drop))
        };
        sweep().at(&self.path)
    }

    pub(super) fn stage(&mut self, name: &OsStr, bytes: &[u8]) -> Result<()> {
        self.stage_with(name, |file| file.write_all(bytes))
    }

    /// Stages a file that `write` fills.
    pub(super) fn stage_with<T>(
        &mut self,
        name: &OsStr,
        write: impl FnOnce(&mut File) -> io::Result<T>,
    ) -> Result<T> {
        if self.unsynced.len() == MAX_UNSYNCED {
            self.shared.helpers.run_all(self.file_syncs())?;
        }
        let mut file = self.create(name)?;
        let written = write(&mut file).at(&self.path)?;
        self.unsynced.push(file);
        Ok(written)
    }

    /// Stages a file that the caller writes and syncs.
    pub(super) fn create(&self, name: &OsStr) -> Result<File> {
        self.dir.create(name).at(&self.path)
    }

    /// Stages the intent, and makes it and all that it names durable.
    pub(super) fn prepare(&mut self, intent: &Intent) -> Result<()> {
        self.stage(DRAFT.as_ref(), &intent_bytes(intent)?)?;
        let (mut syncs, dir, path) = (self.file_syncs(), Arc::clone(&self.dir), self.path.clone());
        syncs.push(Box::new(move || dir.sync().at(path)));
        self.shared.helpers.run_all(syncs)
    }

    /// Makes the prepared commit count.
    pub(super) fn declare(&self) -> Result<()> {
        let declared = self.dir.rename(DRAFT.as_ref(), &*self.dir, PENDING.as_ref());
        let durable = declared.and_then(|()| self.dir.sync());
        durable.at(&self.path).map_err(outcome_unknown)
    }

    /// The pending intent. One that is cut short never counted.
    pub(super) fn pending(&self) -> Result<Option<Intent>> {
        Intent::read(&*self.dir, PENDING, &format!("{}/{PENDING}", self.path))
    }

    /// Whether a pending commit's deciding rename has happened. `folder` is the subject's.
    pub(super) fn counts(&self, intent: &Intent, folder: Option<&dyn Folder>) -> Result<bool> {
        Ok(match (&intent.deciding_rename, folder) {
            (Some(Rename::Move { to, .. }), Some(project)) => {
                found(project.stat(&to.path())).at(&self.path)?.is_some()
            }
            (rename, _) => rename.is_none() || folder.is_some(),
        })
    }

    pub(super) fn is_staged(&self, name: &OsStr) -> Result<bool> {
        Ok(found(self.dir.stat(name.as_ref())).at(&self.path)?.is_some())
    }

    /// What recovery will do, for a reader who cannot recover.
    pub(super) fn preview(&self, folder: Option<&dyn Folder>) -> Result<Preview> {
        let mut preview = Preview::default();
        let Some(intent) = self.pending()? else {
            return Ok(preview);
        };
        if !self.counts(&intent, folder)? {
            return Ok(preview);
        }
        if let (Some(Rename::Move { from, to, inode }), Some(project)) =
            (&intent.deciding_rename, folder)
        {
            let is_left = relocate::is_left_behind(project, &from.path(), &to.path(), *inode);
            preview
                .removed
                .extend(is_left.at(self.subject.display(to.path()))?.then(|| from.path()));
        }
        for (number, step) in intent.steps.iter().enumerate() {
            let staged = intent.staged_name(number);
            if !self.is_staged(&staged)? {
                continue;
            }
            let file = format!("journal/{}/{}", self.subject.name(), staged.display());
            let mut add = |path: PathBuf| -> Result<()> {
                let source = self.dir.open(staged.as_ref()).at(&self.path)?;
                let (sha256, bytes) = crate::hash::copy(source, io::sink()).at(&self.path)?;
                preview.files.insert(path, StagedFile { file: file.clone(), sha256, bytes });
                Ok(())
            };
            match step {
                Step::File { path, .. } => add(path.clone())?,
                Step::Export { name } => add(PathBuf::from(EXPORTS).join(name))?,
                Step::Section { section: Part::Section(section), after, .. } => {
                    let content = load(&*self.dir, staged, self.path.clone())?;
                    if let Some(content) = content.filter(|it| replace::is_unused(it, *after)) {
                        preview.sections.push((*section, after.map(|_| content.bytes)));
                    }
                }
                Step::Version { section, name } => {
                    preview.versions.push(StagedVersion {
                        part: *section,
                        name: name.clone(),
                        file,
                    });
                }
                Step::Log { .. } => {
                    let staged = staged.to_string_lossy();
                    preview.entries.extend(Intent::read(&*self.dir, &staged, &self.path)?);
                }
                Step::Remove { path, .. } => preview.removed.push(path.path()),
                // Until such a file is in place, the reader sees the state before.
                Step::Section { .. } | Step::Rename { .. } => {}
            }
        }
        preview.entries.extend(Some(intent).filter(Intent::is_logged));
        Ok(preview)
    }

    fn file_syncs(&mut self) -> Vec<Job> {
        let sync = |file: File| -> Job {
            let path = self.path.clone();
            Box::new(move || file.sync().at(path))
        };
        std::mem::take(&mut self.unsynced).into_iter().map(sync).collect()
    }
}

/// An intent as it is stored. One that could not be read again is refused, since its commit could
/// not be finished after a crash.
pub(super) fn intent_bytes(intent: &Intent) -> Result<Vec<u8>> {
    let (bytes, hint) = (records::encode(intent)?, "Change fewer things in one call.");
    limits::within("The log's entry", bytes.len() as u64, limits::FILE_BYTES, "bytes", hint)?;
    Ok(bytes)
}
