//! The top of the page: the totals, the problems, and the projects by stage.

use hermes_studio_policy::inventory::FileInfo;
use hermes_studio_policy::stage::Stage;
use hermes_studio_policy::verdicts::Provenance;
use hermes_studio_policy::{Keyword, Slug, qa};

use super::html::Page;
use super::pictures::{self, Pictures};
use crate::clock;
use crate::ops::ProjectState;
use crate::store::SkippedProject;

/// A project's summary on the board. It is all that stays in memory while the page is written.
pub(super) struct Card {
    pub(super) slug: Slug,
    pub(super) title: String,
    pub(super) stage: Stage,
    pub(super) updated_ns: i128,
    cover: Option<FileInfo>,
    qa: qa::Status,
    is_self_reviewed: bool,
    is_over_cap: bool,
    is_packaged: bool,
    tasks: usize,
    open_tasks: usize,
    is_deliverable: bool,
}

impl Card {
    pub(super) fn new(state: &ProjectState) -> Self {
        let mut files = state.check.deliverables.iter();
        let reviewer = state.review.as_ref().map(|review| review.reviewer.provenance);
        Self {
            slug: state.slug.clone(),
            title: state.manifest.title.clone(),
            stage: state.manifest.stage,
            updated_ns: state.updated_ns,
            cover: files.find(|file| pictures::has_picture_name(file)).cloned(),
            qa: state.check.qa,
            is_self_reviewed: reviewer.is_some_and(|by| by != Provenance::User),
            is_over_cap: state.totals.over_cap,
            is_packaged: state.is_packaged(),
            tasks: state.tasks.len(),
            open_tasks: state.open_tasks().count(),
            is_deliverable: state.is_deliverable(),
        }
    }

    /// Writes the project's status. A QA that is a self-review always says so.
    pub(super) fn chips(&self, page: &mut Page<'_>) {
        if self.qa != qa::Status::None {
            page.keyword_chip("qa_status", self.qa);
        }
        page.chip_if(self.is_self_reviewed, "warn", "authority.agent");
        page.chip_if(self.stage == Stage::Ready && !self.is_deliverable, "bad", "project.blocked");
        page.chip_if(self.is_over_cap, "bad", "project.over_cap");
        page.chip_if(self.is_packaged, "good", "project.packaged");
    }
}

pub(super) fn header(page: &mut Page<'_>, cards: &[Card], problems: usize) {
    let (words, now) = (page.words, clock::now());
    put!(page, r#"<header id="top"><div><h1>{}</h1>"#, words.get("page.title"));
    page.note(format_args!("{}, {} UTC", words.date(&now), now.get(11..16).unwrap_or_default()));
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

pub(super) fn problems(page: &mut Page<'_>, problems: &[SkippedProject]) {
    if problems.is_empty() {
        return;
    }
    let count = page.words.count("count.projects", problems.len());
    let title = fill!(page.words, "board.unreadable", projects = count);
    put!(page, r#"<section class="callout bad" id="problems"><h3>{}</h3><ul>"#, title);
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
    let cover = card.cover.as_ref().filter(|_| card.stage != Stage::Archived);
    if let Some(cover) = cover.and_then(|file| pictures.cover(&card.slug, file)) {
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
