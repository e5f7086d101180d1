//! What needs the owner now, and what the month has brought.

use hermes_studio_core::ops::{About, Due, StudioDigest, WaitReason};

use super::html::Page;
use super::words::Words;

/// How many rows of a list show before the rest is folded, so that two lists fit a phone's screen.
const UNFOLDED: usize = 4;

pub(super) fn urgent(page: &mut Page<'_>, digest: &StudioDigest) {
    let words = page.words;
    put!(page, r#"<div class="tiles" id="digest">"#);
    if digest.waiting_for_owner.is_empty()
        && digest.due.is_empty()
        && digest.reminders.is_empty()
        && digest.problems.is_empty()
    {
        put!(page, r#"<p class="tile note">{}</p>"#, words.get("digest.nothing"));
    }
    tile(page, "digest.waiting", &digest.waiting_for_owner, |page, waiting| {
        let reasons = Vec::from_iter(waiting.reasons.iter().map(|it| reason(words, it)));
        put!(page, "<small>{}</small></span>", reasons.join(" "));
    });
    tile(page, "digest.due", &digest.due, |page, due| {
        put!(page, "<small>{}</small></span>", words.date(&due.due));
        days_left(page, due);
    });
    for (title, notes) in [("digest.reminders", &digest.reminders), ("digest.plan", &digest.plan)] {
        tile_of(page, title, notes, |page, note| {
            put!(page, "<li><span>{}</span>", format!("{:.200}", note.text));
            note.due.iter().for_each(|due| days_left(page, due));
        });
    }
    put!(page, "</div>");
}

pub(super) fn month(page: &mut Page<'_>, digest: &StudioDigest) {
    let has_spent = !digest.spent.is_empty() || digest.spent_incomplete;
    if digest.packaged.is_empty()
        && digest.published.is_empty()
        && !has_spent
        && digest.results.is_empty()
    {
        return;
    }
    let words = page.words;
    let spent = digest.spent.iter().map(|(currency, amount)| words.money(amount, currency));
    let unknown = digest.spent_incomplete.then(|| words.get("digest.incomplete").into());
    let spent = Vec::from_iter(spent.chain(unknown)).join(" + ");
    put!(page, r#"<details class="drawer">"#);
    match spent.is_empty() {
        true => page.summary(words.get("digest.month"), ""),
        false => {
            page.summary(words.get("digest.month"), fill!(words, "digest.spent", amount = spent))
        }
    }
    put!(page, r#"<ul class="rows">"#);
    for project in &digest.packaged {
        link(page, project);
        let package = fill!(words, "packages.number", number = project.it.number);
        put!(page, "<small>{} · {}</small></span></li>", package, words.date(&project.it.recorded));
    }
    for project in &digest.published {
        link(page, project);
        let day = words.date(&project.it.published);
        put!(page, "<small>{} · {}</small></span></li>", words.get("digest.published"), day);
    }
    for project in &digest.results {
        link(page, project);
        put!(page, "<small>{}</small></span>", project.it.text);
        page.keyword_chip("authority", project.it.authority);
        put!(page, "</li>");
    }
    put!(page, "</ul></details>");
}

/// `detail` closes the `<span>` that [`link`] opens.
fn tile<T>(
    page: &mut Page<'_>,
    title: &'static str,
    projects: &[About<T>],
    detail: impl Fn(&mut Page<'_>, &T),
) {
    tile_of(page, title, projects, |page, project| {
        link(page, project);
        detail(page, &project.it);
    });
}

/// `row` opens an `<li>`.
fn tile_of<T>(
    page: &mut Page<'_>,
    title: &'static str,
    items: &[T],
    row: impl Fn(&mut Page<'_>, &T),
) {
    if items.is_empty() {
        return;
    }
    let title = page.words.get(title);
    put!(page, r#"<section class="tile"><h2>{} <span>{}</span></h2>"#, title, items.len());
    page.rows(items, UNFOLDED, |page, item| {
        row(page, item);
        put!(page, "</li>");
    });
    put!(page, "</section>");
}

fn link<T>(page: &mut Page<'_>, project: &About<T>) {
    put!(page, r##"<li><span><a href="#p-{}">{}</a>"##, project.slug, project.title);
}

pub(super) fn reason(words: Words, reason: &WaitReason) -> String {
    match reason {
        WaitReason::InReview => words.get("digest.in_review").into(),
        WaitReason::Changed => words.get("digest.changed").into(),
        WaitReason::NeedsApproval => words.get("digest.needs_approval").into(),
        WaitReason::Unanswered { targets, has_more } => {
            let names = targets.iter().map(|target| words.target(target));
            let names = Vec::from_iter(names.chain(has_more.then_some("…"))).join(", ");
            fill!(words, "digest.unanswered", files = names)
        }
    }
}

fn days_left(page: &mut Page<'_>, due: &Due) {
    let tone = match due.days_left {
        ..0 => "bad",
        0 => "warn",
        _ => "plain",
    };
    page.chip(tone, when(page.words, due));
}

pub(super) fn when(words: Words, due: &Due) -> String {
    let days = words.count("count.days", due.days_left.unsigned_abs() as usize);
    match due.days_left {
        ..0 => fill!(words, "digest.late", days = days),
        0 => words.get("digest.today").into(),
        _ => fill!(words, "digest.in", days = days),
    }
}
