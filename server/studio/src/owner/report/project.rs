//! One project's part of the page.

use std::time::Duration;

use hermes_studio_policy::{Code, Result, Slug};

use super::board::{self, Card};
use super::documents::{self, Document};
use super::html::Page;
use super::pictures::Pictures;
use super::review::{self, Verdicts};
use super::{blockers, files, spending, tasks};
use crate::clock;
use crate::ops::ProjectState;
use crate::studio::Studio;

/// How often a project that was locked since the first look is tried again, 10 ms apart.
const RETRIES: usize = 50;

pub(super) fn project(
    page: &mut Page<'_>,
    studio: &Studio,
    card: &Card,
    verdicts: &Verdicts,
    pictures: &mut Pictures<'_>,
) {
    put!(page, r#"<article id="p-{}">"#, card.slug);
    match read(studio, &card.slug) {
        Ok((state, documents)) => {
            header(page, &state);
            blockers::blockers(page, &state, verdicts);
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
            board::cause(page, &refusal);
            put!(page, "</p>");
        }
    }
    put!(page, "</article>\n");
}

fn read(studio: &Studio, slug: &Slug) -> Result<(ProjectState, Vec<Document>)> {
    let mut retries = 0..RETRIES;
    let project = loop {
        match studio.store.read(slug) {
            Err(refusal) if refusal.code == Code::Busy && retries.next().is_some() => {
                std::thread::sleep(Duration::from_millis(10));
            }
            outcome => break outcome?,
        }
    };
    Ok((ProjectState::of(studio, &project)?, documents::read(&project)))
}

fn header(page: &mut Page<'_>, state: &ProjectState) {
    let (words, manifest) = (page.words, &state.manifest);
    put!(
        page,
        r#"<header><div><h2>{}</h2><p><span class="chip stage {}">{}</span> "#,
        manifest.title,
        manifest.stage,
        words.stage(manifest.stage)
    );
    board::chips(words, state).into_iter().for_each(|chip| page.chip(chip));
    put!(
        page,
        r##"</p><p class="note"><code>{}</code> · {} {} · {} {}</p></div><a href="#top">↑ {}</a></header>"##,
        state.slug,
        words.say("created", "создан"),
        words.date(&manifest.created),
        words.say("changed", "изменён"),
        words.date(&clock::show(state.updated_ns)),
        words.say("Board", "К доске"),
    );
}
