//! The top of the page: the totals, the problems, and the projects by stage.

use hermes_studio_core::clock;
use hermes_studio_core::ops::ProjectState;
use hermes_studio_core::ops::SkippedProject;
use hermes_studio_policy::authority::approval;
use hermes_studio_policy::authority::verdicts::{Decision, Provenance};
use hermes_studio_policy::egress::qa;
use hermes_studio_policy::model::stage::Stage;
use hermes_studio_policy::{Keyword, Section, Slug};

use super::damage::Damage;
use super::files::File;
use super::html::Page;
use super::pictures::{Pictures, Source};

/// How many of a project's pictures are tried for its cover.
const COVERS: usize = 3;

/// A project's summary on the board. It is all that stays in memory while the page is written.
pub(super) struct Card {
    pub(super) slug: Slug,
    pub(super) title: String,
    pub(super) stage: Stage,
    pub(super) updated_ns: i128,
    /// The pictures that could be its cover, the best first.
    covers: Vec<Source>,
    pub(super) damage: Damage,
    qa: qa::Status,
    is_self_reviewed: bool,
    is_approved: bool,
    is_objected: bool,
    is_over_cap: bool,
    is_packaged: bool,
    tasks: usize,
    open_tasks: usize,
    is_deliverable: bool,
}

impl Card {
    pub(super) fn new(state: &ProjectState, deliverables: &[File], damage: Damage) -> Self {
        let decision = |file: &File| file.verdict.as_ref().map(|mark| mark.decision);
        let pictures = |wanted| {
            deliverables.iter().filter(move |it| it.is_picture() && decision(it) == wanted)
        };
        // While the verdicts cannot be read, any picture may be a rejected one.
        let covers = if damage.is_in(&[Section::FeedbackLog]) { 0 } else { COVERS };
        let covers = pictures(Some(Decision::Keep)).chain(pictures(None)).take(covers);
        let reviewer = state.review.as_ref().map(|review| review.reviewer.provenance);
        let is_deliverable = state.is_deliverable() && !damage.is_any();
        Self {
            slug: state.slug.clone(),
            title: state.manifest.title.clone(),
            stage: state.manifest.stage,
            updated_ns: state.updated_ns,
            covers: covers.map(|file| file.source.clone()).collect(),
            qa: if damage.hides_qa() { qa::Status::None } else { state.check.qa },
            is_self_reviewed: reviewer.is_some_and(|by| by != Provenance::User),
            is_approved: state.check.approval == approval::Status::Current,
            is_objected: !state.check.objections.is_empty(),
            is_over_cap: state.totals.over_cap && !damage.is_in(&[Section::Budget]),
            is_packaged: state.is_packaged() && state.check.objections.is_empty(),
            tasks: state.tasks.len(),
            open_tasks: state.open_tasks().count(),
            is_deliverable,
            damage,
        }
    }

    /// Writes the project's status. A QA that is a self-review always says so.
    pub(super) fn chips(&self, page: &mut Page<'_>) {
        page.chip_if(self.damage.is_any(), "bad", "project.damaged");
        page.chip_if(self.is_objected, "bad", "project.objected");
        if self.qa != qa::Status::None {
            page.keyword_chip("qa_status", self.qa);
        }
        page.chip_if(self.is_self_reviewed, "warn", "authority.agent");
        page.chip_if(self.is_approved && !self.is_objected, "good", "project.approved");
        page.chip_if(self.stage == Stage::Ready && !self.is_deliverable, "bad", "project.blocked");
        page.chip_if(self.is_over_cap, "bad", "project.over_cap");
        page.chip_if(self.is_packaged, "good", "project.packaged");
    }
}

pub(super) fn header(page: &mut Page<'_>, cards: &[Card], problems: usize) {
    let words = page.words;
    put!(page, r#"<header id="top"><div><h1>{}</h1>"#, words.get("page.title"));
    page.note(words.time(&clock::now()));
    put!(page, r#"</div><ul class="figures">"#);
    let active = cards.iter().filter(|card| card.stage != Stage::Archived);
    let totals = [
        ("count.projects", cards.len() + problems),
        ("count.ready", cards.iter().filter(|card| card.is_deliverable).count()),
        ("count.open_tasks", active.map(|card| card.open_tasks).sum()),
    ];
    for (key, count) in totals.into_iter().filter(|_| !cards.is_empty()) {
        put!(page, "<li><b>{}</b> {}</li>", words.number(count), words.plural(key, count));
    }
    put!(page, "</ul></header>");
}

/// Lists the damaged files, and the projects of which nothing can be shown.
pub(super) fn problems(page: &mut Page<'_>, cards: &[Card], problems: &[SkippedProject]) {
    let count = cards.iter().filter(|card| card.damage.is_any()).count() + problems.len();
    if count == 0 {
        return;
    }
    let count = page.words.count("count.projects", count);
    let title = fill!(page.words, "board.unreadable", projects = count);
    put!(page, r#"<section class="callout bad" id="problems"><h3>{}</h3><ul>"#, title);
    cards.iter().for_each(|card| card.damage.items(page, &card.slug));
    for problem in problems {
        put!(page, "<li><code>{}</code> ", problem.slug);
        page.refusal(&problem.cause);
        put!(page, "</li>");
    }
    put!(page, "</ul></section>");
}

pub(super) fn board(page: &mut Page<'_>, cards: &[Card], pictures: &mut Pictures<'_>) {
    put!(page, r#"<nav class="board" aria-label="{}">"#, page.words.get("board.title"));
    for &stage in Stage::ALL {
        let lane: Vec<_> = cards.iter().filter(|card| card.stage == stage).collect();
        let class = if lane.is_empty() { "vacant" } else { "" };
        put!(page, r#"<section class="lane {} {}">"#, stage, class);
        let name = page.words.keyword("stage", stage);
        put!(page, "<h2>{} <span>{}</span></h2><div>", name, lane.len());
        lane.into_iter().for_each(|one| card(page, one, pictures));
        put!(page, "</div></section>");
    }
    put!(page, "</nav>");
}

fn card(page: &mut Page<'_>, card: &Card, pictures: &mut Pictures<'_>) {
    put!(page, r##"<a class="card" href="#p-{}">"##, card.slug);
    let mut covers = card.covers.iter().filter(|_| card.stage != Stage::Archived);
    if let Some(cover) = covers.find_map(|file| pictures.cover(&card.slug, file)) {
        cover.show(page, "");
    }
    put!(page, "<div><b>{}</b><p>", card.title);
    card.chips(page);
    put!(page, "</p>");
    if card.tasks > 0 {
        let closed = card.tasks - card.open_tasks;
        put!(page, r#"<progress value="{}" max="{}"></progress>"#, closed, card.tasks);
        put!(page, "<small>{}: {} / {}</small>", page.words.get("tasks.title"), closed, card.tasks);
    }
    put!(page, "<small>{}</small></div></a>", page.words.date(&clock::show(card.updated_ns)));
}

/// Takes the board's place in a studio that has no projects.
pub(super) fn welcome(page: &mut Page<'_>) {
    put!(page, r#"<section class="empty">"#);
    page.element("h2", page.words.get("board.no_projects"));
    page.element("p", page.words.get("board.how_to_start"));
    page.element("blockquote", page.words.get("board.example_request"));
    put!(page, "<p>");
    for &stage in Stage::ALL.iter().filter(|stage| **stage != Stage::Archived) {
        page.stage_chip(stage);
    }
    put!(page, "</p></section>");
}
