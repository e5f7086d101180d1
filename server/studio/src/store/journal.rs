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

use std::io::Write;

use super::intent::Intent;
use super::log;
use super::overlap::Job;
use super::prelude::*;
use super::stamps::STAMPS;
use crate::disk::outcome_unknown;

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
    pub(super) folder: Place,
    unsynced: Vec<File>,
}

/// The last commit.
#[derive(Default)]
pub(super) struct Last {
    /// Without one, a repeated request meets a conflict instead of its old answer.
    pub(super) receipt: Option<Intent>,
    pub(super) sequence: u64,
}

/// The folder of a subject's journal, from `.hermes/`.
pub(super) fn folder(subject: &Subject) -> String {
    format!("journal/{}", subject.name())
}

impl<'a> Journal<'a> {
    /// Whether a commit was begun and not completed. Every call asks, so it is one lookup.
    pub(super) fn is_pending(shared: &Shared, subject: &Subject) -> Result<bool> {
        shared.state.has(format!("{}/{PENDING}", folder(subject)))
    }

    pub(super) fn if_pending(shared: &'a Shared, subject: &Subject) -> Result<Option<Self>> {
        Self::is_pending(shared, subject)?.then(|| Self::open(shared, subject)).transpose()
    }

    pub(super) fn last(shared: &Shared, subject: &Subject) -> Result<Last> {
        let (entry, sequence) = log::last(&shared.state, subject)?;
        Ok(match Intent::read(&shared.state, format!("{}/{OLD_RECEIPT}", folder(subject)))? {
            Some(old) if old.sequence > sequence => {
                Last { sequence: old.sequence, receipt: Some(old) }
            }
            _ => Last { receipt: entry, sequence },
        })
    }

    pub(super) fn open(shared: &'a Shared, subject: &Subject) -> Result<Self> {
        let (state, rel) = (&shared.state, folder(subject));
        let folder = state.inner(&rel, state.at(&rel, state.dir.open_dir(rel.as_ref()))?);
        Ok(Self { shared, subject: subject.clone(), folder, unsynced: Vec::new() })
    }

    /// Opens the journal, durably making it if need be.
    pub(super) fn make(shared: &'a Shared, subject: &Subject) -> Result<Self> {
        let (state, rel) = (&shared.state, folder(subject));
        if state.at(&rel, found(state.dir.stat(&Path::new(&rel).join(SYNCED))))?.is_none() {
            // Without the mark, the next commit only syncs again.
            let _ = state.make_folder(rel)?.dir.create(SYNCED.as_ref());
        }
        Self::open(shared, subject)
    }

    /// Removes what a commit that never counted left behind.
    pub(super) fn sweep(&self) -> Result<()> {
        let mut entries = self.folder.dir.list().at(&self.folder.path)?;
        entries
            .retain(|entry| [OLD_RECEIPT, SYNCED, STAMPS].iter().all(|kept| entry.name != *kept));
        if entries.is_empty() {
            return Ok(());
        }
        // An intent that outlived its staged files would look like a commit half applied.
        self.folder.remove(PENDING)?;
        self.folder.sync()?;
        entries.iter().try_for_each(|entry| self.folder.remove(&entry.name))
    }

    pub(super) fn stage(&mut self, name: &OsStr, bytes: &[u8]) -> Result<()> {
        self.stage_with(name, |file| file.write_all(bytes))
    }

    /// Stages a file that `write` fills.
    pub(super) fn stage_with<T>(
        &mut self,
        name: &OsStr,
        write: impl FnOnce(&mut File) -> std::io::Result<T>,
    ) -> Result<T> {
        if self.unsynced.len() == MAX_UNSYNCED {
            self.shared.helpers.run_all(self.file_syncs())?;
        }
        let mut file = self.folder.dir.create(name).at(&self.folder.path)?;
        let written = write(&mut file).at(&self.folder.path)?;
        self.unsynced.push(file);
        Ok(written)
    }

    /// Stages the intent, and makes it and all that it names durable.
    pub(super) fn prepare(&mut self, intent: &Intent) -> Result<()> {
        self.stage(DRAFT.as_ref(), &intent.encode()?)?;
        let (mut syncs, folder) = (self.file_syncs(), self.folder.clone());
        syncs.push(Box::new(move || folder.sync()));
        self.shared.helpers.run_all(syncs)
    }

    /// Makes the prepared commit count.
    pub(super) fn declare(&self) -> Result<()> {
        let declared = self.rename(DRAFT, PENDING);
        declared.and_then(|()| self.folder.sync()).map_err(outcome_unknown)
    }

    pub(super) fn rename(&self, name: &str, to: &str) -> Result<()> {
        let Place { dir, path } = &self.folder;
        dir.rename(name.as_ref(), &**dir, to.as_ref()).at(path)
    }

    /// The pending intent. One that is cut short never counted.
    pub(super) fn pending(&self) -> Result<Option<Intent>> {
        Intent::read(&self.folder, PENDING)
    }

    fn file_syncs(&mut self) -> Vec<Job> {
        let sync = |file: File| -> Job {
            let path = self.folder.path.clone();
            Box::new(move || file.sync().at(path))
        };
        std::mem::take(&mut self.unsynced).into_iter().map(sync).collect()
    }
}
