//! Decides where one passage ends and the next begins.

use super::tokens::Token;

/// A position is its passage's number, then this many bits for the token within it.
pub(super) const TOKEN_BITS: u32 = 9;
/// One less than the bits can hold, so that positions in two passages are never adjacent.
const MAX_TOKENS: u16 = (1 << TOKEN_BITS) - 1;

/// What a word adds to a passage's length. A Han character adds 1, since most words have two.
pub(super) const WORD_LENGTH: u16 = 2;

/// The length that a passage needs before each kind of boundary can end it.
const MIN_BEFORE_HEADING: u16 = 16 * WORD_LENGTH;
const MIN_BEFORE_PARAGRAPH: u16 = 60 * WORD_LENGTH;
const MIN_BEFORE_SENTENCE: u16 = 160 * WORD_LENGTH;

/// The size of a passage so far.
#[derive(Clone, Copy, Default)]
pub(super) struct PassageSize {
    pub(super) tokens: u16,
    pub(super) length: u16,
}

impl PassageSize {
    pub(super) fn add(&mut self, token: &Token) {
        self.tokens += 1;
        self.length += if token.spaceless { 1 } else { WORD_LENGTH };
    }

    /// If the passage ends in `gap`, the text between two tokens, returns where the next one
    /// starts.
    pub(super) fn boundary_in(self, gap: &str) -> Option<usize> {
        if self.tokens == MAX_TOKENS {
            return Some(gap.len());
        }
        if self.length < MIN_BEFORE_HEADING || gap == " " || gap.is_empty() {
            return None;
        }
        let Some(line_end) = gap.rfind(['\n', '\r']) else {
            return sentence_start(gap).filter(|_| self.length >= MIN_BEFORE_SENTENCE);
        };
        let needed = if gap[line_end + 1..].starts_with('#') {
            MIN_BEFORE_HEADING
        } else if gap.matches('\n').count().max(gap.matches('\r').count()) > 1 {
            MIN_BEFORE_PARAGRAPH
        } else {
            MIN_BEFORE_SENTENCE
        };
        (self.length >= needed).then_some(line_end + 1)
    }
}

/// Returns the offset of the last sentence that starts inside `text`.
pub(super) fn sentence_start(text: &str) -> Option<usize> {
    text.char_indices().rev().find_map(|(at, c)| {
        let after = at + c.len_utf8();
        let ends = match c {
            '\n' | '\r' | '。' | '！' | '？' => true,
            '.' | '!' | '?' | '…' => text[after..].starts_with(char::is_whitespace),
            _ => false,
        };
        ends.then_some(after)
    })
}
