//! Finds the words of a query that no entry has, and the nearest words that one does.
//!
//! The index has only stems. The word behind a stem is read from a passage that has it.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde::Serialize;
use strsim::osa_distance;

use super::index::Index;
use super::passages::TOKEN_BITS;
use super::query::{Places, followed_by};
use super::ranking::Location;
use super::terms::{fold, term};
use super::tokens::{is_attached, tokens};
use super::vocabulary::TermId;
use super::words::{Word, words};

/// So many unmatched words get their nearest. Any others are only named.
const WORDS_WITH_NEAREST: usize = 8;
const NEAREST: usize = 3;
/// For each word, so many stems are compared with it, and so many are read from the files.
const COMPARED_STEMS: usize = 20_000;
const READ_STEMS: usize = 4;
/// The nearest stem is read in so many passages, since they may have different words with it.
const READ_PASSAGES: usize = 3;
/// Anything shorter is near to too much, and anything longer is not a word.
const WORD_CHARS: std::ops::RangeInclusive<usize> = 3..=32;
/// A word of this many letters may have two slips in it. A shorter one may have one.
const TWO_SLIPS_CHARS: usize = 6;
/// The most letters in an ending.
const ENDING_CHARS: usize = 4;

/// A word of the query that no entry has in any form.
#[derive(Debug, Serialize)]
pub struct Unmatched {
    /// As the query has it.
    pub word: String,
    /// As the entries have them, the nearest first.
    pub nearest: Vec<String>,
}

/// Says whether a document is searched.
type Wanted<'a> = &'a dyn Fn(u32) -> bool;
/// Gives the text of a document around a location.
type Reader<'a> = &'a dyn Fn(u32, &Location) -> String;

impl Index {
    /// The unmatched words in the order of the query, each once.
    pub(crate) fn unmatched(&self, query: &str, wanted: Wanted, read: Reader) -> Vec<Unmatched> {
        let words = words(query);
        let (mut seen, mut unmatched) = (BTreeSet::new(), Vec::<Unmatched>::new());
        let mut spaceless_end = None;
        for parts in words.chunk_by(|_, next| next.attached) {
            let (first, end) = (&parts[0], parts[parts.len() - 1].span.end);
            let written = &query[first.span.start..end];
            if first.function_word || !seen.insert(fold(written)) || self.has(parts, wanted) {
                continue;
            }
            match unmatched.last_mut() {
                // Han characters that stand together are named together.
                Some(last) if first.spaceless && spaceless_end == Some(first.span.start) => {
                    last.word.push_str(written);
                }
                _ => {
                    let has_room = unmatched.len() < WORDS_WITH_NEAREST;
                    let letters = parts.iter().find(|part| has_room && can_be_misspelt(part));
                    let nearest = letters.map(|word| self.nearest(word, wanted, read));
                    let nearest = nearest.unwrap_or_default();
                    unmatched.push(Unmatched { word: written.to_owned(), nearest });
                }
            }
            spaceless_end = first.spaceless.then_some(end);
        }
        unmatched
    }

    /// Whether a wanted document has the word, or the parts of a word such as `veo3` side by side.
    fn has(&self, parts: &[Word], wanted: Wanted) -> bool {
        if let [word] = parts {
            let occurs = |term| self.next_position(term, 0, wanted).is_some();
            return word.own_terms(self).into_iter().any(occurs)
                || word.form_terms(self).into_iter().any(occurs);
        }
        let lists = parts.iter().rev().map(|part| Places::of(part, self).forms);
        let starts = lists.reduce(|rest, part| followed_by(&part, &rest).into());
        starts.unwrap_or_default().iter().any(|&start| wanted(self.passage_at(start).document))
    }

    fn nearest(&self, word: &Word, wanted: Wanted, read: Reader) -> Vec<String> {
        let stems = self.near_stems(word).into_iter();
        let places = stems.filter_map(|stem| Some((stem, self.next_position(stem, 0, wanted)?)));
        let mut found = Vec::new();
        for (stem, first) in places.take(READ_STEMS) {
            let in_next_passage = |position: &u32| {
                let passage_end = position | ((1 << TOKEN_BITS) - 1);
                self.next_position(stem, passage_end, wanted)
            };
            let passages = if found.is_empty() { READ_PASSAGES } else { 1 };
            let positions = std::iter::successors(Some(first), in_next_passage).take(passages);
            let spellings = positions.flat_map(|position| {
                let (passage, token) = (self.passage_at(position), position % (1 << TOKEN_BITS));
                let text = read(passage.document, &passage.location(token as usize));
                words_with_stem(&text, self.vocabulary.spelling(stem))
            });
            found.extend(spellings.map(|it| (osa_distance(&word.spelling, &fold(&it)), it)).min());
        }
        found.sort_by_key(|&(distance, _)| distance);
        found.into_iter().take(NEAREST).map(|(_, spelling)| spelling).collect()
    }

    /// The stems that are a slip or two from the word: the nearest first, and then the commonest.
    fn near_stems(&self, word: &Word) -> Vec<TermId> {
        let (spelling, vocabulary) = (&word.spelling, &self.vocabulary);
        let length = spelling.chars().count();
        let slips = if length < TWO_SLIPS_CHARS { 1 } else { 2 };
        let lengths = word.term.chars().count().saturating_sub(slips).max(2)..=length + slips;
        let compared = vocabulary
            .with_similar_letters(&word.term, slips)
            .chain(vocabulary.with_similar_letters(spelling, slips))
            .map(|id| (id, vocabulary.spelling(id)))
            .filter(|(_, stem)| lengths.contains(&stem.chars().count()));
        let mut near = Vec::new();
        for (id, stem) in compared.take(COMPARED_STEMS) {
            let distance = osa_distance(&word.term, stem).min(osa_distance(spelling, stem));
            // At least half of the stem must be right.
            if distance <= slips && 2 * distance < stem.chars().count() {
                near.push((distance, id));
            }
        }
        // A slip in an ending keeps the stemmer from removing it: `lightnig`.
        let ends = spelling.char_indices().skip(*WORD_CHARS.start()).map(|(at, _)| at);
        let endings = ends.filter(|&at| spelling[at..].chars().count() <= ENDING_CHARS);
        let half = |&at: &usize| 2 * at > spelling.len();
        near.extend(
            endings.filter(half).filter_map(|at| Some((1, vocabulary.find(&spelling[..at])?))),
        );
        near.sort_unstable_by_key(|&(distance, id)| {
            (distance, Reverse(self.postings.bytes(id)), id)
        });
        let mut seen = BTreeSet::new();
        near.into_iter().map(|(_, id)| id).filter(|&id| seen.insert(id)).collect()
    }
}

fn can_be_misspelt(word: &Word) -> bool {
    WORD_CHARS.contains(&word.spelling.chars().count())
        && word.spelling.contains(char::is_alphabetic)
}

/// The words of the text that have this stem, each with any digits that are attached to it.
fn words_with_stem(text: &str, stem: &str) -> Vec<String> {
    let tokens: Vec<_> = tokens(text).collect();
    tokens
        .chunk_by(|first, second| is_attached(text, first, second))
        .filter(|parts| parts.iter().any(|part| term(&text[part.span.clone()]) == stem))
        .map(|parts| text[parts[0].span.start..parts[parts.len() - 1].span.end].to_owned())
        .collect()
}
