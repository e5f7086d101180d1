//! Works out what a restore changes, from the log and the files as they are.

use std::rc::Rc;

use jiff::Timestamp;

use crate::ops::prelude::*;
use crate::store::{BASELINE, Content, History, Log, LogEntry, LoggedChange, hash_after};

/// The parts that exist now.
pub(super) type Present = BTreeMap<Part, Rc<Content>>;

#[derive(Default, Serialize)]
pub struct Restored {
    /// `None` for the memory and the library.
    pub slug: Option<Slug>,
    /// The commit whose state is brought back.
    pub sequence: u64,
    pub time: String,
    pub dry_run: bool,
    pub changed: bool,
    pub changes: Vec<LoggedChange>,
    /// The files of that commit that are gone or have other bytes, and that cannot be brought back.
    pub missing: Vec<MissingFile>,
    /// What is still damaged afterwards, in sentences.
    pub damaged: Vec<String>,
    /// What else history could not give, in sentences.
    pub lacks: Vec<String>,
    /// What the owner might not expect afterwards, in sentences.
    pub warnings: Vec<String>,
    /// The commit to restore in order to undo this one.
    pub undo: Option<u64>,
}

#[derive(Serialize)]
pub struct MissingFile {
    pub file: String,
    pub sha256: Digest,
}

pub(super) struct Plan {
    /// Where the chosen commit is in the log.
    pub(super) position: usize,
    present: Present,
    /// The parts that change, each with its bytes, or with none if it goes.
    pub(super) new: BTreeMap<Part, Option<Content>>,
    pub(super) summary: Restored,
}

impl Plan {
    /// The plan for these `parts` of the subject. The others stay as they are.
    pub(super) fn new(
        log: &Log<'_>,
        subject: &Subject,
        at: Option<&str>,
        present: Present,
        parts: &[Part],
    ) -> Result<Self> {
        let position = choose(&log.entries, at)?;
        let LogEntry { sequence, time, .. } = &log.entries[position];
        let (slug, sequence, time) = (subject.slug().cloned(), *sequence, time.clone());
        let lacks = log.damaged.iter().map(|path| format!("{path} cannot be read.")).collect();
        let summary = Restored { slug, sequence, time, lacks, ..Restored::default() };
        let mut plan = Self { position, present, new: BTreeMap::new(), summary };
        let is_whole = log.entries[position].is_whole();
        if !is_whole {
            plan.summary.lacks.push(
                "This commit is older than the log. History has the texts that the server saved, \
                 but no records (title, stage, tasks, budget, costs, verdicts, QA) and no list of files. \
                 The records that are there stay as they are."
                    .into(),
            );
        }
        for &part in parts {
            let wanted = match hash_after(&log.entries[..=position], part) {
                None if !is_whole => plan.guess(&log.entries[position + 1..], part),
                // A document that was deleted by hand comes back, though a commit has seen it gone.
                None if at.is_none() => log.entries[position].missing.get(part.path()).copied(),
                known => known,
            };
            plan.want(log, part, wanted)?;
            if at.is_none() {
                plan.replace_if_damaged(log, part)?;
            }
        }
        Ok(plan)
    }

    /// What a part will be afterwards.
    pub(super) fn outcome(&self, part: Part) -> Option<&Content> {
        self.new.get(&part).map_or(self.present.get(&part).map(Rc::as_ref), Option::as_ref)
    }

    /// What a part is now.
    pub(super) fn present(&self, part: Part) -> Option<Rc<Content>> {
        self.present.get(&part).cloned()
    }

    /// Gives a part these bytes, or with `None` removes it.
    pub(super) fn set(&mut self, part: Part, content: Option<Content>) {
        let (before, after) = (self.hash_of(part), content.as_ref().map(|content| content.digest));
        self.summary.changes.retain(|change| change.section != Some(part));
        self.new.remove(&part);
        if before != after {
            self.summary.changes.push(LoggedChange::of_part(part, before, after));
            self.new.insert(part, content);
        }
    }

    /// A version from history. If it is not there, that is noted.
    pub(super) fn read(
        &mut self,
        history: &History<'_>,
        file: &str,
        sha256: Digest,
    ) -> Result<Option<Content>> {
        match history.read(sha256) {
            Err(refusal) if refusal.code != Code::Io => {
                self.summary
                    .lacks
                    .push(format!("History no longer has {file} with the hash {sha256}."));
                Ok(None)
            }
            content => content.map(Some),
        }
    }

    fn hash_of(&self, part: Part) -> Option<Digest> {
        self.present.get(&part).map(|content| content.digest)
    }

    /// Plans for a part to have this hash, or to go. If history lacks the version, it stays.
    fn want(&mut self, log: &Log<'_>, part: Part, wanted: Option<Digest>) -> Result<()> {
        match wanted {
            _ if wanted == self.hash_of(part) => {}
            Some(sha256) => {
                if let Some(content) = self.read(&log.history(part)?, part.path(), sha256)? {
                    self.set(part, Some(content));
                }
            }
            // A project cannot do without its manifest, nor the memory without its file.
            None if matches!(part, Part::Section(Section::Project) | Part::Memory) => {}
            None => self.set(part, None),
        }
        Ok(())
    }

    /// The hash for a part that an entry from before the log does not know. If a `later` commit
    /// made it, it goes. Otherwise it stays, or comes back as it was first seen.
    fn guess(&mut self, later: &[LogEntry], part: Part) -> Option<Digest> {
        let first = later.iter().find_map(|entry| {
            Some((entry, entry.changes.iter().find(|change| change.section == Some(part))?))
        });
        let first_seen = match first {
            Some((entry, change)) if entry.operation == BASELINE => change.after,
            Some((_, LoggedChange { before: None, .. })) => return None,
            Some((_, change)) => change.before,
            None => None,
        };
        let (present, path) = (self.hash_of(part), part.path());
        if present.is_some() && !part.is_record() {
            self.summary
                .lacks
                .push(format!("History has no {path} of that time, so it stays as it is."));
        } else if present.is_none() && first_seen.is_some() {
            self.summary
                .lacks
                .push(format!("{path} comes from a later commit: the first that has it."));
        }
        present.or(first_seen)
    }

    /// A commit keeps whatever it finds, so the last one may hold a record that was damaged by
    /// hand. Such a record goes back to the last commit at which it could be read.
    fn replace_if_damaged(&mut self, log: &Log<'_>, part: Part) -> Result<()> {
        let Some(mut tried) =
            self.outcome(part).filter(|it| !is_readable(part, it)).map(|it| it.digest)
        else {
            return Ok(());
        };
        let (history, path) = (log.history(part)?, part.path());
        for entry in log.entries.iter().rev().take_while(|entry| entry.is_whole()) {
            let content = match entry.hash_of(part) {
                Some(sha256) if std::mem::replace(&mut tried, sha256) == sha256 => continue,
                Some(sha256) => match self.read(&history, path, sha256)? {
                    Some(content) if is_readable(part, &content) => Some(content),
                    _ => continue,
                },
                None if matches!(part, Part::Section(Section::Project) | Part::Memory) => continue,
                None => None,
            };
            self.set(part, content);
            let note = format!(
                "{path} goes back to commit {}, the last at which history has it undamaged.",
                entry.sequence
            );
            self.summary.lacks.push(note);
            return Ok(());
        }
        self.summary
            .damaged
            .push(format!("{path} is damaged, and history has no version that is not."));
        Ok(())
    }
}

pub(super) fn is_readable(part: Part, content: &Content) -> bool {
    !part.is_record() || content.text().is_ok_and(|text| part.is_readable(&text))
}

/// The position of the commit that `at` names: by its number, or as the last one up to a time.
fn choose(entries: &[LogEntry], at: Option<&str>) -> Result<usize> {
    let position = match at.map(|text| (text, text.trim().parse::<u64>())) {
        None => entries.len().checked_sub(1),
        // Before the log, a commit that changed no text left no trace.
        Some((_, Ok(number))) => entries
            .iter()
            .rposition(|entry| entry.sequence <= number)
            .filter(|at| entries[*at].sequence == number || !entries[*at].is_whole()),
        Some((text, Err(_))) => {
            let (_, until) = dates::period("at", text, &crate::Zone::UTC)?;
            entries
                .iter()
                .rposition(|it| it.time.parse().is_ok_and(|time: Timestamp| time <= until))
        }
    };
    position.ok_or_else(|| {
        let message = match (entries.first().zip(entries.last()), at) {
            (Some((first, last)), Some(at)) => format!(
                "There is no commit at {at:.100}. The log goes from number {}, made {}, to number {}.",
                first.sequence, first.time, last.sequence
            ),
            _ => "History has no commit to restore.".into(),
        };
        Refusal::new(Code::NotFound, message, "`hermes-studio log` lists the commits.")
    })
}
