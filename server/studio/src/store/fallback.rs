//! What stands in for a record that is damaged or gone: its last readable version in history.

use hermes_studio_policy::gates::facts::OtherLog;
use hermes_studio_policy::model::records::Record;

use super::content::if_usable;
use super::history::History;
use super::prelude::*;
use super::project::Project;
use super::shared::logs_of;
use crate::tasks::TaskList;

/// The newest version that parses, and its record. It is an error if there are only others.
pub(super) fn last_readable<R: Record>(
    history: &History<'_>,
    slug: &Slug,
) -> Result<Option<(Content, R)>> {
    for version in &history.versions {
        if let Some(content) = if_usable(history.intact(version))?
            && let Ok(record) = content.record()
        {
            return Ok(Some((content, record)));
        }
    }
    if history.versions.is_empty() { Ok(None) } else { Err(lost(slug, R::SECTION)) }
}

fn lost(slug: &Slug, section: Section) -> Refusal {
    Refusal::new(
        Code::Corrupt,
        format!(
            "projects/{slug}/{} is damaged or gone, and history has no readable version. It may \
             hold an objection of the owner's.",
            section.path()
        ),
        format!(
            "Ask the owner to mend it, or to give it up by deleting both it and \
             .hermes/versions/{slug}/{section}."
        ),
    )
}

impl Shared {
    /// The verdicts that bind the gates: those of every project but `except`, even a deleted one.
    pub(crate) fn binding_logs(&self, except: Option<&Slug>) -> Result<Vec<OtherLog>> {
        // A link or the like in a project's place has no verdicts to lose.
        let is_folder = |slug: &Slug| {
            self.projects.dir.stat(slug.as_str().as_ref()).is_ok_and(|it| it.kind == Kind::Dir)
        };
        let mut names = BTreeSet::from_iter(self.state.names("versions")?);
        names.extend(self.folder_names()?);
        Ok(logs_of(names, except, |slug| {
            let log = self.record::<FeedbackLog>(slug);
            if let Ok(Some(log)) = log {
                return Ok(log.verdicts);
            }
            let (subject, part) =
                (Subject::Project(slug.clone()), Part::Section(FeedbackLog::SECTION));
            let history = History::open(&self.state, &subject, part, &[])?;
            match last_readable::<FeedbackLog>(&history, slug)? {
                Some((_, kept)) => Ok(kept.verdicts),
                None if log.is_err() && is_folder(slug) => Err(lost(slug, FeedbackLog::SECTION)),
                None => Ok(Vec::new()),
            }
        }))
    }
}

impl Project<'_> {
    /// Says which files cannot be read, and makes every later read see each as history last has
    /// it, if it is a record, or else as missing. It is for showing the rest of a damaged project,
    /// and never for deciding anything.
    pub fn set_aside_damage(&self) -> Vec<(Section, Refusal)> {
        let text = |section| {
            let cause = self.text(section).err()?;
            self.stand_in(section, None);
            Some((section, cause))
        };
        let damage = [
            self.set_aside::<Manifest>(self.manifest().err()),
            self.set_aside::<TaskList>(None),
            self.set_aside::<Budget>(None),
            self.set_aside::<CostLog>(None),
            self.set_aside::<FeedbackLog>(self.list::<FeedbackLog>().err()),
            self.set_aside::<QaRecord>(self.record_or_last_kept::<QaRecord>().err()),
            self.set_aside::<Approval>(None),
            text(Section::Brief),
            text(Section::DeliveryReadme),
        ];
        damage.into_iter().flatten().collect()
    }

    /// The same for one record. `known` is a fault that was found in it by other means.
    pub fn set_aside<R: Record>(&self, known: Option<Refusal>) -> Option<(Section, Refusal)> {
        let cause = known.or_else(|| self.record::<R>().err())?;
        let kept = || last_readable::<R>(&self.history(R::SECTION).ok()?, &self.slug).ok()?;
        self.stand_in(R::SECTION, kept().map(|(content, _)| content));
        Some((R::SECTION, cause))
    }
}
