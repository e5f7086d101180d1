//! The entries in order of their dates and numbers. It is made when it is first needed after a
//! change, so that a listing reads only as many entries as it shows.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use jiff::civil::{Date, DateTime};

use super::voice::OwnPosts;
use super::{Catalog, File};
use crate::knowledge::Collection;
use crate::knowledge::facts::{Chat, Facts, Origin};
use crate::search::fold;

#[derive(Default)]
pub(super) struct Ledger {
    /// For each document number, its day in the owner's zone.
    pub(super) days: Vec<Option<Date>>,
    /// For each copy of a post that a newer export has too, that export's document.
    pub(super) newer: HashMap<u32, u32>,
    /// The dated documents, the newest first.
    pub(super) by_date: Vec<u32>,
    /// By the number's folded name.
    pub(super) by_number: BTreeMap<String, Ranked>,
    pub(super) own: OwnPosts,
}

pub(super) struct Ranked {
    pub(super) name: String,
    /// The highest first, and of equal ones the newest.
    pub(super) documents: Vec<(f64, u32)>,
}

/// What stays the same between two exports of a chat, even if it was renamed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum ChatKey<'a> {
    Id(i64),
    Name(&'a str),
}

pub(super) struct Row<'a> {
    pub(super) document: u32,
    pub(super) file: &'a File,
    pub(super) facts: &'a Facts,
    pub(super) chat: Option<(ChatKey<'a>, &'a Chat)>,
    time: Option<DateTime>,
}

impl Catalog {
    pub(super) fn ledger(&self) -> &Ledger {
        self.ledger.get_or_init(|| {
            let rows = self.rows();
            let mut ledger = Ledger { newer: newer_copies(&rows), ..Ledger::default() };
            ledger.days.resize(self.entries.len(), None);
            let mut spelled = BTreeMap::<&str, Vec<_>>::new();
            for Row { document, facts, time, .. } in &rows {
                ledger.days[*document as usize] = time.map(DateTime::date);
                ledger.by_date.extend(time.map(|_| *document));
                for (name, value) in &facts.numbers {
                    spelled.entry(name).or_default().push((*value, *document));
                }
            }
            for (name, documents) in spelled {
                let new = Ranked { name: name.into(), documents: Vec::new() };
                ledger.by_number.entry(fold(name)).or_insert(new).documents.extend(documents);
            }
            for ranked in ledger.by_number.values_mut() {
                ranked.documents.sort_by(|a, b| b.0.total_cmp(&a.0));
                // Two columns of one table may have the same name.
                let mut seen = vec![false; self.entries.len()];
                ranked.documents.retain(|it| !std::mem::replace(&mut seen[it.1 as usize], true));
            }
            ledger.own = OwnPosts::among(self, &rows, &ledger.newer);
            ledger
        })
    }

    /// Whether a search of `collection` shows this document.
    pub(super) fn shows(&self, document: u32, collection: Option<Collection>) -> bool {
        let covers = |document: u32| {
            let entry = &self.entries[document as usize];
            let is_message = || entry.facts.as_ref().is_some_and(|it| it.origin != Origin::Other);
            collection.is_none_or(|only| {
                entry.collection == only
                    || (only, entry.collection) == (Collection::Posts, Collection::Library)
                        && is_message()
            })
        };
        covers(document) && self.ledger().newer.get(&document).is_none_or(|newer| !covers(*newer))
    }

    pub(super) fn facts<'a>(&'a self, file: &'a File, document: u32) -> Option<&'a Facts> {
        file.source.facts.as_deref().or(self.entries[document as usize].facts.as_deref())
    }

    /// The documents that have facts, the newest first.
    fn rows(&self) -> Vec<Row<'_>> {
        let (mut rows, mut ids) = (Vec::new(), HashMap::new());
        for file in self.files.values() {
            for document in file.documents.clone() {
                let Some(facts) = self.facts(file, document) else { continue };
                let time = facts.time.map(|time| time.in_zone(&self.zone));
                rows.push(Row { document, file, facts, time, chat: None });
                if let Origin::Message { chat, .. } = &facts.origin {
                    ids.extend(chat.id.map(|id| (chat.name.as_str(), id)));
                }
            }
        }
        for row in &mut rows {
            if let Origin::Message { chat, .. } = &row.facts.origin {
                let id = chat.id.or_else(|| ids.get(chat.name.as_str()).copied());
                row.chat = Some((id.map_or(ChatKey::Name(&chat.name), ChatKey::Id), chat));
            }
        }
        rows.sort_by_key(|row| Reverse(row.time));
        rows
    }
}

/// An export does not say when it was made. The newer is the one that goes on longer, then the one
/// in which the post has gathered more, then the file that was written later.
fn newer_copies(rows: &[Row]) -> HashMap<u32, u32> {
    let (mut ends, mut posts) = (HashMap::new(), Vec::new());
    for row in rows {
        if let (Some((chat, _)), Origin::Message { id: Some(id), .. }) =
            (row.chat, &row.facts.origin)
            && chat != ChatKey::Name("")
        {
            let end = *ends.entry((chat, export_of(&row.file.source.id))).or_insert(row.time);
            let total: f64 = row.facts.numbers.iter().map(|(_, value)| value).sum();
            posts.push(((chat, *id), (end, total as u64, row.file.source.meta.mtime_ns), row));
        }
    }
    posts.sort_by_key(|(_, age, _)| Reverse(*age));
    let (mut newest, mut newer) = (HashMap::new(), HashMap::new());
    for (post, _, row) in posts {
        let best: &Row = newest.entry(post).or_insert(row);
        if !std::ptr::eq(best.file, row.file) {
            newer.insert(row.document, best.document);
        }
    }
    newer
}

/// The pages `messages.html`, `messages2.html` and so on of one folder are one export.
fn export_of(file: &str) -> &str {
    let page =
        file.strip_suffix(".html").map(|it| it.trim_end_matches(|c: char| c.is_ascii_digit()));
    page.filter(|page| page.ends_with("/messages")).unwrap_or(file)
}
