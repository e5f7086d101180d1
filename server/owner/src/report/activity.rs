//! The latest commits of the log, in words for the owner.

use std::collections::BTreeMap;

use hermes_studio_core::ops::{LogEntry, LoggedChange, Part};
use hermes_studio_policy::Role;
use hermes_studio_policy::authority::Authority;
use hermes_studio_policy::model::inventory::PACKAGES;

use super::board::Card;
use super::html::Page;
use super::words::{Words, file_name, name_list};

/// How many commits are shown for the studio, and for each project.
const LATEST: usize = 20;
/// How many of the files that a commit changed are named.
const NAMED_FILES: usize = 4;

/// Keeps only the latest commits of each project, and of the memory.
pub(super) fn keep_latest(newest_first: &mut Vec<LogEntry>) {
    let mut counts = BTreeMap::<_, usize>::new();
    newest_first.retain(|entry| {
        let count = counts.entry(entry.slug.clone()).or_default();
        *count += 1;
        *count <= LATEST
    });
}

/// With `cards`, each entry names its project: by a link, or by its slug if the folder is gone.
pub(super) fn activity<'a>(
    page: &mut Page<'_>,
    entries: impl Iterator<Item = &'a LogEntry>,
    cards: Option<&[Card]>,
) {
    let (words, entries) = (page.words, Vec::from_iter(entries.take(LATEST)));
    let Some(newest) = entries.first() else { return };
    page.fold("drawer", words.get("activity.title"), words.date(&newest.time));
    page.list("rows", &entries, |page, entry| {
        put!(page, "<span>");
        if let Some((cards, slug)) = cards.zip(entry.slug.as_ref()) {
            match cards.iter().find(|card| card.slug == *slug) {
                Some(card) => page.link(slug, &card.title),
                None => page.element("code", slug),
            }
            put!(page, ": ");
        }
        put!(page, "{}", words.operation(&entry.operation));
        let names = entry.changes.iter().filter_map(|change| changed_file(words, change));
        let names = name_list(names, NAMED_FILES);
        if !names.is_empty() {
            put!(page, " ({})", names);
        }
        put!(page, "<small>#{} · {}</small></span>", entry.sequence, words.time(&entry.time));
        // The log does not tell the owner's relayed word from a client's.
        let authority = entry.authority.filter(|it| *it != Authority::Relayed);
        authority.iter().for_each(|authority| page.speaker((*authority).into()));
    });
    put!(page, "</details>");
}

/// Records are left out: the operation says what became of them.
fn changed_file<'a>(words: Words, change: &'a LoggedChange) -> Option<&'a str> {
    match change.section {
        Some(Part::Section(section)) if section.role() != Role::Record => {
            section.is_document().then(|| words.keyword("section", section))
        }
        Some(_) => None,
        None => change.file.as_deref().filter(|it| !it.starts_with(PACKAGES)).map(file_name),
    }
}
