//! What a gate can see of a project, and what follows from it.

use std::sync::Arc;

use crate::authority::rules::Breach;
use crate::authority::verdicts;
use crate::egress::delivery::Structure;
use crate::egress::summary::QaSummary;
use crate::prelude::*;

/// What the owner has set in `studio.toml`, which the server cannot write.
#[derive(Clone)]
pub struct Settings {
    pub language: Language,
    /// The currency and the cap that a new project starts with.
    pub budget: Budget,
    /// Whether a package needs the owner's approval of exactly its files.
    pub owner_approval: bool,
}

/// Another project's verdicts, or why they cannot be read.
pub type OtherLog = (Slug, Result<Vec<Verdict>>);

/// A project at one moment. The store supplies the required methods, which report what is on
/// disk. What follows for confinement, authority and egress is decided in this crate.
pub trait Facts {
    /// The name of the project's folder.
    fn slug(&self) -> &Slug;

    /// The studio's settings.
    fn settings(&self) -> &Settings;

    /// The time, for people to read.
    fn now(&self) -> String;

    /// The sections and deliverables, with their hashes.
    fn inventory(&self) -> Result<&Inventory>;

    /// The project's `project.json`.
    fn manifest(&self) -> Result<&Manifest>;

    /// The hash of a section's bytes, or `None` if it has not been written.
    fn sha256(&self, section: Section) -> Result<Option<Digest>>;

    /// A section's text, or `None` if it has not been written.
    fn text(&self, section: Section) -> Result<Option<String>>;

    /// A record, or `None` if it has not been written.
    fn shared<R: Record>(&self) -> Result<Option<Arc<R>>>;

    /// Whether anything is at this path in the project's folder.
    fn exists(&self, path: &Path) -> Result<bool>;

    /// The files at or under `withheld`, named as they would be after a move to `to`.
    fn withheld_files(&self, withheld: &Path, to: &Path) -> Result<Vec<FileInfo>>;

    /// Every file under one of the project's folders, by its name on disk.
    fn paths_under(&self, folder: &str) -> Result<Vec<PathBuf>>;

    /// The hash of the file at this path on disk, if it is a plain file that can be read.
    fn hash_of_file(&self, path: &Path) -> Result<Option<Digest>>;

    /// The verdicts of every other project that the studio has or had. A log that is damaged or
    /// gone is given as history last has it.
    fn other_logs(&self) -> Result<Vec<OtherLog>>;

    /// A record's last readable version in history. It is an error if there are only others.
    fn last_kept<R: Record>(&self) -> Result<Option<R>>;

    /// The time and the entries of each package that the project has made.
    fn packed(&self) -> Result<Vec<(String, qa::Fingerprint)>>;

    /// The number of the project's latest package.
    fn last_package(&self) -> Result<Option<u32>>;

    /// The banned words that a document has, for each standing note that reaches the project.
    fn breaches(&self, document: Section) -> Result<Vec<Breach>>;

    /// The ids of the tasks that are neither done nor cancelled.
    fn open_tasks(&self) -> Result<Vec<String>>;

    /// What the delivery lacks: a brief, any work, or a word about its video.
    fn completeness(&self) -> Result<Structure>;

    /// Words `qa.md`. It is not given the project, so it can let out nothing but the summary.
    fn qa_text(summary: &QaSummary) -> String;

    /// Spells a title as a slug.
    fn slug_of(title: &str) -> Result<Slug>;

    /// The hash that stands for all of the inventory.
    fn revision(&self) -> Result<&Revision> {
        Ok(&self.inventory()?.revision)
    }

    /// Whom the work is for, unless it is the owner's own.
    fn client(&self) -> Result<Option<Client>> {
        Ok(self.manifest()?.client())
    }

    /// A copy of a record, to change or to keep.
    fn record<R: Record>(&self) -> Result<Option<R>> {
        Ok(self.shared()?.map(Arc::unwrap_or_clone))
    }

    /// A record or, if its file is gone, its last readable version.
    fn record_or_last_kept<R: Record>(&self) -> Result<Option<R>> {
        self.record()?.map_or_else(|| self.last_kept(), |record| Ok(Some(record)))
    }

    /// A record that is a list. It is empty if it has not been written. Deleting the feedback log
    /// unsays no verdict.
    fn shared_list<R: Record + Default>(&self) -> Result<Arc<R>> {
        Ok(match self.shared()? {
            None if R::SECTION == Section::FeedbackLog => {
                Arc::new(self.last_kept()?.unwrap_or_default())
            }
            list => list.unwrap_or_default(),
        })
    }

    /// A copy of such a list, to change or to keep.
    fn list<R: Record + Default>(&self) -> Result<R> {
        self.shared_list().map(Arc::unwrap_or_clone)
    }

    /// The project's budget. One that was made by hand has the studio's default.
    fn budget(&self) -> Result<Budget> {
        Ok(self.record()?.unwrap_or_else(|| self.settings().budget.clone()))
    }

    /// Whether there is a QA, and it still holds for the files, the title and the verdicts.
    fn qa_status(&self) -> Result<qa::Status> {
        let Some(record) = self.record::<QaRecord>()? else {
            return Ok(qa::Status::None);
        };
        let log = self.shared_list::<FeedbackLog>()?;
        let objected = verdicts::objected_since(&log.verdicts, record.verdicts_seen);
        let is_stale = objected
            || self.is_retitled(record.title.as_deref())?
            || record.judged != self.inventory()?.judged();
        let outcome =
            if qa::passed(&record.checks) { qa::Status::Current } else { qa::Status::Failed };
        Ok(if is_stale { qa::Status::Stale } else { outcome })
    }

    /// Whether the title, which leaves in the package, is no longer the one that a review saw.
    /// Older records do not say which they saw.
    fn is_retitled(&self, seen: Option<&str>) -> Result<bool> {
        seen.map_or(Ok(false), |seen| Ok(seen != self.manifest()?.title))
    }
}
