//! The studio's memory: the notes that stand, each with whose word it is.

use std::cmp::Reverse;

use hermes_studio_core::ops::ShownNote;
use hermes_studio_policy::Keyword;
use hermes_studio_policy::authority::Rank;
use hermes_studio_policy::authority::memory::Topic;

use super::html::Page;

/// How many notes of a topic show before the rest is folded.
const UNFOLDED: usize = 12;

pub(super) fn memory(page: &mut Page<'_>, notes: &[ShownNote]) {
    if notes.is_empty() {
        return;
    }
    page.fold("drawer", page.words.get("memory.title"), notes.len());
    for &topic in Topic::ALL {
        let mut notes = Vec::from_iter(notes.iter().rev().filter(|it| it.statement.topic == topic));
        notes.sort_by_key(|note| Reverse(note.authority));
        if !notes.is_empty() {
            page.element("h4", page.words.keyword("topic", topic));
            page.rows(&notes, UNFOLDED, |page, one| note(page, one));
        }
    }
    put!(page, "</details>");
}

fn note(page: &mut Page<'_>, note: &ShownNote) {
    let statement = &note.statement;
    put!(page, r#"<span class="reason">"#);
    page.chip_if(statement.available == Some(false), "warn", "memory.unavailable");
    page.chip_if(statement.own, "plain", "memory.own");
    let date = page.words.date(&note.recorded);
    put!(page, "{}<small>{} · {}</small></span>", statement.summary(), note.id, date);
    page.speaker(note.provenance.map_or(note.authority.into(), |_| Rank::Client));
}
