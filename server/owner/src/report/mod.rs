//! The studio as one HTML page that runs no script and loads nothing.
//!
//! Two safeguards ensure this, and either is enough: all text goes through `put!`, and the page's
//! Content Security Policy allows only its own style sheet and `data:` images.
//! One project and one picture are in memory at a time, and no lock is held while writing.

#[macro_use]
mod words;
#[macro_use]
mod html;

mod activity;
mod blockers;
mod board;
mod damage;
mod digest;
mod documents;
mod files;
mod graph;
mod markdown;
mod memory;
mod morning;
mod packages;
mod pictures;
mod project;
mod review;
mod spending;
mod task_graph;
mod tasks;
mod thumbnail;

use std::io::{self, Write};

use base64::{Engine, engine::general_purpose::STANDARD};
use hermes_studio_core::Studio;
use hermes_studio_core::ops::{self, ProjectState};
use hermes_studio_policy::Refusal;
use hermes_studio_policy::model::stage::Stage;
use sha2::{Digest, Sha256};

use self::activity::Activity;
use self::board::Card;
use self::damage::Damage;
use self::html::Page;
pub(crate) use self::morning::morning;
use self::pictures::Pictures;
use self::project::Context;
use self::review::Verdicts;
use self::words::Words;

const STYLE: &str = include_str!("style.css");

/// Writes the whole studio to `out` as one self-contained HTML page, whose pictures take at
/// most `picture_bytes` of it. `progress` is given the number of the current project and the
/// total. The total is `None` during the first pass, which reads the projects for the board.
///
/// A damaged file or a locked project is shown as a problem. It is an error only if the projects
/// cannot be listed, or `out` cannot be written.
pub(crate) fn write(
    studio: &Studio,
    out: &mut dyn Write,
    picture_bytes: u64,
    progress: &mut dyn FnMut(usize, Option<usize>),
) -> io::Result<()> {
    let zone = studio.zone();
    let words = Words(studio.settings().language, &zone);
    let failed = |refusal: Refusal| io::Error::other(refusal.message);
    let verdicts = Verdicts::read(studio).map_err(failed)?;
    let mut seen = 0;
    let first_pass = studio.each_project(|project| {
        seen += 1;
        progress(seen, None);
        let damage = Damage::set_aside(project);
        let state = ProjectState::of(studio, project, &verdicts.studio)?;
        Ok(Card::new(&state, &files::read_deliverables(&state, &verdicts.studio), damage))
    });
    let (mut cards, problems) = first_pass.map_err(failed)?;
    // Recent work comes first, so it is also the first to use the budget for pictures.
    cards.sort_by_cached_key(|card| {
        let newest = std::cmp::Reverse(card.updated_ns);
        (card.stage == Stage::Archived, newest, card.slug.clone())
    });
    let digest = ops::digest(studio, None).map_err(failed)?;
    let context = Context { studio, verdicts, activity: Activity::read(studio) };
    let mut pictures = Pictures::new(studio, picture_bytes);

    let page = &mut Page::new(out, words);
    head(page);
    board::header(page, &cards, problems.len());
    put!(page, "<main>");
    if !cards.is_empty() || !problems.is_empty() {
        digest::urgent(page, &digest);
    }
    board::problems(page, &cards, &problems);
    put!(page, r#"<div class="drawers">"#);
    digest::month(page, &digest);
    context.activity.of_studio(page, |slug| {
        cards.iter().find(|card| card.slug == *slug).map(|card| card.title.as_str())
    });
    memory::memory(page, studio);
    context.verdicts.standing(page);
    put!(page, "</div>");
    if !cards.is_empty() {
        board::board(page, &cards, &mut pictures);
    } else if problems.is_empty() {
        board::welcome(page);
    }
    for (done, card) in cards.iter().enumerate() {
        progress(done + 1, Some(cards.len()));
        project::project(page, &context, card, &mut pictures);
        page.flush()?;
    }
    let (version, footer) = (env!("CARGO_PKG_VERSION"), words.get("page.footer"));
    put!(page, "</main><footer>hermes-studio {} · {}</footer></body></html>\n", version, footer);
    page.flush()
}

fn head(page: &mut Page<'_>) {
    put!(
        page,
        r#"<!doctype html><html lang="{}"><head><meta charset="utf-8">
<meta name="generator" content="hermes-studio">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'sha256-{}'; base-uri 'none'; form-action 'none'">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{}</title>"#,
        page.words.get("format.language"),
        STANDARD.encode(Sha256::digest(STYLE)),
        page.words.get("page.title"),
    );
    page.markup(format_args!("<style>{STYLE}</style></head><body>"));
}
