//! The index: documents, their passages, and where each term occurs.
//!
//! It only grows. A removed document's positions stay and are skipped, so an edit
//! costs what the edited text does, and scores are those of an index built afresh.

use std::ops::Range;

use super::passages::{PassageSize, TOKEN_BITS};
use super::postings::Postings;
use super::ranking::Location;
use super::tokens::tokens;
use super::vocabulary::{TermId, Vocabulary};

/// The most passages that a position can address. 256 MiB of prose makes a thirtieth as many.
const MAX_PASSAGES: usize = 1 << (u32::BITS - TOKEN_BITS);

/// What is indexed of one entry.
#[derive(Default)]
pub(crate) struct Document<'a> {
    pub(crate) title: &'a str,
    /// Words that describe the text but are not part of it, such as tags and the file's name.
    pub(crate) labels: &'a str,
    pub(crate) body: &'a str,
}

/// One of a [`Document`]'s texts. If several match, a hit shows the one that is listed last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Field {
    Labels,
    Title,
    Body,
}

#[derive(Default)]
pub(crate) struct Index {
    pub(super) vocabulary: Vocabulary,
    pub(super) postings: Postings,
    pub(super) passages: Vec<Passage>,
    pub(super) documents: Vec<IndexedDocument>,
    /// Sums over the documents that have not been removed.
    pub(super) live: Totals,
    removed: Totals,
}

pub(super) struct Passage {
    pub(super) document: u32,
    /// The passage's bytes within the field's text.
    span: Range<u32>,
    pub(super) length: u16,
    pub(super) field: Field,
    removed: bool,
}

pub(super) struct IndexedDocument {
    pub(super) passages: Range<u32>,
    pub(super) length: u32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    pub(super) documents: i64,
    /// Only the passages of bodies are counted.
    pub(super) passages: i64,
    pub(super) length: i64,
}

impl Index {
    /// Adds a document and returns its number. Numbers count from 0 and are never reused.
    pub(crate) fn add(&mut self, document: &Document) -> u32 {
        let number = self.documents.len() as u32;
        let first = self.passages.len();
        self.add_field(Field::Title, document.title);
        self.add_field(Field::Labels, document.labels);
        self.add_field(Field::Body, document.body);
        let passages = &self.passages[first..];
        self.live.count(passages, 1);
        self.documents.push(IndexedDocument {
            passages: first as u32..self.passages.len() as u32,
            length: passages.iter().map(|p| u32::from(p.length)).sum(),
        });
        number
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.documents.is_empty()
    }

    /// Removes a document that is in the index.
    pub(crate) fn remove(&mut self, document: u32) {
        let Range { start, end } = self.documents[document as usize].passages;
        let passages = &mut self.passages[start as usize..end as usize];
        self.live.count(passages, -1);
        self.removed.count(passages, 1);
        for passage in passages {
            passage.removed = true;
        }
    }

    /// Whether so much was removed that a new index would be markedly smaller.
    pub(crate) fn needs_rebuild(&self) -> bool {
        let size = |totals: Totals| totals.length + 100 * totals.documents;
        size(self.removed) > size(self.live) / 2 + 100_000
    }

    /// Frees the memory that only speeds up a run of additions.
    pub(crate) fn finish_adding(&mut self) {
        self.vocabulary.clear_cache();
    }

    /// The term's positions in the documents that have not been removed, in ascending order.
    pub(super) fn positions(&self, term: TermId) -> Vec<u32> {
        let mut positions = Vec::with_capacity(self.postings.bytes(term));
        self.postings.positions(term).for_each(|position| positions.push(position));
        if self.removed.documents > 0 {
            positions.retain(|&position| !self.passage_at(position).removed);
        }
        positions
    }

    /// The term's first position, `from` or later, in a `wanted` document that has not been removed.
    pub(super) fn next_position(
        &self,
        term: TermId,
        from: u32,
        wanted: &dyn Fn(u32) -> bool,
    ) -> Option<u32> {
        self.postings.positions(term).find(|&position| {
            let passage = self.passage_at(position);
            position >= from && !passage.removed && wanted(passage.document)
        })
    }

    pub(super) fn passage_at(&self, position: u32) -> &Passage {
        &self.passages[(position >> TOKEN_BITS) as usize]
    }

    fn add_field(&mut self, field: Field, text: &str) {
        let (mut start, mut last_end) = (0, 0);
        let mut size = PassageSize::default();
        for token in tokens(text) {
            if let Some(cut) = size.boundary_in(&text[last_end..token.span.start]) {
                self.add_passage(field, start..last_end + cut, size);
                (start, size) = (last_end + cut, PassageSize::default());
            }
            if self.passages.len() == MAX_PASSAGES {
                return;
            }
            let position = (self.passages.len() as u32) << TOKEN_BITS | u32::from(size.tokens);
            let term = self.vocabulary.intern(&text[token.span.clone()]);
            self.postings.push(term, position);
            size.add(&token);
            last_end = token.span.end;
        }
        if size.tokens > 0 {
            self.add_passage(field, start..text.len(), size);
        }
    }

    fn add_passage(&mut self, field: Field, span: Range<usize>, size: PassageSize) {
        self.passages.push(Passage {
            document: self.documents.len() as u32,
            span: span.start as u32..span.end as u32,
            length: size.length,
            field,
            removed: false,
        });
    }
}

impl Passage {
    pub(super) fn location(&self, token: usize) -> Location {
        Location {
            field: self.field,
            span: self.span.start as usize..self.span.end as usize,
            token,
        }
    }
}

impl Totals {
    fn count(&mut self, passages: &[Passage], sign: i64) {
        self.documents += sign;
        for passage in passages {
            self.passages += sign * i64::from(passage.field == Field::Body);
            self.length += sign * i64::from(passage.length);
        }
    }
}
