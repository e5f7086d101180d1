//! Answers a search or an id. The text is read from the files, since the index keeps none.

use std::ops::Range;

use hermes_studio_policy::{Code, Refusal, Result};
use jiff::civil::Date;

use super::{Catalog, Entry, File, Scope, StoredText};
use crate::findings::not_found;
use crate::knowledge::entries::{BodyFormat, note};
use crate::knowledge::source::Skipped;
use crate::knowledge::{Collection, Numbers};
use crate::search::{Field, Location, SingleWord, Unmatched, snippet};
use crate::text::to_nfc;

/// An entry that was found or asked for.
#[derive(Debug)]
pub(crate) struct Match {
    pub(crate) id: String,
    pub(crate) collection: Collection,
    pub(crate) title: String,
    /// The snippet of a search, or all of an entry that was asked for by id.
    pub(crate) text: String,
    pub(crate) score: f32,
    /// In a project's document, the Unicode scalar at which the snippet starts.
    pub(crate) offset: usize,
    pub(crate) date: Option<Date>,
    pub(crate) numbers: Numbers,
}

#[derive(Debug, Default)]
pub(crate) struct Matches {
    /// Best first.
    pub(crate) found: Vec<Match>,
    pub(crate) unmatched: Vec<Unmatched>,
    pub(crate) skipped: Vec<Skipped>,
    /// Whether a matching file has changed since it was indexed. Its hits then have no snippet.
    pub(crate) outdated: bool,
}

impl Catalog {
    /// The first of the `phrasings` is the query, whose unmatched words are named. Without any,
    /// the entries are listed.
    pub(crate) fn search(&self, phrasings: &[&str], scope: Scope, limit: usize) -> Result<Matches> {
        let (collection, wanted) = (scope.collection, |document| self.is_in(scope, document));
        let mut matches =
            Matches { skipped: self.skipped(collection).cloned().collect(), ..Matches::default() };
        let Some(query) = phrasings.first() else {
            for document in self.highest(scope.by.unwrap_or("date"), collection, limit, wanted)? {
                let (file, entry) = self.at(document);
                let shown = file.body(entry).map(|body| snippet(&body, 0).text);
                matches.outdated |= shown.is_none();
                matches.found.push(self.describe(document, shown.unwrap_or_default()));
            }
            return Ok(matches);
        };
        let word = SingleWord::of(query).filter(|_| phrasings.len() == 1 && scope.by.is_none());
        let to_read = word.as_ref().map_or(limit, |_| limit.max(SingleWord::HITS));
        let hits = match scope.by {
            None => self.index.search(phrasings, to_read, wanted),
            Some(by) => {
                let (_, matched) = self.index.search_all(phrasings, 0);
                let top =
                    self.highest(by, collection, limit, |it| matched[it as usize] && wanted(it))?;
                let mut hits = self.index.search(phrasings, limit, |it| top.contains(&it));
                hits.sort_by_key(|hit| top.iter().position(|it| *it == hit.document));
                hits
            }
        };
        for hit in hits {
            let (file, entry) = self.at(hit.document);
            let shown = file.excerpt(entry, &hit.location);
            matches.outdated |= shown.is_none();
            let (text, offset) = shown.unwrap_or_default();
            let found = self.describe(hit.document, text);
            matches.found.push(Match { score: hit.score, offset, ..found });
        }
        if let Some(word) = word {
            word.reorder(&mut matches.found, |it| ([&it.title, &it.text], &mut it.score));
            matches.found.truncate(limit);
        }
        let shown = |document| self.shows(document, collection);
        matches.unmatched = self.index.unmatched(query, &shown, &|document, location| {
            let (file, entry) = self.at(document);
            let shown = file.excerpt(entry, location).unwrap_or_default().0;
            let given_title = file.source.title.as_deref().unwrap_or_default();
            [&shown, &*entry.title, given_title, &file.source.id].join("\n")
        });
        Ok(matches)
    }

    /// The entry with this id: a note as its file has it, a record as `field: value` lines.
    pub(crate) fn entry(&self, id: &str) -> Result<Match> {
        let id = to_nfc(id.trim());
        let document = self.locate(&id).ok_or_else(|| self.no_such_entry(&id))?;
        let (file, entry) = self.at(document);
        let text = match entry.body_format {
            BodyFormat::Note => file.text(0..entry.span.end),
            _ => file.body(entry),
        };
        let changed = format!("`{id}` changed while it was read.");
        let text = text.ok_or_else(|| Refusal::new(Code::Busy, changed, "Repeat the call."))?;
        Ok(self.describe(document, text))
    }

    fn no_such_entry(&self, id: &str) -> Refusal {
        let file = id.rsplit_once('#').map_or(id, |(file, _)| file);
        let unread = self
            .skipped(None)
            .find(|skipped| skipped.file.split_once('/').is_some_and(|(_, id)| id == file));
        let hint = match unread {
            Some(Skipped { file, cause, .. }) => format!("{file} {cause}."),
            None => "Search with `query`, and pass the `id` of a result.".to_owned(),
        };
        let ids = self
            .files
            .values()
            .flat_map(|file| file.documents.clone().map(|document| file.id_of(document)));
        not_found("entry", id, ids, &hint)
    }

    fn locate(&self, id: &str) -> Option<u32> {
        let (file, number) = match self.files.get(id) {
            Some(file) => (file, 1),
            None => {
                let (file, number) = id.rsplit_once('#')?;
                (self.files.get(file)?, number.parse::<usize>().ok()?)
            }
        };
        let document = file.documents.clone().nth(number.checked_sub(1)?)?;
        (file.id_of(document) == id).then_some(document)
    }

    pub(super) fn at(&self, document: u32) -> (&File, &Entry) {
        let entry = &self.entries[document as usize];
        (&self.files[&entry.file], entry)
    }

    fn describe(&self, document: u32, text: String) -> Match {
        let (file, entry) = self.at(document);
        Match {
            id: file.id_of(document),
            collection: entry.collection,
            title: file.source.title.as_deref().unwrap_or(&entry.title).into(),
            date: self.ledger().days[document as usize],
            numbers: self.facts(file, document).map(|it| it.numbers.clone()).unwrap_or_default(),
            text,
            score: 0.0,
            offset: 0,
        }
    }
}

impl File {
    /// A note's id is its file's. A record's adds its number in the file, from 1.
    pub(super) fn id_of(&self, document: u32) -> String {
        match self.is_single {
            true => self.source.id.clone(),
            false => format!("{}#{}", self.source.id, document - self.documents.start + 1),
        }
    }

    /// A hit's snippet and offset. Without a match in the body, it shows how the entry opens.
    fn excerpt(&self, entry: &Entry, location: &Location) -> Option<(String, usize)> {
        match (&entry.body_format, location.field) {
            (BodyFormat::Note | BodyFormat::Extracted, Field::Body) => {
                let start = entry.span.start + location.span.start;
                let shown =
                    snippet(&self.text(start..start + location.span.len())?, location.token);
                let offset = match entry.collection {
                    Collection::Projects => self.text(0..start + shown.start)?.chars().count(),
                    _ => 0,
                };
                Some((shown.text, offset))
            }
            (BodyFormat::Note, field) => {
                let text = self.text(0..entry.span.end)?;
                let note = note(&text);
                let shown = match note.labels.get(location.span.start..) {
                    Some(labels) if field == Field::Labels && !labels.is_empty() => {
                        snippet(labels, location.token).text + " · "
                    }
                    _ => String::new(),
                };
                Some((snippet(&(shown + note.body(&text)), 0).text, 0))
            }
            (_, Field::Body) => Some((
                snippet(self.body(entry)?.get(location.span.clone())?, location.token).text,
                0,
            )),
            _ => Some((snippet(&self.body(entry)?, 0).text, 0)),
        }
    }

    fn body(&self, entry: &Entry) -> Option<String> {
        let bytes = self.text(entry.span.clone())?;
        Some(entry.body_format.body(&bytes).into_owned())
    }

    /// Reads a part of the decoded text, unless the file has changed.
    pub(super) fn text(&self, span: Range<usize>) -> Option<String> {
        match &self.text {
            StoredText::InFile(from) => {
                String::from_utf8(self.source.read_part(from + span.start..from + span.end)?).ok()
            }
            StoredText::Kept(text) => {
                text.get(span).filter(|_| self.source.is_unchanged()).map(str::to_owned)
            }
        }
    }
}
