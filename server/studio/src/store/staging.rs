//! Puts the files of a commit into the journal, each written text with its versions for history.

use std::rc::Rc;

use hermes_studio_policy::facts::Facts;
use hermes_studio_policy::records::Format;
use hermes_studio_policy::{Code, Result, Role, Section};
use serde_json::Value;

use super::content::{Content, load};
use super::history::{self, Origin};
use super::intent::{Intent, ReplayKey, Step};
use super::journal::Journal;
use super::project::Project;
use crate::disk::At;

/// A section that a commit writes, with what it held before.
pub(super) type Written = (Section, Option<Rc<Content>>);

/// A journal that holds the files of a commit. Unless the commit counts, dropping this removes them.
pub(super) struct Staging<'a> {
    pub(super) journal: Journal<'a>,
    pub(super) intent: Intent,
    pub(super) counts: bool,
}

impl<'a> Staging<'a> {
    /// Starts the commit that follows the one whose receipt is `last`.
    pub(super) fn new(
        project: &Project<'a>,
        key: ReplayKey,
        last: Option<&Intent>,
    ) -> Result<Self> {
        let journal = Journal::make(project.shared, &project.slug, last.is_some())?;
        journal.sweep()?;
        let (sequence, newest) = match last {
            Some(receipt) => (receipt.sequence, receipt.newest.clone()),
            None => {
                let last = history::last_sequence(project.shared.folders()?.1, &project.slug);
                (last.at(format_args!(".hermes/versions/{}", project.slug))?, Default::default())
            }
        };
        let intent = Intent {
            format: Format,
            sequence: sequence.wrapping_add(1),
            key,
            revision: project.revision()?.clone(),
            result: Value::Null,
            newest,
            deciding_rename: None,
            steps: Vec::new(),
        };
        Ok(Self { journal, intent, counts: false })
    }

    /// Stages the versions of every written text and, if `with_sections`, the sections themselves.
    /// The replaced text goes first and the new one's version last, so that history is right for
    /// a reader who finds the commit half applied.
    pub(super) fn add_writes(
        &mut self,
        project: &Project<'_>,
        writes: &[Written],
        with_sections: bool,
    ) -> Result<()> {
        for (section, before) in writes {
            let (section, has_history) = (*section, section.role() != Role::Record);
            let Some(after) = project.content(section)? else {
                continue;
            };
            if let Some(before) = before
                && has_history
                && !self.is_in_history(project, section, before)?
            {
                self.add_version(section, Origin::Replaced, before)?;
            }
            if with_sections {
                let before = before.as_ref().map(|before| before.digest);
                self.add(Step::Section { section, before, after: after.digest }, &after)?;
            }
            if has_history {
                self.add_version(section, Origin::Written, &after)?;
            }
        }
        Ok(())
    }

    /// Whether `content` is already the newest version in history, and that file is intact.
    fn is_in_history(
        &self,
        project: &Project<'_>,
        section: Section,
        content: &Content,
    ) -> Result<bool> {
        let is_its_name = |name: &&String| history::hash_in(name) == Some(content.digest);
        let Some(name) = self.intent.newest.get(&section).filter(is_its_name) else {
            return Ok(false);
        };
        let rel = format!("{}/{name}", history::folder(&project.slug, section));
        match load(&**project.shared.folders()?.1, &rel, format!(".hermes/{rel}")) {
            Err(refusal) if refusal.code == Code::Io => Err(refusal),
            kept => {
                Ok(kept.is_ok_and(|kept| kept.is_some_and(|kept| kept.digest == content.digest)))
            }
        }
    }

    fn add(&mut self, step: Step, content: &Content) -> Result<()> {
        self.journal.stage(&self.intent.staged_name(self.intent.steps.len()), &content.bytes)?;
        self.intent.steps.push(step);
        Ok(())
    }

    fn add_version(&mut self, section: Section, origin: Origin, content: &Content) -> Result<()> {
        let name = history::file_name(section, self.intent.sequence, origin, content.digest);
        self.intent.newest.insert(section, name.clone());
        self.add(Step::Version { section, name }, content)
    }
}

impl Drop for Staging<'_> {
    fn drop(&mut self) {
        if !self.counts {
            // What cannot be removed now is removed by the next commit.
            let _ = self.journal.sweep();
        }
    }
}
