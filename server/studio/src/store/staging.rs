//! Puts the files of a commit into the journal, with their versions and the log's entries.

use std::io::Read;

use super::apply::Commit;
use super::content::digest;
use super::hand_edits::{HandEdits, Present};
use super::history::{self, Origin};
use super::intent::{Call, Intent, LoggedChange, Rename, Step};
use super::journal::{Journal, Last};
use super::log::{BASELINE, Files, HAND_EDIT};
use super::patch::Patch;
use super::prelude::*;
use super::{create, kept, relocate};

/// A journal that holds the files of a commit. Unless the commit counts, dropping this removes them.
pub(super) struct Staging<'a> {
    pub(super) journal: Journal<'a>,
    pub(super) intent: Intent,
    counts: bool,
}

impl<'a> Staging<'a> {
    /// Starts the commit that follows `last`. What was changed by hand since gets an entry first.
    pub(super) fn new(
        shared: &'a Shared,
        subject: &Subject,
        call: Call,
        last: &Last,
        found: &Present<'_>,
    ) -> Result<Self> {
        let journal = Journal::make(shared, subject)?;
        journal.sweep()?;
        let logged = last.receipt.as_ref().filter(|receipt| receipt.is_logged());
        let files = Some(kept::summary(found.files));
        let is_same = logged.is_some_and(|last| last.files == files);
        let edits = HandEdits::find(shared, subject, logged, found, is_same)?;
        let (is_edited, mut sequence) = (!edits.changes.is_empty(), last.sequence);
        if is_edited || logged.is_none() {
            // Versions that this log does not know may have come with them, from a clone.
            sequence = sequence.max(history::last_sequence(&shared.state, subject)?);
        }
        let mut newest = last.receipt.as_ref().map(|it| it.newest.clone()).unwrap_or_default();
        newest.retain(|part, _| {
            found.parts.get(part).is_some_and(|it| it.is_some() || logged.is_some())
        });
        let intent = Intent {
            sequence: sequence.saturating_add(1 + u64::from(is_edited)),
            time: clock::now(),
            operation: call.operation.into(),
            authority: call.authority,
            key: call.key,
            files,
            newest,
            ..Intent::default()
        };
        let mut staging = Self { journal, intent, counts: false };
        if is_edited {
            staging.add_hand_edits(edits, if logged.is_some() { HAND_EDIT } else { BASELINE })?;
        }
        staging.keep_deleted_versions(found)?;
        Ok(staging)
    }

    /// The owner may delete old versions. Those that the present state needs are saved again.
    fn keep_deleted_versions(&mut self, found: &Present<'_>) -> Result<()> {
        for (part, name) in self.intent.newest.clone() {
            let folder = history::folder(&self.journal.subject, part);
            if found.parts.get(&part).is_some_and(Option::is_some)
                && !self.is_staged(part, &name)
                && !history::is_complete(&self.journal.shared.state, &folder, &name)?
                && let Some(content) = (found.read)(part)?
            {
                self.add_found(part, self.intent.sequence, &content)?;
            }
        }
        Ok(())
    }

    /// Stages a part's new bytes or its removal, and logs that.
    pub(super) fn write(
        &mut self,
        part: Part,
        before: &MaybeContent,
        after: &MaybeContent,
    ) -> Result<()> {
        let step = Step::Section { section: part, before: digest(before), after: digest(after) };
        self.add(step, after.as_ref().map_or(&[], |after| &after.bytes))?;
        self.record(part, before, after)
    }

    /// Logs a change to a part, and keeps both its sides in history.
    pub(super) fn record(
        &mut self,
        part: Part,
        before: &MaybeContent,
        after: &MaybeContent,
    ) -> Result<()> {
        let sequence = self.intent.sequence;
        self.intent.changes.push(LoggedChange::of_part(part, digest(before), digest(after)));
        let last = before.as_ref().map(|before| self.keep(part, sequence, before)).transpose()?;
        let (base, Some(after)) = (self.intent.newest.remove(&part), after) else {
            return Ok(());
        };
        let patch =
            base.zip(before.as_ref()).filter(|_| !self.is_erasing()).and_then(|(base, before)| {
                Patch::between(&base, last.flatten().as_ref(), &before.bytes, &after.bytes)
            });
        match patch {
            Some(patch) => {
                let name = history::patch_name(sequence, after.digest);
                self.add_version(part, name, &records::encode(&patch)?)
            }
            None => {
                let name = history::file_name(part, sequence, Origin::Written, after.digest);
                self.add_version(part, name, &after.bytes)
            }
        }
    }

    /// Adds a file that is written once: a tombstone, or the record of a package.
    pub(super) fn add_to_history(&mut self, section: Part, bytes: &[u8]) -> Result<()> {
        let name =
            history::file_name(section, self.intent.sequence, Origin::Written, hash::of(bytes));
        self.add(Step::Version { section, name }, bytes)
    }

    /// Logs what the commit does to the files that history keeps.
    pub(super) fn record_files(&mut self, before: &Files, after: &Files) {
        if before != after {
            self.intent.changes.extend(kept::differences(before, after));
            self.intent.files = Some(kept::summary(after));
        }
    }

    /// Stages a stream to become the file `path`, and gives its hash and its size.
    pub(super) fn add_file(
        &mut self,
        path: &Path,
        replaces: Option<Digest>,
        source: impl Read,
    ) -> Result<(Digest, u64)> {
        let copied = self.journal.stage_with(&self.next_name(), |file| hash::copy(source, file))?;
        self.intent.steps.push(Step::File { path: path.into(), replaces });
        Ok(copied)
    }

    /// Makes all that is staged whole and durable in the subject's `folder`. Every change to a
    /// studio ends here. `last_check` runs at the last moment at which it can be refused.
    pub(super) fn commit(
        mut self,
        folder: &Place,
        last_check: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        Commit::new(&self.journal, &self.intent, Some(folder)).check_folders()?;
        self.journal.prepare(&self.intent)?;
        last_check()?;
        self.journal.declare()?;
        let renamed = match &self.intent.deciding_rename {
            None => Ok(()),
            Some(Rename::Create) => create::publish(&self.journal),
            Some(Rename::Move { from, to, .. }) => {
                relocate::start(folder, &from.path(), &to.path())
            }
        };
        // A failed rename may still have happened. Recovery finds out, and finishes or undoes it.
        self.counts = renamed.as_ref().err().is_none_or(|refusal| refusal.code == Code::Io);
        renamed?;
        let outcome = Commit::new(&self.journal, &self.intent, Some(folder)).complete();
        self.journal.shared.counted(outcome)
    }

    /// What the file of the next step is called in the journal.
    pub(super) fn next_name(&self) -> std::ffi::OsString {
        self.intent.staged_name(self.intent.steps.len())
    }

    fn add_hand_edits(&mut self, edits: HandEdits, operation: &str) -> Result<()> {
        let sequence = self.intent.sequence - 1;
        for (part, content) in edits.parts {
            match content {
                Some(content) => drop(self.keep(part, sequence, &content)?),
                None => drop(self.intent.newest.remove(&part)),
            }
        }
        let Intent { time, files, newest, .. } = self.intent.clone();
        let (operation, changes) = (operation.into(), edits.changes);
        let entry =
            Intent { sequence, time, operation, changes, files, newest, ..Intent::default() };
        self.add(Step::Log { path: entry.log_path() }, &entry.encode()?)
    }

    /// Adds `content` to history, unless it is the part's newest version and that is intact.
    /// If that version is a patch, it gives it. What a patch builds on was looked for at the start.
    fn keep(&mut self, part: Part, sequence: u64, content: &Content) -> Result<Option<Patch>> {
        let is_its_name = |name: &&String| history::hash_in(name) == Some(content.digest);
        if let Some(name) = self.intent.newest.get(&part).filter(is_its_name) {
            let (state, folder) =
                (&self.journal.shared.state, history::folder(&self.journal.subject, part));
            if self.is_staged(part, name) {
                return Ok(None);
            } else if history::is_patch(name) {
                if let Some(patch) = history::read_patch(state, &folder, name)? {
                    return Ok(Some(patch));
                }
            } else if history::read_stored(state, &folder, name)?.as_ref() == Some(&content.bytes) {
                return Ok(None);
            }
        }
        self.add_found(part, sequence, content).map(|()| None)
    }

    fn is_staged(&self, part: Part, version: &str) -> bool {
        let mut steps = self.intent.steps.iter();
        steps.any(|step| matches!(step, Step::Version { section, name } if *section == part && name == version))
    }

    fn add_found(&mut self, part: Part, sequence: u64, content: &Content) -> Result<()> {
        let name = history::file_name(part, sequence, Origin::Found, content.digest);
        self.add_version(part, name, &content.bytes)
    }

    fn add_version(&mut self, section: Part, name: String, bytes: &[u8]) -> Result<()> {
        self.intent.newest.insert(section, name.clone());
        self.add(Step::Version { section, name }, bytes)
    }

    pub(super) fn add(&mut self, step: Step, bytes: &[u8]) -> Result<()> {
        self.journal.stage(&self.next_name(), bytes)?;
        self.intent.steps.push(step);
        Ok(())
    }
}

impl Drop for Staging<'_> {
    fn drop(&mut self) {
        if !self.counts {
            // What cannot be removed now is removed by the next commit.
            let _ = self.journal.sweep();
        }
    }
}
