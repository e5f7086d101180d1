//! Scores documents: BM25 of the whole and of its best passage, the title, and how close
//! together the query's words are.

use std::ops::Range;

use super::index::{Field, Index};
use super::passages::TOKEN_BITS;
use super::query::{Clause, Query};

/// BM25's usual constants.
const K1: f32 = 1.2;
const B: f32 = 0.75;
/// BM25 is split evenly between a document and its best passage.
const HALF: f32 = 0.5;
/// Words are close if they are within this many tokens, or twice as many in Han text.
const WINDOW: u32 = 12;
/// Closeness is measured in at least this many documents, and in this many passages of each.
pub(super) const CANDIDATES: usize = 40;
const CANDIDATE_PASSAGES: usize = 4;

/// A document that matches.
#[derive(Debug)]
pub(crate) struct Hit {
    pub(crate) document: u32,
    /// Always above 0.
    pub(crate) score: f32,
    /// The passage to show: of the body if any matches, else of the title, else of the labels.
    pub(crate) location: Location,
}

/// Where a match is.
#[derive(Clone, Debug)]
pub(crate) struct Location {
    pub(crate) field: Field,
    /// The passage, as bytes of the field's text.
    pub(crate) span: Range<usize>,
    /// The number of the token in the passage at which the query's words are closest together.
    pub(crate) token: usize,
}

/// The hits of one phrasing.
pub(super) struct Ranking {
    /// Best first.
    pub(super) hits: Vec<Hit>,
    /// Roughly the share of the phrasing's words that its best hit has. It is 0 only without hits.
    pub(super) coverage: f32,
}

impl Index {
    /// The best `limit` documents among those `wanted`.
    pub(super) fn ranking(
        &self,
        text: &str,
        limit: usize,
        wanted: impl Fn(u32) -> bool,
    ) -> Ranking {
        let scores = Scores::new(self, Query::new(text, self));
        let mut candidates: Vec<(f32, u32)> = (0..)
            .zip(&scores.documents)
            .filter(|&(document, &score)| score > 0.0 && wanted(document))
            .map(|(document, score)| (score + scores.best_passage(document), document))
            .collect();
        keep_best(&mut candidates, limit);
        let mut hits: Vec<Hit> =
            candidates.iter().filter_map(|&(_, document)| scores.hit(document)).collect();
        hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        Ranking { coverage: hits.first().map_or(0.0, |best| scores.coverage(best.document)), hits }
    }
}

struct Scores<'a> {
    index: &'a Index,
    /// The query, with each clause's weight multiplied by its rarity.
    query: Query,
    documents: Vec<f32>,
    passages: Vec<f32>,
}

impl<'a> Scores<'a> {
    fn new(index: &'a Index, mut query: Query) -> Self {
        let mut documents = vec![0.0; index.documents.len()];
        let mut passages = vec![0.0; index.passages.len()];
        for clause in &mut query.clauses {
            let by_passage = clause.positions.chunk_by(|a, b| a >> TOKEN_BITS == b >> TOKEN_BITS);
            let counts: Vec<_> =
                by_passage.map(|run| (run[0] >> TOKEN_BITS, run.len() as u32)).collect();
            clause.weight *= rarity(counts.len(), index.live.passages as usize);
            add_clause(index, clause, &counts, &mut documents, &mut passages);
        }
        Self { index, query, documents, passages }
    }

    fn best_passage(&self, document: u32) -> f32 {
        let Range { start, end } = self.index.documents[document as usize].passages;
        let scores = &self.passages[start as usize..end as usize];
        scores.iter().copied().fold(0.0, f32::max)
    }

    fn coverage(&self, document: u32) -> f32 {
        let (words, passages) =
            (&self.query.words, &self.index.documents[document as usize].passages);
        let found = words.iter().filter(|positions| {
            let first = positions.partition_point(|it| it >> TOKEN_BITS < passages.start);
            positions.get(first).is_some_and(|it| it >> TOKEN_BITS < passages.end)
        });
        (found.count() + 1) as f32 / (words.len() + 1) as f32
    }

    fn hit(&self, document: u32) -> Option<Hit> {
        let index = self.index;
        let passages = index.documents[document as usize].passages.clone();
        let mut matching: Vec<(f32, u32)> = passages
            .map(|passage| (self.passages[passage as usize], passage))
            .filter(|&(score, _)| score > 0.0)
            .collect();
        keep_best(&mut matching, CANDIDATE_PASSAGES);
        let scored = matching.into_iter().map(|(score, number)| {
            let (closeness, token) = self.closeness(number);
            (score + closeness, index.passages[number as usize].location(token))
        });
        let scored = Vec::from_iter(scored);
        let best = scored.iter().map(|(score, _)| *score).fold(0.0, f32::max);
        let rank = |(score, location): &(f32, Location)| (location.field, *score);
        let (_, location) =
            scored.into_iter().reduce(|a, b| if rank(&b) > rank(&a) { b } else { a })?;
        Some(Hit { document, score: self.documents[document as usize] + best, location })
    }

    /// Finds the window of the passage in which the distinct clauses weigh most. Returns that
    /// weight, and the window's first matching token.
    fn closeness(&self, passage: u32) -> (f32, usize) {
        let clauses = &self.query.clauses;
        let mut matches = Vec::new();
        for (number, clause) in clauses.iter().enumerate() {
            let first = clause.positions.partition_point(|p| p >> TOKEN_BITS < passage);
            let inside = clause.positions[first..].iter();
            let inside = inside.take_while(|&p| p >> TOKEN_BITS == passage);
            matches.extend(inside.map(|p| (p - (passage << TOKEN_BITS), number)));
        }
        matches.sort_unstable();
        let width = if self.query.spaceless { 2 * WINDOW } else { WINDOW };
        let (mut best, mut weight) = ((0.0, 0), 0.0f64);
        let mut in_window = vec![0_u32; clauses.len()];
        let mut ahead = matches.iter().peekable();
        for &(start, leaving) in &matches {
            while let Some(&(_, entering)) = ahead.next_if(|next| next.0 < start + width) {
                in_window[entering] += 1;
                if in_window[entering] == 1 {
                    weight += f64::from(clauses[entering].weight);
                }
            }
            if weight as f32 > best.0 {
                best = (weight as f32, start as usize);
            }
            in_window[leaving] -= 1;
            if in_window[leaving] == 0 {
                weight -= f64::from(clauses[leaving].weight);
            }
        }
        best
    }
}

/// Adds one clause's BM25 to every passage and document that has it. `counts` holds those passages,
/// each with its number of occurrences.
fn add_clause(
    index: &Index,
    clause: &Clause,
    counts: &[(u32, u32)],
    documents: &mut [f32],
    passages: &mut [f32],
) {
    let per_length = |units: i64| units.max(1) as f32 / index.live.length as f32;
    let (per_passage, per_document) =
        (per_length(index.live.passages), per_length(index.live.documents));
    let passage = |number: u32| &index.passages[number as usize];
    for group in counts.chunk_by(|a, b| passage(a.0).document == passage(b.0).document) {
        let mut total = 0;
        for &(number, count) in group {
            let length = f32::from(passage(number).length) * per_passage;
            passages[number as usize] += HALF * clause.weight * term_frequency(count, length);
            total += count;
        }
        let first = passage(group[0].0);
        let length = index.documents[first.document as usize].length as f32 * per_document;
        let in_title = f32::from(first.field == Field::Title && !clause.is_number);
        documents[first.document as usize] +=
            clause.weight * (HALF * term_frequency(total, length) + in_title);
    }
}

/// BM25's inverse document frequency, over passages. Always above 0.
fn rarity(matching: usize, all: usize) -> f32 {
    // `f32::ln_1p` would make the process load the C math library for this one call.
    libm::log1pf((all.saturating_sub(matching) as f32 + 0.5) / (matching as f32 + 0.5))
}

/// BM25's term frequency, for a text `length` times as long as the average.
fn term_frequency(count: u32, length: f32) -> f32 {
    let count = count as f32;
    count * (K1 + 1.0) / (count + K1 * (1.0 - B + B * length))
}

/// Keeps the `count` highest scores, in order. Of equal ones the lower number is first.
fn keep_best(scored: &mut Vec<(f32, u32)>, count: usize) {
    let order = |a: &(f32, u32), b: &(f32, u32)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
    if scored.len() > count {
        scored.select_nth_unstable_by(count, order);
        scored.truncate(count);
    }
    scored.sort_unstable_by(order);
}
