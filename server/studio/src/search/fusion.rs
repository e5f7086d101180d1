//! Makes one ranking of those of several phrasings.
//!
//! Scores are fused, not ranks: the first hit of a phrasing that matches one word by chance must
//! not count as much as that of a phrasing that matches whole.

use std::cell::Cell;
use std::collections::BTreeMap;

use super::index::Index;
use super::ranking::{CANDIDATES, Hit};

/// A document has its best score in full, this part of its second, as much again of its third...
const AGREEMENT: f32 = 0.5;

impl Index {
    /// The best `limit` documents, and for each document number whether it matches at all.
    pub(crate) fn search_all(&self, phrasings: &[&str], limit: usize) -> (Vec<Hit>, Vec<bool>) {
        let mut matched = vec![false; self.documents.len()];
        let marks = Cell::from_mut(&mut matched[..]).as_slice_of_cells();
        let hits = self.search(phrasings, limit, |document| {
            marks[document as usize].set(true);
            limit > 0
        });
        (hits, matched)
    }

    /// The best `limit` documents among those `wanted`, best first.
    pub(crate) fn search(
        &self,
        phrasings: &[&str],
        limit: usize,
        wanted: impl Fn(u32) -> bool,
    ) -> Vec<Hit> {
        let ranking = |text: &&str| self.ranking(text, limit.max(CANDIDATES), &wanted);
        let rankings: Vec<_> = phrasings.iter().map(ranking).collect();
        let best_coverage = rankings.iter().map(|it| it.coverage).fold(0.0, f32::max);
        let mut hits = Vec::new();
        for ranking in rankings {
            let weight = ranking.coverage / best_coverage;
            hits.extend(
                ranking.hits.into_iter().map(|hit| Hit { score: hit.score * weight, ..hit }),
            );
        }
        hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        // For each document, its place in `fused` and the part of its last score that counted.
        let (mut fused, mut seen) = (Vec::<Hit>::new(), BTreeMap::new());
        for hit in hits {
            let (at, part) = seen.entry(hit.document).or_insert((fused.len(), 1.0));
            match fused.get_mut(*at) {
                Some(best) => {
                    *part *= AGREEMENT;
                    best.score += *part * hit.score;
                }
                None => fused.push(hit),
            }
        }
        fused.sort_by(|a, b| b.score.total_cmp(&a.score));
        fused.truncate(limit);
        fused
    }
}
