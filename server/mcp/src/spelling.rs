//! Suggests what a misspelt name was meant to be.

use hermes_studio_core::reply::shorten;

/// The candidate that is spelled most like `word`.
pub(crate) fn nearest<'a>(
    word: &str,
    candidates: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let word = shorten(word, 64).to_lowercase();
    let likeness = |candidate: &str| {
        let part = word.len() > 2 && (candidate.contains(&word) || word.contains(candidate));
        strsim::normalized_damerau_levenshtein(&word, candidate) + f64::from(u8::from(part)) / 2.0
    };
    candidates.min_by(|a, b| likeness(b).total_cmp(&likeness(a)))
}
