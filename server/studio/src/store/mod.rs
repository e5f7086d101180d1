//! Projects on disk: lock, read, decide, commit.
//!
//! A [`Project`] is a locked folder to read from. A [`Transaction`] adds changes to it, and
//! commits them only with the policy's permit. `journal` makes a commit whole and durable.

mod create;
pub(crate) mod disk;
mod history;
mod intent;
mod inventory;
mod journal;
mod landing;
mod project;
pub(crate) mod records;
mod relocate;
mod scan;
#[cfg(test)]
mod tests;
mod transaction;
mod watch;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use hermes_studio_policy::{Code, Refusal, Slug, Writable};
use hermes_studio_sandbox::Kind;
use serde::Serialize;

pub(crate) use self::create::IMPORTED;
use self::disk::{At, Dir, found};
pub(crate) use self::inventory::{Inventory, Item, Summary};
use self::journal::Journal;
pub(crate) use self::project::{Content, Project};
use self::records::{FeedbackLog, Record};
pub(crate) use self::scan::{DELIVERABLES, WITHHELD, shown};
pub(crate) use self::transaction::{EXPORTS, Transaction};

/// How long a call that reads across projects waits for the locked ones, all together.
const PATIENCE: Duration = Duration::from_millis(500);

pub(crate) struct Store {
    /// `projects/` and `.hermes/`. They can be missing only when nothing may be written.
    projects: Option<Dir>,
    state: Option<Dir>,
    /// Leave to recover what a dead process left half done.
    writable: Option<Writable>,
    /// The last scan of each project: the cache of hashes.
    scans: Mutex<HashMap<Slug, Arc<Inventory>>>,
    watcher: watch::Watcher,
}

/// Something in `projects/` that a call across projects had to pass over.
#[derive(Debug, Serialize)]
pub(crate) struct Problem {
    pub(crate) slug: String,
    #[serde(flatten)]
    pub(crate) cause: Refusal,
}

impl Store {
    pub(crate) fn new(
        projects: Option<Dir>,
        state: Option<Dir>,
        writable: Option<Writable>,
    ) -> Self {
        Self {
            projects,
            state,
            writable,
            scans: Mutex::default(),
            watcher: watch::Watcher::default(),
        }
    }

    /// Locks a project for reading, or says at once that it is busy.
    pub(crate) fn read(&self, slug: &Slug) -> Result<Project<'_>, Refusal> {
        let mut project = self.read_unchecked(slug)?;
        project.is_at_work = true;
        let is_project = &project.inventory()?.is_project;
        if is_project.get().is_none() {
            project.manifest()?;
            is_project.get_or_init(|| ());
        }
        Ok(project)
    }

    /// Locks a project for `request`, or says at once that it is busy.
    pub(crate) fn begin(
        &self,
        _: Writable,
        slug: &Slug,
        request: &crate::Request,
    ) -> Result<Transaction<'_>, Refusal> {
        let project = self.recovered(slug)?;
        project.manifest()?;
        Transaction::new(project, request)
    }

    /// Runs `look` on every project, under its lock, in no particular order. A project that is
    /// damaged or stays locked is passed over.
    pub(crate) fn each<T>(
        &self,
        mut look: impl FnMut(&Project<'_>) -> Result<T, Refusal>,
    ) -> Result<(Vec<T>, Vec<Problem>), Refusal> {
        let (mut waiting, mut problems) = self.list()?;
        let (mut results, mut deadline) = (Vec::new(), None);
        while !waiting.is_empty() {
            let patient = deadline.is_none_or(|deadline| Instant::now() < deadline);
            for slug in std::mem::take(&mut waiting) {
                match self.read_unchecked(&slug).and_then(|project| look(&project)) {
                    Ok(result) => results.push(result),
                    Err(cause) if cause.code == Code::Busy && patient => waiting.push(slug),
                    Err(cause) => problems.push(Problem { slug: slug.to_string(), cause }),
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
    pub(crate) fn list(&self) -> Result<(Vec<Slug>, Vec<Problem>), Refusal> {
        let (mut slugs, mut problems) = (Vec::new(), Vec::new());
        let Some(projects) = &self.projects else {
            return Ok((slugs, problems));
        };
        for entry in projects.reopen().and_then(|dir| dir.list()).at("projects")? {
            let name = entry.name.to_string_lossy();
            let kind = entry.kind.or_else(|| Some(projects.stat(entry.name.as_ref()).ok()?.kind));
            if name.starts_with('.') {
                self.clear_abandoned(&name);
            } else if kind != Some(Kind::File) {
                match Slug::parse("the folder's name", &name) {
                    Ok(slug) => slugs.push(slug),
                    Err(mut cause) => {
                        cause.hint =
                            "Ask the owner to rename the folder, or to move it away.".into();
                        problems.push(Problem { slug: name.into_owned(), cause });
                    }
                }
            }
        }
        slugs.sort();
        Ok((slugs, problems))
    }

    /// A project's verdicts, without its lock: they are one file, which is only replaced whole.
    pub(crate) fn verdicts(&self, slug: &Slug) -> Result<FeedbackLog, Refusal> {
        let path = format!("projects/{slug}/{}", FeedbackLog::SECTION.path());
        let rel = path.trim_start_matches("projects/").as_ref();
        let file = self.projects.as_ref().map(|projects| found(projects.open(rel))).transpose();
        let Some(mut file) = file.at(&path)?.flatten() else {
            return Ok(FeedbackLog::default());
        };
        records::parse(&disk::read_whole(&mut *file, &path)?, &path)
    }

    /// Like [`Self::read`], but `project.json` is not read until it is needed.
    fn read_unchecked(&self, slug: &Slug) -> Result<Project<'_>, Refusal> {
        let mut project = self.lock(slug, false)?;
        if !Journal::is_pending(self, slug)? {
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
        Journal::open(self, slug)?.preview(&mut project)?;
        Ok(project)
    }

    /// Locks a project exclusively, and finishes whatever a dead process left half done.
    fn recovered(&self, slug: &Slug) -> Result<Project<'_>, Refusal> {
        let project = self.lock(slug, true)?;
        if Journal::is_pending(self, slug)? {
            Journal::open(self, slug)?.recover(&*project.dir)?;
        }
        Ok(project)
    }

    fn lock(&self, slug: &Slug, exclusive: bool) -> Result<Project<'_>, Refusal> {
        let path = format_args!("projects/{slug}");
        let open = |projects: &Dir| found(projects.open_dir(slug.as_str().as_ref()));
        let Some(dir) = self.projects.as_ref().map(open).transpose().at(path)?.flatten() else {
            let known = self.list()?.0;
            let hint = "studio_status lists the projects, and create_project makes one.";
            return Err(Refusal::not_found(
                "project",
                slug.as_str(),
                known.iter().map(Slug::as_str),
                hint,
            ));
        };
        if !dir.try_lock(exclusive).at(path)? {
            return Err(busy(slug));
        }
        Ok(Project::new(self, slug.clone(), dir))
    }

    /// `projects/` and `.hermes/`, for code that has leave to write or has found a journal.
    fn folders(&self) -> Result<(&Dir, &Dir), Refusal> {
        let both = self.projects.as_ref().zip(self.state.as_ref());
        both.ok_or(hermes_studio_sandbox::Error::NotFound).at(".hermes")
    }
}

fn busy(slug: &Slug) -> Refusal {
    Refusal::new(
        Code::Busy,
        format!("The project `{slug}` is locked by another call or process."),
        "Repeat the call in a moment. If it lasts, ask the owner to look for a stopped hermes-studio.",
    )
}
