//! The log of commits: plain files in `.hermes/versions/<slug>/log/`, one for each.
//!
//! Only the owner's `erase` changes an entry, by one rename, so reading needs no lock.

use hermes_studio_policy::model::records::Format;
use serde::Deserializer;

use super::content::if_usable;
use super::history::{self, History, Origin, StagedVersion};
use super::intent::{Intent, LoggedChange};
use super::prelude::*;
use super::preview::Preview;

/// The operation of the entry for what a commit found changed by hand.
pub(super) const HAND_EDIT: &str = "hand_edit";
/// The operation of the entry for all that was there when the log began.
pub(crate) const BASELINE: &str = "baseline";
/// The operation of a commit that is known only by the texts that it left in history.
const UNKNOWN: &str = "unknown";

/// Files that are not sections, by their paths in the project.
pub(crate) type Files = BTreeMap<String, Digest>;

type State = Vec<(Part, (Digest, u64))>;

/// One commit.
#[derive(Default, Serialize, Deserialize)]
pub struct LogEntry {
    /// `None` for a change to the memory.
    #[serde(skip_deserializing)]
    pub slug: Option<Slug>,
    pub sequence: u64,
    pub time: String,
    pub operation: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub authority: Option<Authority>,
    pub changes: Vec<LoggedChange>,
    /// The deliverables that had been deleted by hand since the last package.
    #[serde(default, skip_serializing)]
    pub(crate) missing: Files,
    /// Each part that exists after the commit, with its hash and the number of its version.
    #[serde(rename = "newest", skip_serializing, deserialize_with = "hashes_in_names")]
    state: State,
    #[serde(rename = "format", skip_serializing)]
    _format: Format,
}

/// A subject's commits, oldest first.
pub(crate) struct Log<'a> {
    pub(crate) entries: Vec<LogEntry>,
    /// The paths of the entries that cannot be read.
    pub(crate) damaged: Vec<String>,
    pub(super) state: &'a Place,
    pub(super) subject: Subject,
    pub(super) staged: Vec<StagedVersion>,
}

/// The folder of a subject's log, from `.hermes/`.
pub(super) fn folder(subject: &Subject) -> String {
    format!("versions/{}/log", subject.name())
}

/// The last entry that can be read, and the highest sequence number in the log.
pub(super) fn last(state: &Place, subject: &Subject) -> Result<(Option<Intent>, u64)> {
    let mut highest = 0;
    for (_, group) in numbered(state, &folder(subject))?.into_iter().rev() {
        for (sequence, rel) in numbered(state, &group)?.into_iter().rev() {
            highest = highest.max(sequence);
            if let Some(entry) = Intent::read(state, rel)? {
                return Ok((Some(entry), highest));
            }
        }
    }
    Ok((None, highest))
}

/// The entries of a subject's finished commits.
pub(super) fn entries(state: &Place, subject: &Subject) -> Result<Vec<LogEntry>> {
    Ok(Log::read(state, subject, Preview::default())?.entries)
}

/// The files that exist after the last of these entries, as far as the log knows.
pub(crate) fn files_after(entries: &[LogEntry]) -> Files {
    let (mut files, start) =
        (Files::new(), entries.iter().rposition(|it| it.operation == BASELINE));
    for change in entries[start.unwrap_or(0)..].iter().flat_map(|entry| &entry.changes) {
        match (&change.file, change.after) {
            (Some(path), Some(sha256)) => files.insert(path.clone(), sha256),
            (Some(path), None) => files.remove(path),
            (None, _) => None,
        };
    }
    files
}

/// The hash of a part after the last of these entries.
///
/// That entry knows nothing of a clone whose work was merged in, so a later change in any entry
/// counts too. The changes alone would not do, since the owner may have deleted entries.
pub(crate) fn hash_after(entries: &[LogEntry], part: Part) -> Option<Digest> {
    let known = entries.last()?.state.iter().find(|(other, _)| *other == part).map(|(_, it)| *it);
    let later =
        entries.iter().rev().take_while(|entry| known.is_none_or(|it| entry.sequence > it.1));
    let mut changes = later.take_while(|entry| entry.is_whole()).flat_map(|entry| &entry.changes);
    changes.find(|it| it.section == Some(part)).map_or(known.map(|it| it.0), |change| change.after)
}

impl<'a> Log<'a> {
    /// Reads a log, with what an `unfinished` commit will add to it.
    pub(super) fn read(state: &'a Place, subject: &Subject, unfinished: Preview) -> Result<Self> {
        let Preview { entries: pending, versions: staged, .. } = unfinished;
        let (entries, damaged) = Default::default();
        let mut log = Self { entries, damaged, state, subject: subject.clone(), staged };
        // The commit may be finished while the log is being read.
        let pending_paths: Vec<_> = pending.iter().map(Intent::log_path).collect();
        for (_, group) in numbered(state, &folder(subject))? {
            for (_, rel) in numbered(state, &group)? {
                if !pending_paths.iter().any(|path| rel.ends_with(path)) {
                    match if_usable(state.read(&rel))?
                        .and_then(|it| serde_json::from_slice(&it).ok())
                    {
                        Some(entry) => log.entries.push(entry),
                        None => log.damaged.push(state.display(rel)),
                    }
                }
            }
        }
        let as_entry = |intent: &Intent| LogEntry::deserialize(serde_json::json!(intent)).ok();
        log.entries.extend(pending.iter().filter_map(as_entry));
        log.entries.sort_by_key(|entry| entry.sequence);
        let first = log.entries.first().map_or(u64::MAX, |entry| entry.sequence);
        if first > 1 {
            log.entries.splice(..0, log.unlogged_before(first)?);
        }
        log.entries.iter_mut().for_each(|entry| entry.slug = subject.slug().cloned());
        Ok(log)
    }

    pub(crate) fn history(&self, part: Part) -> Result<History<'a>> {
        History::open(self.state, &self.subject, part, &self.staged)
    }

    /// Entries for the commits that the first release made. It kept their texts, and no log.
    fn unlogged_before(&self, first: u64) -> Result<Vec<LogEntry>> {
        let mut versions = Vec::new();
        for part in self.subject.parts().into_iter().filter(|part| !part.is_record()) {
            let earlier = self.history(part)?.versions.into_iter().filter(|it| it.order.0 < first);
            versions.extend(earlier.map(|version| (part, version)));
        }
        versions.sort_by_key(|(_, version)| version.order);
        let (mut entries, mut state) = (Vec::new(), BTreeMap::new());
        for commit in versions.chunk_by(|a, b| a.1.order.0 == b.1.order.0) {
            let (sequence, time) = (commit[0].1.order.0, commit[0].1.saved.clone());
            let mut changes = Vec::new();
            for (part, version) in commit {
                let before = state.insert(*part, (version.sha256, sequence)).map(|(hash, _)| hash);
                if version.order.1 == Origin::Written as u8 {
                    changes.push(LoggedChange::of_part(*part, before, Some(version.sha256)));
                }
            }
            let (operation, state) = (UNKNOWN.into(), state.clone().into_iter().collect());
            entries.push(LogEntry {
                sequence,
                time,
                operation,
                changes,
                state,
                ..Default::default()
            });
        }
        Ok(entries)
    }
}

impl LogEntry {
    /// Whether it tells of every part. An entry from before the log knows only some texts.
    pub(crate) fn is_whole(&self) -> bool {
        self.operation != UNKNOWN
    }

    /// The hash of a part after this commit, as far as this commit knew.
    pub(crate) fn hash_of(&self, part: Part) -> Option<Digest> {
        self.state.iter().find(|(other, _)| *other == part).map(|(_, (sha256, _))| *sha256)
    }
}

/// The paths in a folder of `.hermes/` whose names start with a number, in its order.
pub(super) fn numbered(state: &Place, folder: &str) -> Result<Vec<(u64, String)>> {
    let names = state.names(folder)?;
    let with_number =
        |name: &String| Some((name.split('-').next()?.parse().ok()?, format!("{folder}/{name}")));
    let mut paths: Vec<_> = names.iter().filter_map(with_number).collect();
    paths.sort_unstable();
    Ok(paths)
}

fn hashes_in_names<'de, D: Deserializer<'de>>(json: D) -> Result<State, D::Error> {
    let names = BTreeMap::<Part, String>::deserialize(json)?.into_iter();
    Ok(names
        .filter_map(|(part, name)| {
            Some((part, history::hash_in(&name).zip(history::sequence_in(&name))?))
        })
        .collect())
}
