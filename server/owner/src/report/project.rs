//! One project's part of the page.

use std::time::Duration;

use hermes_studio_core::Studio;
use hermes_studio_core::clock;
use hermes_studio_core::dates;
use hermes_studio_core::ops::ProjectState;
use hermes_studio_policy::{Code, Result, Section, Slug};

use super::activity::Activity;
use super::board::Card;
use super::damage::Damage;
use super::documents::{self, Document};
use super::files::{self, File};
use super::html::Page;
use super::packages::{self, Package};
use super::pictures::Pictures;
use super::review::{self, Verdicts};
use super::{blockers, spending, tasks};

/// How many times to retry a project that has been locked since the first pass, 10 ms apart.
const RETRIES: usize = 50;

/// What is read of the whole studio before any project is written.
pub(super) struct Context<'a> {
    pub(super) studio: &'a Studio,
    pub(super) verdicts: Verdicts,
    pub(super) activity: Activity,
}

/// All that is shown of a project, read under one lock.
struct Contents {
    state: ProjectState,
    card: Card,
    documents: Vec<Document>,
    deliverables: Vec<File>,
    references: Vec<File>,
    packages: Vec<Package>,
}

pub(super) fn project(
    page: &mut Page<'_>,
    context: &Context<'_>,
    card: &Card,
    pictures: &mut Pictures<'_>,
) {
    put!(page, r#"<article id="p-{}">"#, card.slug);
    match read(context, &card.slug) {
        Ok(contents) => write(page, context, &contents, pictures),
        Err(refusal) => {
            put!(page, r#"<header><h2>{}</h2></header><p class="callout bad">"#, card.title);
            page.refusal(&refusal);
            put!(page, "</p>");
        }
    }
    put!(page, "</article>\n");
}

fn read(Context { studio, verdicts, .. }: &Context<'_>, slug: &Slug) -> Result<Contents> {
    let mut retries = 0..RETRIES;
    let project = loop {
        match studio.read_unchecked(slug) {
            Err(refusal) if refusal.code == Code::Busy && retries.next().is_some() => {
                std::thread::sleep(Duration::from_millis(10));
            }
            outcome => break outcome?,
        }
    };
    // The documents are read first, so that a damaged one is shown as such and not as missing.
    let (documents, damage) = (documents::read(&project)?, Damage::set_aside(&project));
    let state = ProjectState::inspected(studio, &project, &verdicts.studio)?;
    let deliverables = files::read_deliverables(&state, &verdicts.studio);
    Ok(Contents {
        card: Card::new(&state, &deliverables, damage),
        references: files::read_references(&project)?,
        packages: packages::read(&project, &state)?,
        state,
        documents,
        deliverables,
    })
}

fn write(
    page: &mut Page<'_>,
    context: &Context<'_>,
    contents: &Contents,
    pictures: &mut Pictures<'_>,
) {
    let Contents { state, card, .. } = contents;
    header(page, state, card);
    blockers::blockers(page, state, &card.damage);
    files::deliverables(page, state, &contents.deliverables, pictures);
    documents::documents(page, &contents.documents);
    tasks::tasks(page, &state.tasks);
    // A panel is left out if a damaged file would make it say something untrue.
    put!(page, r#"<div class="pair">"#);
    if !card.damage.hides_qa() {
        review::qa(page, state);
    }
    if !card.damage.is_in(&[Section::Budget, Section::Costs]) {
        spending::spending(page, state);
    }
    put!(page, "</div>");
    context.verdicts.of_project(page, state);
    files::references(page, &state.slug, &contents.references, pictures);
    packages::packages(page, state, &contents.packages, state.check.objections.is_empty());
    context.activity.of_project(page, &state.slug);
}

fn header(page: &mut Page<'_>, state: &ProjectState, card: &Card) {
    let (words, manifest) = (page.words, &state.manifest);
    let has_manifest = !card.damage.is_in(&[Section::Project]);
    put!(page, "<header><div><h2>{}</h2><p>", manifest.title);
    if has_manifest {
        page.stage_chip(manifest.stage);
    }
    card.chips(page);
    put!(page, r#"</p><p class="note"><code>{}</code>"#, state.slug);
    let (created, changed) =
        (words.date(&manifest.created), words.date(&clock::show(state.updated_ns)));
    if has_manifest {
        put!(page, " · {}", fill!(words, "project.dates", created = created, changed = changed));
    }
    if let Some(day) = dates::due(manifest) {
        put!(page, " · {}", fill!(words, "project.due", day = words.date(&day.to_string())));
    }
    put!(
        page,
        r##"</p></div><a href="#top">↑ {}</a></header>"##,
        words.get("project.back_to_board")
    );
}
