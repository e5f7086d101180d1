//! One project's part of the page.

use hermes_studio_core::ops::{self, LogEntry, ProjectState};
use hermes_studio_core::{Studio, clock, dates};
use hermes_studio_policy::authority::objections::StudioVerdicts;
use hermes_studio_policy::model::inventory::{DELIVERABLES, REFERENCES, TAKES, WITHHELD};
use hermes_studio_policy::{Result, Section};

use super::board::Card;
use super::damage::Damage;
use super::documents::{self, Document};
use super::files::{self, File, MAX_LISTED};
use super::html::Page;
use super::packages::{self, Package};
use super::pictures::{Pictures, Size};
use super::takes::{self, Take};
use super::{activity, blockers, markdown, review, spending, tasks};

/// What is not delivered gets this many small previews in a list, and leaves the rest to the work.
const ASIDE: (Size, usize) = (Size::Small, 24);

/// All that is shown of a project, read under one lock.
pub(super) struct Contents {
    state: ProjectState,
    card: Card,
    documents: Vec<Document>,
    deliverables: Vec<File>,
    withheld: Vec<File>,
    references: Vec<File>,
    takes: Vec<Take>,
    /// The files in `takes/` that no record describes.
    other_takes: Vec<File>,
    packages: Vec<Package>,
}

/// `is_locked` says that another process has kept the project locked, so waiting is no use.
pub(super) fn read(
    studio: &Studio,
    verdicts: &StudioVerdicts,
    card: &Card,
    is_locked: bool,
) -> Result<Contents> {
    let project = match is_locked {
        true => studio.peek(&card.slug)?,
        false => ops::wait_for_lock(|| studio.read_unchecked(&card.slug))?,
    };
    // The documents are read first, so that a damaged one is shown as such and not as missing.
    let (documents, damage) = (documents::read(&project)?, Damage::set_aside(&project)?);
    let state = ProjectState::inspected(studio, &project, verdicts)?;
    let files = |folder| files::read(&project, &state, verdicts, folder);
    let (deliverables, mut other_takes) = (files(DELIVERABLES)?, files(TAKES)?);
    Ok(Contents {
        card: Card::new(&state, &deliverables, damage),
        withheld: files(WITHHELD)?,
        references: files(REFERENCES)?,
        takes: takes::read(&project, &mut other_takes),
        packages: packages::read(&project, &state)?,
        state,
        documents,
        deliverables,
        other_takes,
    })
}

/// With no `contents`, the page has no room for them, and has only what the board knows.
pub(super) fn project(
    page: &mut Page<'_>,
    card: &Card,
    contents: Option<Result<Contents>>,
    log: &[LogEntry],
    pictures: &mut Pictures<'_>,
) {
    put!(page, r#"<article id="p-{}">"#, card.slug);
    match contents {
        Some(Ok(contents)) => {
            write(page, &contents, pictures);
            let entries = log.iter().filter(|it| it.slug.as_ref() == Some(&card.slug));
            activity::activity(page, entries, None);
        }
        Some(Err(refusal)) => {
            header(page, card, None);
            put!(page, r#"<p class="callout bad">"#);
            page.refusal(&refusal);
            put!(page, "</p>");
        }
        None => {
            header(page, card, None);
            put!(page, r#"<p class="note">{} "#, page.words.get("project.no_room"));
            put!(page, "<code>hermes-studio status {}</code></p>", card.slug);
        }
    }
    put!(page, "</article>\n");
}

fn write(page: &mut Page<'_>, contents: &Contents, pictures: &mut Pictures<'_>) {
    let Contents { state, card, deliverables, withheld, references, other_takes, .. } = contents;
    let slug = &state.slug;
    header(page, card, Some(state));
    blockers::blockers(page, state, card);
    files::gallery(
        page,
        "files.title",
        (slug, deliverables),
        (Size::Preview, MAX_LISTED),
        pictures,
    );
    takes::takes(page, slug, &contents.takes, pictures);
    files::gallery(page, "takes.others", (slug, other_takes), ASIDE, pictures);
    files::gallery(page, "files.withdrawn", (slug, withheld), ASIDE, pictures);
    documents::documents(page, &contents.documents);
    tasks::tasks(page, &state.tasks);
    put!(page, r#"<div class="pair">"#);
    review::qa(page, state, card);
    spending::spending(page, state, &card.damage);
    put!(page, "</div>");
    review::verdicts(page, state, card, withheld);
    files::gallery(page, "files.references", (slug, references), ASIDE, pictures);
    put!(page, r#"<div class="pair">"#);
    packages::cleaning(page, state);
    packages::packages(page, state, &contents.packages, card.is_packaged);
    put!(page, "</div>");
}

fn header(page: &mut Page<'_>, card: &Card, state: Option<&ProjectState>) {
    let words = page.words;
    put!(page, "<header><h2>{}</h2>", card.title);
    put!(page, r##"<a href="#top">↑ {}</a><p>"##, words.get("project.back_to_board"));
    match card.published {
        Some(day) => {
            page.chip("info", fill!(words, "project.published", day = words.date(&day.to_string())))
        }
        None if card.damage.is_in(&[Section::Project]) => {}
        None => page.stage_chip(card.stage),
    }
    card.chips(page);
    put!(page, r#"</p><p class="note"><code>{}</code>"#, card.slug);
    if let Some(manifest) = state.map(|it| &it.manifest).filter(|it| !it.created.is_empty()) {
        let (created, changed) =
            (words.date(&manifest.created), words.date(&clock::show(card.updated_ns)));
        put!(page, " · {}", fill!(words, "project.dates", created = created, changed = changed));
        if let Some(day) = dates::due(manifest) {
            put!(page, " · {}", fill!(words, "project.due", day = words.date(&day.to_string())));
        }
    }
    markdown::address(page, card.url.as_deref().unwrap_or_default());
    put!(page, "</p></header>");
}
