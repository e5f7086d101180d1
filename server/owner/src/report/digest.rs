//! What needs the owner now, and what the month has brought.

use hermes_studio_core::ops::{About, Due, StudioDigest, WaitReason};

use super::html::Page;
use super::words::Words;

/// How many rows of a list show before the rest is folded, so that two lists fit a phone's screen.
const UNFOLDED: usize = 4;

pub(super) fn urgent(page: &mut Page<'_>, digest: &StudioDigest, has_projects: bool) {
    let words = page.words;
    let is_quiet = has_projects && digest.waiting_for_owner.is_empty() && digest.due.is_empty();
    if is_quiet && digest.reminders.is_empty() && digest.problems.is_empty() {
        put!(page, r#"<p class="tile note">{}</p>"#, words.get("digest.nothing"));
    }
    tile(page, "digest.waiting", &digest.waiting_for_owner, |page, project| {
        let reasons = Vec::from_iter(project.it.reasons.iter().map(|it| reason(words, it)));
        about(page, project, reasons.join(" "));
        project.it.due.iter().for_each(|due| days_left(page, due));
    });
    tile(page, "digest.due", &digest.due, |page, project| {
        about(page, project, words.date(&project.it.due));
        days_left(page, &project.it);
    });
    for (title, notes) in [("digest.reminders", &digest.reminders), ("digest.plan", &digest.plan)] {
        tile(page, title, notes, |page, note| {
            put!(page, "<span>{:.200} ", note.text);
            note.client.iter().for_each(|client| page.chip("by-client", &client.0));
            note.due.iter().for_each(|due| page.element("small", words.date(&due.due)));
            put!(page, "</span>");
            note.due.iter().for_each(|due| days_left(page, due));
        });
    }
}

pub(super) fn month(page: &mut Page<'_>, digest: &StudioDigest) {
    let words = page.words;
    let mut spent = words.sums(&digest.spent);
    if digest.spent_incomplete {
        spent += if spent.is_empty() { "" } else { " + " };
        spent += words.get("digest.incomplete");
    }
    if !spent.is_empty() {
        spent = fill!(words, "digest.spent", amount = spent);
    } else if digest.packaged.len() + digest.published.len() + digest.results.len() == 0 {
        return;
    }
    page.fold("drawer", words.get("digest.month"), spent);
    page.list("rows", &digest.spent_on, |page, project| {
        about(page, project, words.get("spending.title").into());
        page.element("b", words.sums(&project.it));
    });
    page.list("rows", &digest.packaged, |page, project| {
        let package = fill!(words, "packages.number", number = project.it.number);
        about(page, project, format!("{package} · {}", words.date(&project.it.recorded)));
    });
    page.list("rows", &digest.published, |page, project| {
        let day = words.date(&project.it.published);
        about(page, project, format!("{} · {day}", words.get("digest.published")));
    });
    page.list("rows", &digest.results, |page, project| {
        about(
            page,
            project,
            format!("{} {}", project.it.text, words.measures(&project.it.numbers)),
        );
        page.speaker(project.it.authority.into());
    });
    put!(page, "</details>");
}

/// Writes a titled list for the top of the page, unless it is empty.
pub(super) fn tile<T>(
    page: &mut Page<'_>,
    title: &'static str,
    items: &[T],
    row: impl Fn(&mut Page<'_>, &T),
) {
    if !items.is_empty() {
        let title = page.words.get(title);
        put!(page, r#"<section class="tile"><h2>{} <span>{}</span></h2>"#, title, items.len());
        page.rows(items, UNFOLDED, row);
        put!(page, "</section>");
    }
}

fn about<T>(page: &mut Page<'_>, project: &About<T>, remark: String) {
    put!(page, "<span>");
    page.link(&project.slug, &project.title);
    put!(page, "<small>{}</small></span>", remark);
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
        1 => words.get("digest.tomorrow").into(),
        _ => fill!(words, "digest.in", days = days),
    }
}
