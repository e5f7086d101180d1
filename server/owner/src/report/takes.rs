//! Each shot's takes side by side, with what each cost and the prompt that made it.

use hermes_studio_core::ops::{self, KnownTake};
use hermes_studio_core::{Project, spending};
use hermes_studio_policy::Slug;

use super::files::File;
use super::html::Page;
use super::pictures::{Picture, Pictures, Size};
use super::prompts;
use super::thumbnail::Omission;

/// How many of a shot's latest takes are unfolded and get a preview, beside the chosen one.
const UNFOLDED: usize = 8;
/// The upper limit on the text of a project's prompts. The chosen and the latest get it first.
const PROMPT_BYTES: usize = 512 << 10;

pub(super) struct Take {
    known: KnownTake,
    /// A take whose file is gone is not shown, but its cost counts.
    file: Option<File>,
    prompt: Option<String>,
}

/// The takes in the order of their shots. Their files are taken out of `files`.
pub(super) fn read(project: &Project<'_>, files: &mut Vec<File>) -> Vec<Take> {
    // Why they cannot be read is among the project's warnings.
    let mut known = ops::known_takes(project).unwrap_or_default();
    known.reverse();
    known.sort_by_key(|it| !it.shown.chosen);
    let (mut takes, mut room) = (Vec::new(), PROMPT_BYTES);
    for known in known {
        let is_it = |it: &File| it.name == known.take.name && it.sha256 == Some(known.take.sha256);
        let file = files.iter().position(is_it).map(|at| files.remove(at));
        let prompt = file.as_ref().filter(|_| room > 0).and_then(|_| known.prompt(project).ok()?);
        room = room.saturating_sub(prompt.as_ref().map_or(0, String::len));
        takes.push(Take { known, file, prompt });
    }
    takes.sort_by(|a, b| {
        (a.known.shot(), a.known.take.number).cmp(&(b.known.shot(), b.known.take.number))
    });
    takes
}

pub(super) fn takes(page: &mut Page<'_>, slug: &Slug, all: &[Take], pictures: &mut Pictures<'_>) {
    if all.iter().all(|take| take.file.is_none()) {
        return;
    }
    let words = page.words;
    page.panel("takes", "section.takes");
    for shot in all.chunk_by(|a, b| a.known.shot() == b.known.shot()) {
        let costs = Vec::from_iter(shot.iter().filter_map(|take| take.known.cost.clone()));
        put!(page, "<h4>{:.200} <small>", shot[0].known.shot().2);
        put!(page, "{}", words.count("count.takes", shot.len()));
        if !costs.is_empty() {
            put!(page, " · {}", words.sums(&spending::by_currency(&costs)));
        }
        put!(page, "</small></h4>");
        let (earlier, latest) = shot.split_at(shot.len().saturating_sub(UNFOLDED));
        let (chosen, earlier): (Vec<_>, Vec<_>) =
            earlier.iter().partition(|it| it.known.shown.chosen);
        let preview = |file: &File| pictures.preview(slug, &file.source, Size::Small);
        side_by_side(page, chosen.into_iter().chain(latest), preview);
        if !earlier.is_empty() {
            page.fold("more", words.get("verdicts.earlier"), earlier.len());
            side_by_side(page, earlier.into_iter(), |_| Err(Omission::EARLIER));
            put!(page, "</details>");
        }
    }
    put!(page, "</section>");
}

fn side_by_side<'a>(
    page: &mut Page<'_>,
    takes: impl Iterator<Item = &'a Take>,
    mut preview: impl FnMut(&File) -> Result<Picture, Omission>,
) {
    let words = page.words;
    put!(page, r#"<div class="gallery">"#);
    for Take { known: KnownTake { take, shown, cost, .. }, file, prompt } in takes {
        let Some(file) = file else { continue };
        put!(page, r#"<div class="take{}"><p>"#, if shown.chosen { " chosen" } else { "" });
        put!(page, "<b>{}</b> ", fill!(words, "takes.number", number = take.number));
        page.chip_if(shown.chosen, "info", "takes.chosen");
        put!(page, "</p>");
        file.figure(page, preview(file));
        let cost = cost.as_ref().map(|cost| words.money(cost.amount, &cost.currency));
        for fact in [&cost, &take.generator, &take.note].into_iter().flatten() {
            put!(page, "<p>{:.200}</p>", fact);
        }
        page.chip_if(shown.chosen && shown.prompt_changed, "warn", "takes.prompt_changed");
        put!(page, "</figcaption></figure>");
        match prompt {
            Some(text) => prompts::of_shot(page, text),
            None => page.note(words.get("takes.no_prompt")),
        }
        put!(page, "</div>");
    }
    put!(page, "</div>");
}
