//! Cuts the part of a passage that a hit shows.

use unicode_normalization::UnicodeNormalization;

use super::characters::{Class, class};
use super::passages::sentence_start;
use super::tokens::tokens;

const MAX_CHARS: usize = 400;
/// The most characters shown before the match, when the passage is too long to show whole.
const MAX_LEAD: usize = 140;

/// An excerpt of a passage, on one line.
pub(crate) struct Snippet {
    /// The excerpt as NFC, with `…` where the passage is cut.
    pub(crate) text: String,
    /// The byte of the passage at which it starts.
    pub(crate) start: usize,
}

/// The text around the passage's token number `token`, from the start of its sentence if that is near.
pub(crate) fn snippet(passage: &str, token: usize) -> Snippet {
    let focus = tokens(passage).nth(token).map_or(0, |token| token.span.start);
    let start = if visible_offsets(passage).nth(MAX_CHARS).is_none() {
        0
    } else {
        snippet_start(&passage[..focus])
    };
    let rest = &passage[start..];
    let end = visible_offsets(rest).nth(MAX_CHARS).map_or(rest.len(), |end| {
        let space = rest[..end].rfind(char::is_whitespace);
        space.filter(|space| end - space < 60).unwrap_or(end)
    });
    let words: Vec<_> = rest[..end].split_whitespace().collect();
    // Combining marks are not counted as visible, so a flood of them needs its own limit.
    let mut text: String = words.join(" ").nfc().take(2 * MAX_CHARS).collect();
    if start > 0 {
        text.insert(0, '…');
    }
    if !rest[end..].trim().is_empty() {
        text.push('…');
    }
    Snippet { text, start: passage.len() - rest.trim_start().len() }
}

/// Chooses where the snippet starts, given the text before the match.
fn snippet_start(before: &str) -> usize {
    let Some(earliest) = visible_offsets(before).rev().nth(MAX_LEAD) else {
        return 0;
    };
    let lead = &before[earliest..];
    let boundary = sentence_start(lead).or_else(|| lead.find(char::is_whitespace));
    earliest + boundary.unwrap_or(0)
}

/// The offset of each character that takes room: marks and repeated spaces do not.
fn visible_offsets(text: &str) -> impl DoubleEndedIterator<Item = usize> {
    let takes_room = |&(at, c): &(usize, char)| match class(c) {
        Class::Mark => false,
        Class::Gap => !(c.is_whitespace() && text[..at].ends_with(char::is_whitespace)),
        _ => true,
    };
    text.char_indices().filter(takes_room).map(|(at, _)| at)
}
