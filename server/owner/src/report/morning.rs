//! The digest as a short message for the chat.

use hermes_studio_core::Studio;
use hermes_studio_core::ops::{Due, Planned, Problem, SOON_DAYS, StudioDigest};
use hermes_studio_policy::Code;

use super::digest::{reason, when};
use super::words::Words;

/// With these, four full lists still fit one Telegram message.
const LINES: usize = 7;
const TEXT_CHARS: usize = 100;

/// What is due within a week, what waits, the plan up to today, and the reminders. It may be empty.
pub(crate) fn morning(studio: &Studio, digest: &StudioDigest) -> String {
    let zone = studio.zone();
    let words = Words(studio.settings().language, &zone);
    let dated = |text: &str, due: &Due, days| {
        (due.days_left <= days)
            .then(|| format!("{} ({})", short(text, TEXT_CHARS), when(words, due)))
    };
    let notes = |notes: &[Planned], days| {
        Vec::from_iter(notes.iter().filter_map(|it| dated(&it.text, it.due.as_ref()?, days)))
    };
    let due = digest.due.iter().filter_map(|project| dated(&project.title, &project.it, SOON_DAYS));
    let waiting = digest.waiting_for_owner.iter().map(|project| {
        let reasons = Vec::from_iter(project.it.reasons.iter().map(|it| reason(words, it)));
        let title = short(&project.title, TEXT_CHARS / 2);
        short(&format!("{title} — {}", reasons.join(" ")), TEXT_CHARS)
    });
    let mut parts = Vec::new();
    for (title, lines) in [
        ("digest.due", due.collect()),
        ("digest.waiting", waiting.collect()),
        ("digest.plan_today", notes(&digest.plan, 0)),
        ("digest.reminders", notes(&digest.reminders, SOON_DAYS)),
    ] {
        let more = (lines.len() > LINES)
            .then(|| fill!(words, "delivery.more", count = lines.len() - LINES));
        let list = String::from_iter(
            lines.into_iter().take(LINES).chain(more).map(|it| format!("\n• {it}")),
        );
        parts.extend((!list.is_empty()).then(|| format!("{}:{list}", words.get(title))));
    }
    // Silence must not hide a reminder that cannot be read. A project that is only in use is fine.
    let is_busy = |it: &Problem| matches!(it, Problem::Project(it) if it.cause.code == Code::Busy);
    parts
        .extend((!digest.problems.iter().all(is_busy)).then(|| words.get("digest.damaged").into()));
    parts.join("\n\n")
}

/// The text on one line, cut at its end to at most `most` characters.
fn short(text: &str, most: usize) -> String {
    let line = Vec::from_iter(text.split_whitespace()).join(" ");
    if line.chars().count() > most { format!("{line:.0$}…", most - 1) } else { line }
}
