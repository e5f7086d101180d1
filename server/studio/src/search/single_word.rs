//! Orders the hits for a query of one Russian word by the words that they really have.
//!
//! The index knows only stems, and `работа` shares its stem with `работать`. In a longer query the
//! other words decide. In a query of one word, only the text of the hits can.

use std::collections::BTreeSet;

use super::forms::forms;
use super::terms::normal_spelling;
use super::tokens::tokens;
use super::words::words;

/// What a hit's score is multiplied by if it shows a form of the word and another hit does not.
const FORM_FACTOR: f32 = 3.0;

/// The possible forms of a query's one word.
pub(crate) struct SingleWord(BTreeSet<String>);

impl SingleWord {
    /// So many hits are compared whatever the limit is, so that the limit never changes the order.
    pub(crate) const HITS: usize = 5;

    /// `None` unless the query is one Russian word, question words and prepositions aside.
    pub(crate) fn of(query: &str) -> Option<Self> {
        let mut words = words(query).into_iter().filter(|word| !word.function_word);
        let word = words.next().filter(|_| words.next().is_none())?;
        Some(Self(forms(&word.spelling))).filter(|it| !it.0.is_empty())
    }

    /// Reorders hits that are best first. `parts` gives a hit's texts and its score.
    pub(crate) fn reorder<T>(&self, hits: &mut [T], parts: fn(&mut T) -> ([&str; 2], &mut f32)) {
        let count = hits.len().min(Self::HITS);
        let hits = &mut hits[..count];
        let has_form = |hit: &mut T| parts(hit).0.iter().any(|text| self.is_in(text));
        let with_form: Vec<bool> = hits.iter_mut().map(has_form).collect();
        if !with_form.contains(&false) {
            return;
        }
        for at in (0..count).filter(|&at| with_form[at]) {
            let score = parts(&mut hits[at]).1;
            *score *= FORM_FACTOR;
            let score = *score;
            let place = hits[..at].iter_mut().position(|hit| *parts(hit).1 < score);
            hits[place.unwrap_or(at)..=at].rotate_right(1);
        }
    }

    fn is_in(&self, text: &str) -> bool {
        tokens(text).any(|token| self.0.contains(&normal_spelling(&text[token.span])))
    }
}
