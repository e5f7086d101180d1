//! Turns the changes of a transaction into a commit, and copies its files to history afterwards.

use std::rc::Rc;

use hermes_studio_policy::gates::permit::Change;

use super::Transaction;
use crate::store::content::require_free;
use crate::store::hand_edits::Present;
use crate::store::intent::{RawPath, Rename};
use crate::store::kept;
use crate::store::log::Files;
use crate::store::prelude::*;
use crate::store::staging::Staging;

impl<'a> Transaction<'a> {
    pub(super) fn commit(&mut self) -> Result<()> {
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
            let inode = self.folder.at(from, self.folder.dir.stat(from))?.ino;
            let (from, to) = (RawPath::new(from), RawPath::new(to));
            staging.intent.deciding_rename = Some(Rename::Move { from, to, inode });
        } else if self.new_folder.is_some() {
            staging.intent.deciding_rename = Some(Rename::Create);
        }
        staging.commit(&self.folder, || self.check_untouched())
    }

    /// Copies to history the files that it lacks. A failure does not undo the commit: the next
    /// one tries again, and until then `Project::unkept` names the files.
    pub(super) fn keep_files(&self, has_committed: bool) -> Result<()> {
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
        let files = files.chain(others.files.iter().filter(is_there));
        self.shared.keep(&self.subject(), &self.folder, files)
    }

    pub(super) fn found(&self) -> Result<&(Files, Arc<Inventory>)> {
        if let Some(found) = self.found.get() {
            return Ok(found);
        }
        let Shared { hashes, state, .. } = self.shared;
        let others = hashes.others(self.walker(), &self.base.files, Some(state))?;
        let files = kept::hashes(&self.subject(), self.base.files.iter().chain(&others.files));
        Ok(self.found.get_or_init(|| (files, others)))
    }

    pub(super) fn start_staging(&self) -> Result<Staging<'a>> {
        let part = |file: &FileInfo| {
            Some((Part::Section(Section::at(&file.path)?), hash_if_readable(file)))
        };
        let read = |part| {
            let Part::Section(section) = part else { return Ok(None) };
            let written = self.writes.iter().find(|(written, _)| *written == section);
            written.map_or_else(|| self.content(section), |(_, before)| Ok(before.clone()))
        };
        let parts = self.base.files.iter().filter_map(part).collect();
        let present = Present { parts, files: &self.found()?.0, read: &read };
        Staging::new(self.project.shared, &self.subject(), self.call, &self.last, &present)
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
                let content = self.folder.load(from)?.map(Rc::new);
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
                require_free(&self.folder, path, self.replaces(path))?;
            }
        }
        for (section, before) in &self.writes {
            let now = self.folder.read(section.path())?;
            if now.as_ref() != before.as_ref().map(|before| &before.bytes) {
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

/// The hash of a section's file, if history can hold it.
fn hash_if_readable(file: &FileInfo) -> Option<Digest> {
    file.sha256().filter(|_| file.bytes <= limits::FILE_BYTES)
}
