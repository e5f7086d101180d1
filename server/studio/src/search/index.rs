//! The index: documents, their passages, and where each term stands.
//!
//! It only grows. A removed document's positions stay and are passed over, so an edit
//! costs what the edited text does, and scores are those of an index built afresh.

use std::ops::Range;

use super::passages::{Extent, TOKEN_BITS};
use super::postings::Postings;
use super::tokens::tokens;
use super::vocabulary::{TermId, Vocabulary};

/// All that a position can number. 256 MiB of prose makes a thirtieth of it.
const MAX_PASSAGES: usize = 1 << (u32::BITS - TOKEN_BITS);

/// What is indexed of one entry.
#[derive(Default)]
pub(crate) struct Document<'a> {
    pub(crate) title: &'a str,
    /// Words about the text that are no part of it: tags, a file name.
    pub(crate) labels: &'a str,
    pub(crate) body: &'a str,
}

/// One of a [`Document`]'s texts. Of those that match, a hit shows the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Field {
    Labels,
    Title,
    Body,
}

#[derive(Default)]
pub(crate) struct Index {
    pub(super) vocabulary: Vocabulary,
    postings: Postings,
    pub(super) passages: Vec<Passage>,
    pub(super) documents: Vec<Indexed>,
    /// Sums over the documents that have not been removed.
    pub(super) live: Totals,
    removed: Totals,
}

pub(super) struct Passage {
    pub(super) document: u32,
    /// Bytes of the field's text.
    pub(super) span: Range<u32>,
    pub(super) length: u16,
    pub(super) field: Field,
    removed: bool,
}

pub(super) struct Indexed {
    pub(super) passages: Range<u32>,
    pub(super) length: u32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    pub(super) documents: i64,
    /// Those of bodies alone.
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
        self.documents.push(Indexed {
            passages: first as u32..self.passages.len() as u32,
            length: passages.iter().map(|p| u32::from(p.length)).sum(),
        });
        number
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
    pub(crate) fn is_wasteful(&self) -> bool {
        let size = |totals: Totals| totals.length + 100 * totals.documents;
        size(self.removed) > size(self.live) / 2 + 100_000
    }

    /// Frees the memory that only speeds up a run of additions.
    pub(crate) fn settle(&mut self) {
        self.vocabulary.forget_forms();
    }

    /// Where the term stands in the documents that have not been removed, ascending.
    pub(super) fn positions(&self, term: TermId) -> Vec<u32> {
        let mut positions = self.postings.positions(term);
        if self.removed.documents > 0 {
            positions.retain(|position| !self.passages[(position >> TOKEN_BITS) as usize].removed);
        }
        positions
    }

    /// What `positions` would have to read.
    pub(super) fn list_bytes(&self, term: TermId) -> usize {
        self.postings.bytes(term)
    }

    fn add_field(&mut self, field: Field, text: &str) {
        let (mut start, mut last_end) = (0, 0);
        let mut extent = Extent::default();
        for token in tokens(text) {
            if let Some(cut) = extent.end_in(&text[last_end..token.span.start]) {
                self.add_passage(field, start..last_end + cut, extent);
                (start, extent) = (last_end + cut, Extent::default());
            }
            if self.passages.len() == MAX_PASSAGES {
                return;
            }
            let position = (self.passages.len() as u32) << TOKEN_BITS | u32::from(extent.tokens);
            let term = self.vocabulary.intern(&text[token.span.clone()]);
            self.postings.push(term, position);
            extent.add(&token);
            last_end = token.span.end;
        }
        if extent.tokens > 0 {
            self.add_passage(field, start..text.len(), extent);
        }
    }

    fn add_passage(&mut self, field: Field, span: Range<usize>, extent: Extent) {
        self.passages.push(Passage {
            document: self.documents.len() as u32,
            span: span.start as u32..span.end as u32,
            length: extent.length,
            field,
            removed: false,
        });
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
