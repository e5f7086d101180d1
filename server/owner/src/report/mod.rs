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
mod posts;
mod project;
mod prompts;
mod review;
mod spending;
mod takes;
mod task_graph;
mod tasks;
mod thumbnail;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::io::{self, Write};

use base64::{Engine, engine::general_purpose::STANDARD};
use hermes_studio_core::Studio;
use hermes_studio_core::file_names::natural_order;
use hermes_studio_core::ops::{self, ProjectState};
use hermes_studio_policy::model::inventory::DELIVERABLES;
use hermes_studio_policy::{Refusal, Section};
use sha2::{Digest, Sha256};

use self::board::Card;
use self::damage::Damage;
use self::html::Page;
pub(crate) use self::morning::morning;
use self::pictures::Pictures;
use self::words::Words;

const STYLE: &str = include_str!("style.css");
/// Once the page has this much beside its pictures, the remaining projects get only a heading.
const TEXT_BYTES: u64 = 8 << 20;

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
    let verdicts = studio.verdicts().map_err(failed)?;
    let mut seen = 0;
    let first_pass = studio.each_shown(|project| {
        seen += 1;
        progress(seen, None);
        let damage = Damage::set_aside(project)?;
        let state = ProjectState::inspected(studio, project, &verdicts)?;
        Ok(Card::new(&state, &files::read(project, &state, &verdicts, DELIVERABLES)?, damage))
    });
    let (mut cards, mut skipped) = first_pass.map_err(failed)?;
    skipped.sort_by_cached_key(|project| natural_order(&project.slug));
    let mut digest = ops::digest(studio, None).map_err(failed)?;
    digest.spent_incomplete |= cards.iter().any(|card| card.damage.is_in(&[Section::Costs]));
    let waiting = digest.waiting_for_owner.iter().map(|project| &*project.slug);
    let urgent =
        BTreeSet::from_iter(waiting.chain(digest.due.iter().map(|project| &*project.slug)));
    // Urgent and recent work comes first, so it is also the first to use the page's budgets.
    cards.sort_by_cached_key(|card| {
        let slug = card.slug.as_str();
        (!urgent.contains(slug), card.is_done(), Reverse(card.updated_ns), natural_order(slug))
    });
    let standing = review::read_standing(studio, &verdicts).map_err(failed)?;
    let (notes, mut log) = (ops::list_notes(studio, None, None), ops::log(studio, None, None));
    log.iter_mut().for_each(|log| activity::keep_latest(&mut log.entries));
    let folders = cards.iter().map(|card| card.slug.as_str());
    let folders = BTreeSet::from_iter(folders.chain(skipped.iter().map(|project| &*project.slug)));
    let mut pictures = Pictures::new(studio, picture_bytes);

    let page = &mut Page::new(out, words);
    head(page);
    board::header(page, &cards, folders.len());
    put!(page, "<main>");
    damage::problems(page, &cards, &skipped, &notes, &log);
    let (notes, log) = (notes.unwrap_or_default(), log.unwrap_or_default().entries);
    let mut gone = BTreeSet::from_iter(log.iter().filter_map(|entry| entry.slug.as_ref()));
    gone.retain(|slug| !folders.contains(slug.as_str()));
    let is_new = folders.is_empty() && gone.is_empty();
    put!(page, r#"<div class="tiles" id="digest">"#);
    digest::urgent(page, &digest, !folders.is_empty());
    posts::posts(page, &cards, &notes);
    put!(page, r#"</div><div class="drawers">"#);
    digest::month(page, &digest);
    activity::activity(page, log.iter(), Some(&cards));
    memory::memory(page, &notes);
    review::standing(page, &standing);
    damage::gone(page, gone, folders.is_empty());
    put!(page, "</div>");
    if is_new {
        board::welcome(page);
    } else if !cards.is_empty() {
        board::board(page, &cards, &mut pictures);
    }
    for (done, card) in cards.iter().enumerate() {
        progress(done + 1, Some(cards.len()));
        let has_room = page.bytes < TEXT_BYTES + (picture_bytes - pictures.left);
        let is_locked = skipped.iter().any(|project| project.slug == card.slug.as_str());
        let contents = has_room.then(|| project::read(studio, &verdicts, card, is_locked));
        project::project(page, card, contents, &log, &mut pictures);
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
