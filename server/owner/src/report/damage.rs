//! What cannot be read. It is named and set aside, so that the rest still shows.

use std::collections::{BTreeMap, BTreeSet};

use hermes_studio_core::Project;
use hermes_studio_core::file_names::natural_order;
use hermes_studio_core::ops::{LogEntries, ShownNote, SkippedProject};
use hermes_studio_core::takes::TakeLog;
use hermes_studio_policy::model::blocker::Blocker;
use hermes_studio_policy::model::inventory::PACKAGES;
use hermes_studio_policy::{Code, Refusal, Result, Section, Slug};

use super::board::Card;
use super::html::Page;

/// How many of the log's damaged files are named.
const NAMED: usize = 20;

/// A project's damaged files, by their paths from its folder.
pub(super) struct Damage(Vec<(String, Refusal)>);

impl Damage {
    /// After this, a damaged record reads as history last has it, or else as missing.
    pub(super) fn set_aside(project: &Project<'_>) -> Result<Self> {
        let gone = |section| (section, Refusal::new(Code::NotFound, "", ""));
        let mut sections = BTreeMap::from_iter(project.deleted_records()?.into_iter().map(gone));
        sections.extend(project.set_aside_damage());
        sections.extend(project.set_aside::<TakeLog>(None));
        let files = sections.into_iter().map(|(section, cause)| (section.path().into(), cause));
        Ok(Self(files.chain(project.packages()?.damaged).collect()))
    }

    pub(super) fn is_any(&self) -> bool {
        !self.0.is_empty()
    }

    pub(super) fn is_in(&self, sections: &[Section]) -> bool {
        self.0.iter().any(|(path, _)| sections.iter().any(|section| section.path() == path))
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

    pub(super) fn list(&self, page: &mut Page<'_>, slug: &Slug) {
        page.list("", &self.0, |page, (path, refusal)| {
            put!(page, "<code>projects/{}/{}</code> ", slug, path);
            if Section::at(path).is_some_and(Section::is_document) {
                page.text_refusal(refusal);
            } else {
                page.refusal(refusal);
                // `restore` replaces no package's record, but brings back a missing one.
                if path.starts_with(PACKAGES) {
                    put!(page, "{} ", page.words.get("packages.delete_first"));
                }
                put!(page, "<code>hermes-studio restore {} --dry-run</code>", slug);
            }
        });
    }
}

/// Names all that cannot be read in the studio, and the projects that are locked.
pub(super) fn problems(
    page: &mut Page<'_>,
    cards: &[Card],
    skipped: &[SkippedProject],
    notes: &Result<Vec<ShownNote>>,
    log: &Result<LogEntries>,
) {
    let entries = Vec::from_iter(log.iter().flat_map(|log| &log.damaged).take(NAMED));
    let is_sound = skipped.is_empty() && notes.is_ok() && log.is_ok() && entries.is_empty();
    if is_sound && !cards.iter().any(|card| card.damage.is_any()) {
        return;
    }
    let words = page.words;
    page.callout("bad", words.get("board.unreadable"));
    cards.iter().for_each(|card| card.damage.list(page, &card.slug));
    page.list("", skipped, |page, project| {
        put!(page, "<code>{}</code> ", project.slug);
        page.refusal(&project.cause);
    });
    page.list("", notes.as_ref().err().as_slice(), |page, refusal| {
        put!(page, "<code>.hermes/memory/memory.json</code> {} ", words.get("memory.lost"));
        page.refusal(refusal);
        put!(page, "<code>hermes-studio restore --memory --dry-run</code>");
    });
    page.list("", log.as_ref().err().as_slice(), |page, refusal| {
        put!(page, "{}: ", words.get("activity.title"));
        page.refusal(refusal);
    });
    page.list("", &entries, |page, path| {
        put!(page, "<code>{}</code> {}", path, words.get("activity.lost"));
    });
    put!(page, "</section>");
}

/// Lists the projects that have a history and no folder. Deleting one is no damage, but if
/// `all_are_gone`, the list is open.
pub(super) fn gone(page: &mut Page<'_>, slugs: BTreeSet<&Slug>, all_are_gone: bool) {
    match (slugs.is_empty(), all_are_gone) {
        (true, _) => return,
        (_, true) => put!(page, r#"<details class="callout bad" open>"#),
        _ => put!(page, r#"<details class="drawer">"#),
    }
    page.summary(page.words.get("board.gone"), slugs.len());
    page.note(page.words.get("board.how_to_restore"));
    let mut slugs = Vec::from_iter(slugs);
    slugs.sort_by_cached_key(|slug| natural_order(slug.as_str()));
    page.list("rows", &slugs, |page, slug| {
        put!(page, "<code>hermes-studio restore {}</code>", slug)
    });
    put!(page, "</details>");
}
