//! Ranked search over Russian, English and Chinese text. Nothing here does I/O.
//!
//! Text is cut into `tokens`, each is reduced to one of the `terms`, and the
//! `index` records where every term occurs. It keeps no text.

mod avoided;
mod characters;
mod forms;
mod fusion;
mod index;
mod passages;
mod postings;
mod query;
mod ranking;
mod single_word;
mod snippet;
mod sure_forms;
mod terms;
mod tokens;
mod unmatched;
mod vocabulary;
mod words;

pub(crate) use avoided::Avoided;
pub(crate) use index::{Document, Field, Index};
pub(crate) use ranking::Location;
pub(crate) use single_word::SingleWord;
pub(crate) use snippet::snippet;
pub(crate) use terms::fold;
pub use unmatched::Unmatched;

/// Scores each text against the query: higher is better, and 0 is no match.
pub(crate) fn rank(query: &str, texts: &[&str]) -> Vec<f32> {
    let mut index = Index::default();
    for body in texts {
        index.add(&Document { body, ..Document::default() });
    }
    let mut scores = vec![0.0; texts.len()];
    for hit in index.search(&[query], texts.len(), |_| true) {
        scores[hit.document as usize] = hit.score;
    }
    scores
}

#[cfg(test)]
mod tests;
