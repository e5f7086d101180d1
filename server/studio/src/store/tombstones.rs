//! What the owner has erased: `.hermes/versions/<slug>/erased/`.
//!
//! The server cannot remove anything from history, so an erasing commit adds a tombstone, and
//! every reader of history skips what one seals. `purge` deletes that.

use hermes_studio_policy::gates::Erasure;

use super::history::{History, Origin, StagedVersion, Version};
use super::intent::{RawPath, Step};
use super::log::{self, Log, LogEntry};
use super::prelude::*;
use super::staging::Staging;

pub(crate) struct Tombstone {
    /// The commit that erased.
    pub(crate) sequence: u64,
    pub(crate) erasure: Erasure,
}

/// A subject's tombstones. One that cannot be read is an error, since it might seal anything.
pub(super) fn read(
    state: &Place,
    subject: &Subject,
    staged: &[StagedVersion],
) -> Result<Vec<Tombstone>> {
    let history = History::with_sealed(state, subject, Part::Erased, staged)?;
    let read = |version: &Version| {
        Ok(Tombstone { sequence: version.order.0, erasure: history.read(version.sha256)?.json()? })
    };
    history.versions.iter().rev().map(read).collect()
}

/// Whether a file's content is sealed. The log is read only if a tombstone names it.
pub(super) fn is_sealed(state: &Place, subject: &Subject, sha256: Digest) -> Result<bool> {
    let all = read(state, subject, &[])?;
    let Some(last) = all.iter().rfind(|it| it.erasure.hashes.contains(&sha256)) else {
        return Ok(false);
    };
    Ok(last.seals_file(sha256, &log::entries(state, subject)?))
}

/// Removes an erased file. One with other bytes was put there after a crash, and stays.
pub(super) fn remove(dir: &dyn Folder, name: &OsStr, sha256: Option<Digest>) -> Result<(), Error> {
    let is_it = match sha256.map(|sha256| (sha256, dir.open(name.as_ref()))) {
        None => true,
        Some((_, Err(Error::Unsafe(_)))) => false,
        Some((sha256, file)) => hash::of_stream(file?)? == sha256,
    };
    if is_it { dir.remove_file(name) } else { Ok(()) }
}

impl Tombstone {
    /// The part whose versions it seals.
    pub(super) fn part(&self, subject: &Subject) -> Option<Part> {
        let memory = (*subject == Subject::Memory).then_some(Part::Memory);
        memory.or(self.erasure.section.map(Part::Section))
    }

    /// Whether it seals this version of its part. What the erasing commit wrote is not sealed.
    pub(super) fn seals(&self, version: &Version) -> bool {
        ((self.erasure.since, 0)..(self.sequence, Origin::Written as u8)).contains(&version.order)
    }

    /// Whether it seals a file's content. Bytes that were added again afterwards are kept as usual.
    pub(crate) fn seals_file(&self, sha256: Digest, log: &[LogEntry]) -> bool {
        let later = log.iter().rev().take_while(|entry| entry.sequence > self.sequence);
        let mut changes = later.flat_map(|entry| &entry.changes);
        self.erasure.hashes.contains(&sha256)
            && !changes.any(|change| change.file.is_some() && change.after == Some(sha256))
    }
}

impl Log<'_> {
    pub(crate) fn tombstones(&self) -> Result<Vec<Tombstone>> {
        read(self.state, &self.subject, &self.staged)
    }
}

impl Staging<'_> {
    /// Stages the removal of an erasure's files, and its tombstone.
    pub(super) fn erase(&mut self, erasure: &Erasure) -> Result<()> {
        for (path, sha256) in erasure.plain_files() {
            self.add(Step::Remove { path: RawPath::new(path), sha256: *sha256 }, &[])?;
        }
        // What was deleted by hand and is now erased is no longer missed.
        let own = erasure.section.map(Section::path);
        self.intent.missing.retain(|path, it| !erasure.hashes.contains(it) && own != Some(path));
        self.add_to_history(Part::Erased, &records::encode(erasure)?)
    }

    /// Whether the commit erases. What it writes may then build on no earlier version.
    pub(super) fn is_erasing(&self) -> bool {
        let mut steps = self.intent.steps.iter();
        steps.any(|step| matches!(step, Step::Version { section: Part::Erased, .. }))
    }
}
