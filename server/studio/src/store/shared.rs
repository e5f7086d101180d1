//! What all calls share: the two folders that the store works in, the settings, and a cache.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use hermes_studio_policy::gates::facts::{OtherLog, Settings};
use hermes_studio_policy::model::records::Record;
use hermes_studio_sandbox::Entry;

use super::overlap::Helpers;
use super::parsed::ParsedRecords;
use super::prelude::*;
use super::scan::HashCache;
use crate::search::Avoided;

pub(crate) struct Shared {
    /// `projects/`.
    pub(super) projects: Place,
    /// `.hermes/`.
    pub(super) state: Place,
    /// The hashes of the files in `projects/`.
    pub(super) hashes: HashCache,
    pub(super) parsed: ParsedRecords,
    /// The banned words, and the metadata of the memory's file under which they hold.
    pub(super) avoided: Mutex<Option<(Option<Meta>, Arc<Avoided>)>>,
    pub(crate) settings: Settings,
    pub(crate) helpers: Helpers,
    /// How many commits this process has carried out, or tried to.
    pub(super) commits: AtomicU64,
}

/// Differs after each commit of this process, and after anyone's change to the memory.
pub(crate) type Generation = (u64, Option<Meta>);

impl Shared {
    /// `None` if the memory is so new that a further change might not show.
    pub(crate) fn generation(&self) -> Option<Generation> {
        Some((self.commits.load(Ordering::SeqCst), self.memory_stamp()?))
    }

    /// Counts a commit that has ended, in whatever way.
    pub(super) fn counted<T>(&self, outcome: T) -> T {
        self.commits.fetch_add(1, Ordering::SeqCst);
        outcome
    }

    /// Whether anything in `projects/` has this name.
    pub(crate) fn is_taken(&self, slug: &Slug) -> Result<bool> {
        self.projects.has(slug.as_str())
    }

    /// Whether history knows a project of this name, even a deleted one.
    pub(crate) fn has_history(&self, slug: &Slug) -> Result<bool> {
        Ok(!self.state.names(&format!("versions/{slug}"))?.is_empty())
    }

    /// The names in `projects/` that are not plain files, in order.
    pub(crate) fn folder_names(&self) -> Result<Vec<String>> {
        let projects = &self.projects.dir;
        let kind = |entry: &Entry| {
            entry.kind.or_else(|| Some(projects.stat(entry.name.as_ref()).ok()?.kind))
        };
        let entries = found(projects.reopen().and_then(|dir| dir.list())).at("projects")?;
        let folders = entries.iter().flatten().filter(|entry| kind(entry) != Some(Kind::File));
        let mut names = Vec::from_iter(folders.map(|it| it.name.to_string_lossy().into_owned()));
        names.sort();
        Ok(names)
    }

    /// The verdicts of every project but `except`. No lock is taken: a project's verdicts are one
    /// file, which is only ever replaced whole.
    pub(crate) fn logs(&self, except: Option<&Slug>) -> Result<Vec<OtherLog>> {
        let read = |slug: &Slug| Ok(self.record::<FeedbackLog>(slug)?.unwrap_or_default().verdicts);
        Ok(logs_of(self.folder_names()?, except, read))
    }

    /// A project's record, read with no lock.
    pub(crate) fn record<R: Record>(&self, slug: &Slug) -> Result<Option<R>> {
        let content = self.projects.load(format!("{slug}/{}", R::SECTION.path()))?;
        content.map(|content| self.parsed.get(&content).map(Arc::unwrap_or_clone)).transpose()
    }
}

/// Reads the verdicts of each of these projects but `except`. Past a limit, reasons are shortened.
pub(super) fn logs_of(
    names: impl IntoIterator<Item = String>,
    except: Option<&Slug>,
    read: impl Fn(&Slug) -> Result<Vec<Verdict>>,
) -> Vec<OtherLog> {
    let slugs = names.into_iter().filter_map(|name| Slug::parse("slug", &name).ok());
    let others = slugs.filter(|slug| Some(slug) != except);
    let (mut logs, mut bytes, mut shortened) = (Vec::<OtherLog>::new(), 0, 0);
    for slug in others {
        let log = read(&slug);
        bytes += log.iter().flatten().map(text_bytes).sum::<usize>() as u64;
        logs.push((slug, log));
        if bytes > limits::STUDIO_REASON_BYTES {
            logs[shortened..]
                .iter_mut()
                .flat_map(|(_, log)| log)
                .flatten()
                .for_each(records::shorten);
            shortened = logs.len();
        }
    }
    logs
}

fn text_bytes(verdict: &Verdict) -> usize {
    verdict.item.reason.len() + verdict.reviewer.source_ref.as_ref().map_or(0, String::len)
}

pub(super) fn busy(slug: &Slug) -> Refusal {
    Refusal::new(
        Code::Busy,
        format!("The project `{slug}` is locked by another call or process."),
        "Repeat the call in a moment. If it lasts, ask the owner to look for a stopped hermes-studio.",
    )
}
