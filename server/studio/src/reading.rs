//! What the report and the import read of the store. Nothing here can write to it.

use hermes_studio_policy::egress::qa::Fingerprint;
use hermes_studio_policy::gates::facts::OtherLog;

use crate::prelude::*;
use crate::store::{Project, SkippedProject};
use crate::studio::Studio;
use crate::{disk, package};

impl Studio {
    /// Reads each project in turn under its lock, and lists those that cannot be read.
    pub fn each_project<T>(
        &self,
        read: impl FnMut(&Project<'_>) -> Result<T>,
    ) -> Result<(Vec<T>, Vec<SkippedProject>)> {
        self.store.each(read)
    }

    /// The same for showing projects. One that stays locked is listed, and also read as it is.
    pub fn each_shown<T>(
        &self,
        mut read: impl FnMut(&Project<'_>) -> Result<T>,
    ) -> Result<(Vec<T>, Vec<SkippedProject>)> {
        let (mut found, skipped) = self.store.each(&mut read)?;
        for locked in skipped.iter().filter(|it| it.cause.code == Code::Busy) {
            let project = Slug::parse("slug", &locked.slug).and_then(|slug| self.peek(&slug));
            found.extend(project.and_then(|project| read(&project)).ok());
        }
        Ok((found, skipped))
    }

    /// Reads a project with no lock. A commit may be half made, so this is only for showing it.
    pub fn peek(&self, slug: &Slug) -> Result<Project<'_>> {
        self.store.peek(slug)
    }

    /// Locks a project for reading, even if its `project.json` is damaged.
    pub fn read_unchecked(&self, slug: &Slug) -> Result<Project<'_>> {
        self.store.read_unchecked(slug)
    }

    /// Every project's log of verdicts.
    pub fn verdict_logs(&self) -> Result<Vec<OtherLog>> {
        self.store.shared.logs(None)
    }

    /// What the logs say to the gates, with history standing in for any that is damaged or gone.
    pub fn verdicts(&self) -> Result<StudioVerdicts> {
        Ok(StudioVerdicts::of(&self.store.shared.binding_logs(None)?))
    }

    /// Whether a new project cannot have this name.
    pub fn is_taken(&self, slug: &Slug) -> Result<bool> {
        Ok(self.store.shared.is_taken(slug)? || self.store.shared.has_history(slug)?)
    }

    /// The bytes in a project's history, or in the whole studio's.
    pub fn history_bytes(&self, slug: Option<&Slug>) -> Result<u64> {
        self.store.shared.history_bytes(slug.cloned().map(crate::store::Subject::Project).as_ref())
    }
}

impl Project<'_> {
    /// The bytes of a file, by its name on disk from the project's folder.
    pub fn read_file(&self, rel: &Path) -> Result<Vec<u8>> {
        disk::read_whole(&mut *self.open(rel)?, self.display(rel))
    }

    /// What the ZIP of this name in `exports/` says that it holds, if it can be read.
    pub fn package_entries(&self, name: &str) -> Option<Fingerprint> {
        package::entries(self.open(format!("{EXPORTS}/{name}").as_ref()).ok()?)
    }
}
