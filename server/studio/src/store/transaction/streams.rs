//! Stages the files of a transaction that are not sections. None is committed without a permit.

use std::io::Read;

use hermes_studio_policy::egress::package::Package;
use hermes_studio_policy::gates::permit::Change;

use super::Transaction;
use crate::package::{self, Archive, Cleaner};
use crate::store::intent::{LoggedChange, Step};
use crate::store::prelude::*;
use crate::store::project::Project;
use crate::store::staging::Staging;

impl<'a> Transaction<'a> {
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
        self.shared.keep_first(&self.subject(), &self.folder, file)?;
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

    pub(super) fn replaces(&self, path: &Path) -> Option<Digest> {
        self.replaced.iter().find(|file| file.on_disk == path).map(|file| file.digest)
    }

    /// Stages the record of a package, which history keeps too.
    pub(crate) fn stage_package_record(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.stage_file(path, bytes)?;
        self.staging()?.add_to_history(Part::Packages, bytes)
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
        let (staged, exports) = (staging.next_name(), self.display(EXPORTS));
        let pack = |file: &mut File| {
            Ok(package::write(package, cleaner, |rel| self.open(rel), file, &exports))
        };
        let archive = staging.journal.stage_with(&staged, pack)??;
        let (name, is_new) = name(self, archive.sha256)?;
        if is_new {
            staging.intent.steps.push(Step::Export { name: name.clone() });
            self.staging = Some(staging);
            self.streams.push((Change::Export { files: archive.files }, archive.bytes));
            self.log_new_file(&Path::new(EXPORTS).join(&name), archive.sha256);
        }
        Ok((name, archive))
    }

    /// The deliverables are logged by comparing inventories, and any other file by this.
    fn log_new_file(&mut self, path: &Path, sha256: Digest) {
        if !path.starts_with(DELIVERABLES) {
            self.other_files.push(LoggedChange::of_file(display_name(path), None, Some(sha256)));
        }
    }

    fn staging(&mut self) -> Result<&mut Staging<'a>> {
        let staging = self.staging.take().map_or_else(|| self.start_staging(), Ok)?;
        Ok(self.staging.insert(staging))
    }
}
