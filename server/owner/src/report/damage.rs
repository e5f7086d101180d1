//! The files of a project that cannot be read. They are set aside, so that the rest still shows.

use hermes_studio_core::Project;
use hermes_studio_policy::model::blocker::Blocker;
use hermes_studio_policy::{Refusal, Section, Slug};

use super::html::Page;

pub(super) struct Damage(Vec<(Section, Refusal)>);

impl Damage {
    /// After this, the project reads as if the damaged files were missing.
    pub(super) fn set_aside(project: &Project<'_>) -> Self {
        Self(project.set_aside_damage(false))
    }

    pub(super) fn is_any(&self) -> bool {
        !self.0.is_empty()
    }

    pub(super) fn is_in(&self, sections: &[Section]) -> bool {
        self.0.iter().any(|(section, _)| sections.contains(section))
    }

    /// Whether it cannot be told if the QA and the approval still hold.
    pub(super) fn hides_qa(&self) -> bool {
        self.is_in(&[Section::Project, Section::FeedbackLog, Section::QaMetadata])
    }

    /// Whether a blocker may be there only because a file was set aside.
    pub(super) fn explains(&self, blocker: &Blocker) -> bool {
        match blocker {
            Blocker::BriefMissing => self.is_in(&[Section::Brief]),
            Blocker::VideoNoticeMissing { document } => self.is_in(&[*document]),
            Blocker::QaMissing | Blocker::QaStale => self.hides_qa(),
            Blocker::ApprovalMissing => self.is_in(&[Section::Project, Section::Approval]),
            _ => false,
        }
    }

    /// Writes a list item for each file.
    pub(super) fn items(&self, page: &mut Page<'_>, slug: &Slug) {
        for (section, refusal) in &self.0 {
            put!(page, "<li><code>projects/{}/{}</code> ", slug, section.path());
            if section.is_document() {
                page.text_refusal(refusal);
            } else {
                page.refusal(refusal);
                put!(page, "<code>hermes-studio restore {} --dry-run</code>", slug);
            }
            put!(page, "</li>");
        }
    }
}
