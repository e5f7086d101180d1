//! The totals, and the projects by stage.

use hermes_studio_core::ops::ProjectState;
use hermes_studio_core::{clock, dates};
use hermes_studio_policy::authority::verdicts::{Decision, Provenance};
use hermes_studio_policy::authority::{Rank, approval};
use hermes_studio_policy::egress::qa;
use hermes_studio_policy::model::blocker::Blocker;
use hermes_studio_policy::model::stage::Stage;
use hermes_studio_policy::{Client, Keyword, Section, Slug};
use jiff::civil::Date;

use super::damage::Damage;
use super::files::File;
use super::html::Page;
use super::pictures::{Pictures, Source};

/// How many of a project's pictures are tried for its cover.
const COVERS: usize = 3;

/// A project's status, which every part of the page takes from here, so that none says "ready"
/// while another says "no". It is all that stays in memory while the page is written.
pub(super) struct Card {
    pub(super) slug: Slug,
    pub(super) title: String,
    pub(super) client: Option<Client>,
    /// Work that is marked ready is shown in review once its QA no longer holds.
    pub(super) stage: Stage,
    pub(super) published: Option<Date>,
    pub(super) url: Option<String>,
    pub(super) updated_ns: i128,
    /// The pictures that could be its cover, the best first.
    covers: Vec<Source>,
    pub(super) damage: Damage,
    pub(super) qa: qa::Status,
    /// Whose objection blocks the work.
    pub(super) objector: Option<Provenance>,
    pub(super) is_approved: bool,
    pub(super) is_packaged: bool,
    is_self_reviewed: bool,
    is_over_cap: bool,
    is_blocked: bool,
    tasks: usize,
    open_tasks: usize,
}

impl Card {
    pub(super) fn new(state: &ProjectState, deliverables: &[File], damage: Damage) -> Self {
        let (manifest, check) = (&state.manifest, &state.check);
        let pictures = |wanted| {
            deliverables.iter().filter(move |it| it.is_picture() && it.decision() == wanted)
        };
        // While the verdicts cannot be read, any picture may be a rejected one.
        let covers = if damage.is_in(&[Section::FeedbackLog]) { 0 } else { COVERS };
        let covers = pictures(Some(Decision::Keep)).chain(pictures(None)).take(covers);
        let is_clients =
            |it: &Blocker| matches!(it, Blocker::OwnerObjection(it) if it.rank == Rank::Client);
        let objector = (!check.objections.is_empty()).then(|| {
            if check.objections.iter().all(is_clients) {
                Provenance::Client
            } else {
                Provenance::User
            }
        });
        let qa = match check.qa {
            _ if damage.hides_qa() => qa::Status::None,
            qa::Status::Current if objector.is_some() => qa::Status::Stale,
            status => status,
        };
        let is_doubted = objector.is_some() || matches!(qa, qa::Status::Stale | qa::Status::Failed);
        let is_ready = manifest.stage == Stage::Ready;
        Self {
            slug: state.slug.clone(),
            title: manifest.title.clone(),
            client: manifest.client(),
            stage: if is_ready && is_doubted { Stage::Review } else { manifest.stage },
            published: dates::published(manifest),
            url: manifest.text("url"),
            updated_ns: state.updated_ns,
            covers: covers.map(|file| file.source.clone()).collect(),
            qa,
            objector,
            is_approved: check.approval == approval::Status::Current && !is_doubted,
            is_packaged: state.is_packaged() && !is_doubted,
            is_self_reviewed: state.review.as_ref().is_some_and(|it| !it.authority().is_owners()),
            is_over_cap: state.totals.over_cap && !damage.is_in(&[Section::Budget]),
            is_blocked: is_ready && (!state.is_deliverable() || damage.is_any()),
            tasks: state.tasks.len(),
            open_tasks: state.open_tasks().count(),
            damage,
        }
    }

    /// Whether nothing is left to deliver.
    pub(super) fn is_done(&self) -> bool {
        self.stage == Stage::Archived || self.published.is_some() && self.objector.is_none()
    }

    /// Writes the project's status. A QA that is a self-review always says so.
    pub(super) fn chips(&self, page: &mut Page<'_>) {
        self.client.iter().for_each(|client| page.chip("by-client", &client.0));
        page.chip_if(self.damage.is_any(), "bad", "project.damaged");
        page.chip_if(self.objector == Some(Provenance::User), "bad", "project.objected");
        page.chip_if(self.objector == Some(Provenance::Client), "bad", "project.client_objected");
        if self.qa != qa::Status::None {
            page.keyword_chip("qa_status", self.qa);
        }
        page.chip_if(self.is_self_reviewed, "by-agent", "authority.agent");
        page.chip_if(self.is_approved, "good", "project.approved");
        page.chip_if(self.is_blocked && !self.is_done(), "bad", "project.blocked");
        page.chip_if(self.is_over_cap, "bad", "project.over_cap");
        page.chip_if(self.is_packaged, "good", "project.packaged");
    }
}

pub(super) fn header(page: &mut Page<'_>, cards: &[Card], projects: usize) {
    let words = page.words;
    put!(page, r#"<header id="top"><div><h1>{}</h1>"#, words.get("page.title"));
    page.note(words.time(&clock::now()));
    put!(page, r#"</div><ul class="figures">"#);
    let active = || cards.iter().filter(|card| !card.is_done());
    let totals = [
        ("count.projects", projects),
        ("count.ready", active().filter(|it| it.stage == Stage::Ready && !it.is_blocked).count()),
        ("count.open_tasks", active().map(|card| card.open_tasks).sum()),
    ];
    for (key, count) in totals.into_iter().filter(|_| !cards.is_empty()) {
        put!(page, "<li><b>{}</b> {}</li>", words.number(count), words.plural(key, count));
    }
    put!(page, "</ul></header>");
}

pub(super) fn board(page: &mut Page<'_>, cards: &[Card], pictures: &mut Pictures<'_>) {
    put!(page, r#"<nav class="board" aria-label="{}">"#, page.words.get("board.title"));
    for &stage in Stage::ALL {
        // What is published has left the board, for the chart of posts.
        let is_here = |it: &&Card| it.stage == stage && (stage == Stage::Archived || !it.is_done());
        let lane = Vec::from_iter(cards.iter().filter(is_here));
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
