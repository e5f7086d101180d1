//! Quoting a caller's input in a message of bounded size.

use std::borrow::Cow;

/// The text if it has at most `limit` characters, or else its start and its end.
pub(crate) fn cut(text: &str, limit: usize) -> Cow<'_, str> {
    if text.chars().nth(limit).is_none() {
        return text.into();
    }
    let tail = limit / 3;
    let head = (limit - tail).saturating_sub(1);
    let start = (text.char_indices().nth(head)).map_or(0, |(at, _)| at);
    let end = (text.char_indices().rev().take(tail).last()).map_or(text.len(), |(at, _)| at);
    format!("{}…{}", &text[..start], &text[end..]).into()
}

/// The candidate that is spelled most like `word`.
pub(crate) fn nearest<'a>(
    word: &str,
    candidates: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let word = cut(word, 64).to_lowercase();
    let likeness = |candidate: &str| {
        let part = word.len() > 2 && (candidate.contains(&word) || word.contains(candidate));
        strsim::normalized_damerau_levenshtein(&word, candidate) + f64::from(u8::from(part)) / 2.0
    };
    candidates.min_by(|a, b| likeness(b).total_cmp(&likeness(a)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_keeps_both_ends_and_whole_characters() {
        assert_eq!(cut("я界🎬я界🎬", 6), "я界🎬я界🎬");
        assert_eq!(cut("я界🎬-я界🎬", 6), "я界🎬…界🎬");
    }
}
