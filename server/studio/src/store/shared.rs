//! What all calls share: the two folders that the store works in, the settings, and a cache.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use hermes_studio_policy::authority::verdicts::Verdict;
use hermes_studio_policy::gates::facts::{OtherLog, Settings};
use hermes_studio_policy::model::records::{FeedbackLog, Record};
use hermes_studio_policy::{Code, Refusal, Result, Slug};
use hermes_studio_sandbox::{Entry, Error, Kind, Meta};

use super::content::load;
use super::overlap::Helpers;
use super::parsed::ParsedRecords;
use super::scan::HashCache;
use crate::disk::{At, Dir, found};
use crate::records;
use crate::search::Avoided;
use crate::{clock, limits};

/// Either folder can be missing only when nothing may be written.
pub(crate) struct Shared {
    /// `projects/`.
    pub(super) projects: Option<Dir>,
    /// `.hermes/`.
    pub(super) state: Option<Dir>,
    /// The hashes of the files in `projects/`.
    pub(super) hashes: HashCache,
    pub(super) parsed: ParsedRecords,
    /// The banned words, and the metadata of the memory's file under which they hold.
    pub(super) avoided: Mutex<Option<(Meta, Arc<Avoided>)>>,
    pub(crate) settings: Settings,
    pub(crate) helpers: Helpers,
    /// How many commits this process has carried out, or tried to.
    pub(super) commits: AtomicU64,
}

/// Differs after each commit of this process, and after anyone's change to the memory.
pub(crate) type Generation = (u64, Option<Meta>);

impl Shared {
    /// `projects/` and `.hermes/`, for code that may write or has found a journal.
    pub(super) fn folders(&self) -> Result<(&Dir, &Dir)> {
        self.projects.as_ref().zip(self.state.as_ref()).ok_or(Error::NotFound).at(".hermes")
    }

    /// `None` if the memory is so new that a further change might not show.
    pub(crate) fn generation(&self) -> Option<Generation> {
        let (commits, now) = (self.commits.load(Ordering::SeqCst), clock::now_ns());
        let memory = self.state.as_ref().and_then(|it| it.stat("memory/memory.json".as_ref()).ok());
        memory.is_none_or(|it| clock::is_settled(it.ctime_ns, now)).then_some((commits, memory))
    }

    /// Counts a commit that has ended, in whatever way.
    pub(super) fn counted<T>(&self, outcome: T) -> T {
        self.commits.fetch_add(1, Ordering::SeqCst);
        outcome
    }

    /// Whether anything in `projects/` has this name.
    pub(crate) fn is_taken(&self, slug: &Slug) -> Result<bool> {
        let meta = found(self.folders()?.0.stat(slug.as_str().as_ref()));
        Ok(meta.at(format_args!("projects/{slug}"))?.is_some())
    }

    /// Whether history knows a project of this name, even a deleted one.
    pub(crate) fn has_history(&self, slug: &Slug) -> Result<bool> {
        let rel = format!("versions/{slug}");
        Ok(!super::history::names_in(self.folders()?.1, &rel)
            .at(format_args!(".hermes/{rel}"))?
            .is_empty())
    }

    /// The names in `projects/` that are not plain files, in order.
    pub(crate) fn folder_names(&self) -> Result<Vec<String>> {
        let Some(projects) = &self.projects else {
            return Ok(Vec::new());
        };
        let is_file = |entry: &Entry| {
            entry.kind.or_else(|| Some(projects.stat(entry.name.as_ref()).ok()?.kind))
                == Some(Kind::File)
        };
        let entries = projects.reopen().and_then(|dir| dir.list()).at("projects")?.into_iter();
        let folders = entries.filter(|entry| !is_file(entry));
        let mut names: Vec<String> =
            folders.map(|entry| entry.name.to_string_lossy().into()).collect();
        names.sort();
        Ok(names)
    }

    /// The verdicts of every project but `except`. No lock is taken: a project's verdicts are one
    /// file, which is only ever replaced whole.
    pub(crate) fn logs(&self, except: Option<&Slug>) -> Result<Vec<OtherLog>> {
        let read = |slug: &Slug| Ok(self.feedback_log(slug)?.unwrap_or_default().verdicts);
        Ok(self.logs_of(self.folder_names()?, except, read))
    }

    pub(super) fn logs_of(
        &self,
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

    /// Whether `projects/` has a real folder of this name, and not a link or the like.
    pub(super) fn is_folder(&self, slug: &Slug) -> bool {
        let meta = self.projects.as_ref().and_then(|dir| dir.stat(slug.as_str().as_ref()).ok());
        meta.is_some_and(|meta| meta.kind == Kind::Dir)
    }

    pub(super) fn feedback_log(&self, slug: &Slug) -> Result<Option<FeedbackLog>> {
        self.record(slug)
    }

    /// A project's record, read with no lock.
    pub(crate) fn record<R: Record>(&self, slug: &Slug) -> Result<Option<R>> {
        let rel = format!("{slug}/{}", R::SECTION.path());
        let read = |projects: &Dir| load(&**projects, &rel, format!("projects/{rel}"));
        let content = self.projects.as_ref().map(read).transpose()?.flatten();
        content.map(|content| self.parsed.get(&content).map(Arc::unwrap_or_clone)).transpose()
    }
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
