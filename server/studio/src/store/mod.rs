//! Projects on disk: lock, read, decide, commit.
//!
//! A [`Project`] is a locked folder to read from. A [`Transaction`] adds changes to it, and
//! commits them only with the policy's permit. `journal` makes a commit whole and durable.

mod apply;
mod committed;
mod content;
mod create;
mod cross_folder;
mod facts;
mod fallback;
mod hand_edits;
mod history;
mod intent;
mod journal;
mod kept;
mod log;
mod losses;
mod overlap;
mod packages;
mod parsed;
mod patch;
mod place;
mod prelude;
mod preview;
mod project;
mod purge;
mod relocate;
mod replace;
mod scan;
mod shared;
mod staging;
mod stamps;
mod studio_folder;
mod subject;
#[cfg(test)]
mod tests;
mod tombstones;
mod transaction;
mod walk;
mod writable;

use std::time::{Duration, Instant};

use hermes_studio_policy::Writable;
use hermes_studio_policy::gates::facts::Settings;
use serde::Serializer;

pub use self::committed::{Attempt, Committed};
pub(crate) use self::content::Content;
use self::create::NewFolder;
pub(crate) use self::history::History;
pub(crate) use self::intent::Call;
pub use self::intent::LoggedChange;
use self::journal::Journal;
pub(crate) use self::kept::is_kept;
pub use self::log::LogEntry;
pub(crate) use self::log::{BASELINE, Files, Log, files_after, hash_after};
pub use self::overlap::SharedWork;
use self::prelude::*;
use self::preview::Preview;
pub use self::project::Project;
pub(crate) use self::purge::Sealed;
pub(crate) use self::scan::CachedHashes;
pub(crate) use self::shared::Generation;
use self::shared::busy;
pub(crate) use self::studio_folder::{MEMORY_FILE, StudioFolder};
pub use self::subject::{Part, Subject};
pub(crate) use self::tombstones::Tombstone;
pub(crate) use self::transaction::Transaction;
use crate::disk::Dir;
use crate::findings::{Explained, not_found};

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
    #[serde(flatten, serialize_with = "explained")]
    pub cause: Refusal,
}

fn explained<S: Serializer>(cause: &Refusal, out: S) -> Result<S::Ok, S::Error> {
    Explained::from(cause.clone()).serialize(out)
}

impl Store {
    pub(crate) fn new(
        projects: Option<Dir>,
        state: Option<Dir>,
        settings: Settings,
        writable: Option<Writable>,
    ) -> Self {
        let (projects, state) = (Place::top(projects, "projects"), Place::top(state, ".hermes"));
        let (hashes, parsed, avoided, helpers, commits) = Default::default();
        Self {
            shared: Shared { projects, state, hashes, parsed, avoided, settings, helpers, commits },
            writable,
        }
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
        call: Call,
        cached: CachedHashes,
    ) -> Result<Transaction<'_>> {
        let project = self.recovered(slug)?;
        project.manifest()?;
        Transaction::new(project, None, call, cached)
    }

    /// The same for a project that has no folder yet.
    pub(crate) fn begin_new(
        &self,
        _: Writable,
        slug: &Slug,
        call: Call,
    ) -> Result<Transaction<'_>> {
        let (folder, dir) = NewFolder::make(&self.shared, slug)?;
        let project = Project::new(&self.shared, slug.clone(), dir);
        Transaction::new(project, Some(folder), call, CachedHashes::All)
    }

    /// The same for a project whose `project.json` may be damaged or gone.
    pub(crate) fn begin_repair(
        &self,
        _: Writable,
        slug: &Slug,
        call: Call,
    ) -> Result<Transaction<'_>> {
        Transaction::new(self.recovered(slug)?, None, call, CachedHashes::None)
    }

    /// The log of a project or of the memory, even if its folder is gone.
    pub(crate) fn log(&self, subject: &Subject) -> Result<Log<'_>> {
        let mut pending = Preview::default();
        if let Some(journal) = Journal::if_pending(&self.shared, subject)? {
            let folder = subject.slug().map(|slug| self.open(slug)).transpose()?.flatten();
            pending = Preview::of(&journal, folder.as_ref())?;
        }
        Log::read(&self.shared.state, subject, pending)
    }

    /// The subjects that have a commit which is not finished.
    pub(crate) fn unfinished(&self) -> Result<Vec<Subject>> {
        let is_pending =
            |subject: &Subject| Journal::is_pending(&self.shared, subject).unwrap_or(false);
        Ok(self.subjects()?.into_iter().filter(is_pending).collect())
    }

    pub(crate) fn last_sequence(&self, subject: &Subject) -> Result<u64> {
        Ok(Journal::last(&self.shared, subject)?.sequence)
    }

    /// Everything that has a history or a journal, in order. A project's folder may be gone.
    pub(crate) fn subjects(&self) -> Result<Vec<Subject>> {
        let mut names = BTreeSet::from_iter(self.shared.state.names("versions")?);
        names.extend(self.shared.state.names("journal")?);
        Ok(names.iter().filter_map(|name| Subject::named(name)).collect())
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
    pub(crate) fn read_unchecked(&self, slug: &Slug) -> Result<Project<'_>> {
        let mut project = self.lock(slug, false)?;
        if !Journal::is_pending(&self.shared, &project.subject())? {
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
        let journal = Journal::open(&self.shared, &project.subject())?;
        project.show(Preview::of(&journal, Some(&project.folder))?)?;
        Ok(project)
    }

    /// Reads a project that another process keeps locked. A commit may be half made, so this is for
    /// showing the project, and never for deciding anything.
    pub(crate) fn peek(&self, slug: &Slug) -> Result<Project<'_>> {
        let dir = self.open(slug)?.ok_or_else(|| busy(slug))?;
        Ok(Project::new(&self.shared, slug.clone(), dir))
    }

    /// Locks a project exclusively, and finishes whatever a dead process left half done.
    fn recovered(&self, slug: &Slug) -> Result<Project<'_>> {
        let project = self.lock(slug, true)?;
        if let Some(journal) = Journal::if_pending(&self.shared, &project.subject())? {
            apply::recover(&journal, Some(&project.folder))?;
        }
        Ok(project)
    }

    /// A project's folder, if there is one.
    fn open(&self, slug: &Slug) -> Result<Option<Place>> {
        self.shared.projects.folder(slug.as_str())
    }

    fn lock(&self, slug: &Slug, exclusive: bool) -> Result<Project<'_>> {
        let Some(dir) = self.open(slug)? else {
            let mut hint =
                "studio_status lists the projects, and create_project makes one.".to_owned();
            if self.shared.state.has(format!("versions/{slug}")).unwrap_or(false) {
                hint += &format!(
                    " This one had a folder once: the owner can bring it back with `hermes-studio restore {slug}`."
                );
            }
            let slugs = self.list()?.0;
            return Err(not_found("project", slug.as_str(), slugs.iter().map(Slug::as_str), &hint));
        };
        if !dir.try_lock(exclusive)? {
            return Err(busy(slug));
        }
        Ok(Project::new(&self.shared, slug.clone(), dir))
    }
}
