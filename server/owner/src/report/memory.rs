//! The studio's memory: the notes that stand, each with whose word it is.

use std::cmp::Reverse;

use hermes_studio_core::Studio;
use hermes_studio_core::ops::{self, ShownNote};
use hermes_studio_policy::Keyword;
use hermes_studio_policy::authority::Rank;
use hermes_studio_policy::authority::memory::Topic;

use super::html::Page;
use super::review::speaker;

pub(super) fn memory(page: &mut Page<'_>, studio: &Studio) {
    let words = page.words;
    let mut notes = match ops::list_notes(studio, None, None) {
        Ok(notes) if notes.is_empty() => return,
        Ok(notes) => notes,
        Err(refusal) => {
            put!(page, r#"<p class="callout bad"><b>{}.</b> "#, words.get("memory.title"));
            page.refusal(&refusal);
            return put!(page, "<code>hermes-studio restore --memory --dry-run</code></p>");
        }
    };
    notes.reverse();
    notes.sort_by_key(|note| Reverse(note.authority));
    put!(page, r#"<details class="drawer" id="memory">"#);
    page.summary(words.get("memory.title"), notes.len());
    for &topic in Topic::ALL {
        let mut notes = notes.iter().filter(|note| note.statement.topic == topic).peekable();
        if notes.peek().is_some() {
            put!(page, r#"<h4>{}</h4><ul class="rows">"#, words.keyword("topic", topic));
            notes.for_each(|one| note(page, one));
            put!(page, "</ul>");
        }
    }
    put!(page, "</details>");
}

fn note(page: &mut Page<'_>, note: &ShownNote) {
    let statement = &note.statement;
    put!(page, r#"<li><span class="reason">"#);

    page.chip_if(statement.available == Some(false), "warn", "memory.unavailable");
    page.chip_if(statement.own, "plain", "memory.own");
    let date = page.words.date(&note.recorded);
    put!(page, "{}<small>{} · {}</small></span>", statement.summary(), note.id, date);
    speaker(page, note.provenance.map_or(note.authority.into(), |_| Rank::Client));
    put!(page, "</li>");
}
