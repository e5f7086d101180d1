//! One project's part of the page.

use std::time::Duration;

use hermes_studio_policy::{Code, Result, Slug};

use super::board::Card;
use super::documents::{self, Document};
use super::html::Page;
use super::pictures::Pictures;
use super::review::{self, Verdicts};
use super::{blockers, files, spending, tasks};
use crate::clock;
use crate::ops::ProjectState;
use crate::studio::Studio;

/// How many times to retry a project that has been locked since the first pass, 10 ms apart.
const RETRIES: usize = 50;

pub(super) fn project(
    page: &mut Page<'_>,
    studio: &Studio,
    card: &Card,
    verdicts: &Verdicts,
    pictures: &mut Pictures<'_>,
) {
    put!(page, r#"<article id="p-{}">"#, card.slug);
    match read(studio, &card.slug, verdicts) {
        Ok((state, documents)) => {
            header(page, &state);
            blockers::blockers(page, &state);
            files::deliverables(page, &state, pictures);
            tasks::tasks(page, &state.tasks);
            put!(page, r#"<div class="pair">"#);
            review::qa(page, &state);
            spending::spending(page, &state);
            put!(page, "</div>");
            verdicts.of_project(page, &state);
            documents::documents(page, &documents);
            files::exports(page, &state);
        }
        Err(refusal) => {
            put!(page, r#"<header><h2>{}</h2></header><p class="callout bad">"#, card.title);
            page.refusal(&refusal);
            put!(page, "</p>");
        }
    }
    put!(page, "</article>\n");
}

fn read(
    studio: &Studio,
    slug: &Slug,
    verdicts: &Verdicts,
) -> Result<(ProjectState, Vec<Document>)> {
    let mut retries = 0..RETRIES;
    let project = loop {
        match studio.store.read(slug) {
            Err(refusal) if refusal.code == Code::Busy && retries.next().is_some() => {
                std::thread::sleep(Duration::from_millis(10));
            }
            outcome => break outcome?,
        }
    };
    Ok((ProjectState::inspected(studio, &project, &verdicts.studio)?, documents::read(&project)))
}

fn header(page: &mut Page<'_>, state: &ProjectState) {
    let (words, manifest) = (page.words, &state.manifest);
    put!(page, "<header><div><h2>{}</h2><p>", manifest.title);
    page.stage_chip(manifest.stage);
    Card::new(state).chips(page);
    let changed = words.date(&clock::show(state.updated_ns));
    let dates =
        fill!(words, "project.dates", created = words.date(&manifest.created), changed = changed);
    put!(page, r#"</p><p class="note"><code>{}</code> · {}</p></div>"#, state.slug, dates);
    put!(page, r##"<a href="#top">↑ {}</a></header>"##, words.get("project.back_to_board"));
}
