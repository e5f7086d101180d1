//! Projects on disk: lock, read, decide, commit.
//!
//! A [`Project`] is a locked folder to read from. A [`Transaction`] adds changes to it, and
//! commits them only with the policy's permit. `journal` makes a commit whole and durable.

mod content;
mod create;
mod cross_folder;
mod history;
mod intent;
mod journal;
mod packages;
mod project;
mod relocate;
mod scan;
mod shared;
mod staging;
mod studio_folder;
#[cfg(test)]
mod tests;
mod transaction;
mod walk;

use std::time::{Duration, Instant};

use hermes_studio_policy::facts::{Facts, Settings};
use hermes_studio_policy::{Code, Refusal, Result, Slug, Writable};
use serde::Serialize;

pub(crate) use self::content::Content;
pub(crate) use self::create::create;
pub(crate) use self::intent::ReplayKey;
use self::journal::Journal;
pub(crate) use self::project::Project;
pub(crate) use self::scan::CachedHashes;
use self::shared::{Shared, busy};
pub(crate) use self::studio_folder::{LIBRARY, MEMORY, MEMORY_FILE, StudioFolder};
pub use self::transaction::Committed;
pub(crate) use self::transaction::Transaction;
use crate::disk::{At, Dir, found};

/// How long a call that reads across projects waits for the locked ones, all together.
const PATIENCE: Duration = Duration::from_millis(500);

pub(crate) struct Store {
    pub(crate) shared: Shared,
    /// Present if this process may recover what a dead one left half done.
    writable: Option<Writable>,
}

/// Something in `projects/` that a call across projects had to skip.
#[derive(Debug, Serialize)]
pub struct SkippedProject {
    /// The name of its folder.
    pub slug: String,
    /// Why it was skipped.
    #[serde(flatten)]
    pub cause: Refusal,
}

impl Store {
    pub(crate) fn new(
        projects: Option<Dir>,
        state: Option<Dir>,
        settings: Settings,
        writable: Option<Writable>,
    ) -> Self {
        Self { shared: Shared { projects, state, hashes: Default::default(), settings }, writable }
    }

    /// Locks a project for reading, or says at once that it is busy.
    pub(crate) fn read(&self, slug: &Slug) -> Result<Project<'_>> {
        let project = self.read_unchecked(slug)?;
        project.manifest()?;
        Ok(project)
    }

    /// Locks a project for a change, or says at once that it is busy.
    pub(crate) fn begin(
        &self,
        _: Writable,
        slug: &Slug,
        key: ReplayKey,
        cached: CachedHashes,
    ) -> Result<Transaction<'_>> {
        let project = self.recovered(slug)?;
        project.manifest()?;
        Transaction::new(project, key, cached)
    }

    /// Runs `look` on every project, under its lock, in no particular order. A project that is
    /// damaged or stays locked is skipped.
    pub(crate) fn each<T>(
        &self,
        mut look: impl FnMut(&Project<'_>) -> Result<T>,
    ) -> Result<(Vec<T>, Vec<SkippedProject>)> {
        let (mut waiting, mut problems) = self.list()?;
        let (mut results, mut deadline) = (Vec::new(), None);
        while !waiting.is_empty() {
            let patient = deadline.is_none_or(|deadline| Instant::now() < deadline);
            for slug in std::mem::take(&mut waiting) {
                match self.read_unchecked(&slug).and_then(|project| look(&project)) {
                    Ok(result) => results.push(result),
                    Err(cause) if cause.code == Code::Busy && patient => waiting.push(slug),
                    Err(cause) => problems.push(SkippedProject { slug: slug.to_string(), cause }),
                }
            }
            if !waiting.is_empty() {
                deadline.get_or_insert_with(|| Instant::now() + PATIENCE);
                std::thread::sleep(Duration::from_millis(2));
            }
        }
        problems.sort_by(|a, b| a.slug.cmp(&b.slug));
        Ok((results, problems))
    }

    /// The projects' slugs in order, and the folders that cannot be projects.
    pub(crate) fn list(&self) -> Result<(Vec<Slug>, Vec<SkippedProject>)> {
        let (mut slugs, mut problems) = (Vec::new(), Vec::new());
        for name in self.shared.folder_names()? {
            if name.starts_with('.') {
                self.writable.and_then(|_| create::remove_if_abandoned(&self.shared, &name));
                continue;
            }
            match Slug::parse("the folder's name", &name) {
                Ok(slug) => slugs.push(slug),
                Err(mut cause) => {
                    cause.hint = "Ask the owner to rename the folder, or to move it away.".into();
                    problems.push(SkippedProject { slug: name, cause });
                }
            }
        }
        Ok((slugs, problems))
    }

    /// Like [`Self::read`], but `project.json` is not read until it is needed.
    fn read_unchecked(&self, slug: &Slug) -> Result<Project<'_>> {
        let mut project = self.lock(slug, false)?;
        if !Journal::is_pending(&self.shared, slug)? {
            return Ok(project);
        }
        if self.writable.is_some() {
            drop(project);
            match self.recovered(slug) {
                // A full disk or a link in a file's place stops recovery, but need not stop reading.
                Err(refusal) if refusal.code != Code::Busy => project = self.lock(slug, false)?,
                recovered => return recovered,
            }
        }
        project.show(Journal::open(&self.shared, slug)?.preview(&*project.dir)?)?;
        Ok(project)
    }

    /// Locks a project exclusively, and finishes whatever a dead process left half done.
    fn recovered(&self, slug: &Slug) -> Result<Project<'_>> {
        let project = self.lock(slug, true)?;
        if Journal::is_pending(&self.shared, slug)? {
            Journal::open(&self.shared, slug)?.recover(&*project.dir)?;
        }
        Ok(project)
    }

    fn lock(&self, slug: &Slug, exclusive: bool) -> Result<Project<'_>> {
        let path = format_args!("projects/{slug}");
        let open = |projects: &Dir| found(projects.open_dir(slug.as_str().as_ref()));
        let Some(dir) = self.shared.projects.as_ref().map(open).transpose().at(path)?.flatten()
        else {
            let slugs = self.list()?.0;
            let known = slugs.iter().map(Slug::as_str);
            let hint = "studio_status lists the projects, and create_project makes one.";
            return Err(Refusal::not_found("project", slug.as_str(), known, hint));
        };
        if !dir.try_lock(exclusive).at(path)? {
            return Err(busy(slug));
        }
        Ok(Project::new(&self.shared, slug.clone(), dir))
    }
}
