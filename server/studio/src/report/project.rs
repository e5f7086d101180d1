//! One project's part of the page.

use std::time::Duration;

use hermes_studio_policy::{Code, Refusal, Slug};

use super::board::{self, Card};
use super::documents::{self, Document};
use super::html::Page;
use super::pictures::Pictures;
use super::review::{self, Verdicts};
use super::{blockers, files, spending, tasks};
use crate::ops::facts::Facts;
use crate::{Studio, clock};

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
        Ok((facts, documents)) => {
            header(page, &facts);
            blockers::blockers(page, &facts, verdicts);
            files::deliverables(page, &facts, pictures);
            tasks::tasks(page, &facts.tasks);
            put!(page, r#"<div class="pair">"#);
            review::qa(page, &facts);
            spending::spending(page, &facts);
            put!(page, "</div>");
            verdicts.of_project(page, &facts);
            documents::documents(page, &documents);
            files::exports(page, &facts);
        }
        Err(refusal) => {
            put!(page, r#"<header><h2>{}</h2></header><p class="callout bad">"#, card.title);
            board::cause(page, &refusal);
            put!(page, "</p>");
        }
    }
    put!(page, "</article>\n");
}

fn read(studio: &Studio, slug: &Slug) -> Result<(Facts, Vec<Document>), Refusal> {
    let mut retries = 0..RETRIES;
    let project = loop {
        match studio.store.read(slug) {
            Err(refusal) if refusal.code == Code::Busy && retries.next().is_some() => {
                std::thread::sleep(Duration::from_millis(10));
            }
            outcome => break outcome?,
        }
    };
    Ok((Facts::read(studio, &project)?, documents::read(&project)))
}

fn header(page: &mut Page<'_>, facts: &Facts) {
    let (words, manifest) = (page.words, &facts.manifest);
    put!(
        page,
        r#"<header><div><h2>{}</h2><p><span class="chip stage {}">{}</span> "#,
        manifest.title,
        manifest.stage,
        words.stage(manifest.stage)
    );
    board::chips(words, facts).into_iter().for_each(|chip| page.chip(chip));
    put!(
        page,
        r##"</p><p class="note"><code>{}</code> · {} {} · {} {}</p></div><a href="#top">↑ {}</a></header>"##,
        facts.slug,
        words.say("created", "создан"),
        words.date(&manifest.created),
        words.say("changed", "изменён"),
        words.date(&clock::show(facts.updated_ns)),
        words.say("Board", "К доске"),
    );
}
