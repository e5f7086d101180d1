//! Cuts text into words, and scripts written without spaces into characters.

use std::ops::Range;

use super::characters::{Class, class};
use super::terms::is_layout_typo;

/// A word or a single character of the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Token {
    pub(super) span: Range<usize>,
    /// Whether this is one character of a script that is written without spaces.
    pub(super) spaceless: bool,
}

/// The tokens of `text`, in order. Numbers joined by a colon (`16:9`) are one token.
pub(super) fn tokens(text: &str) -> Tokens<'_> {
    Tokens { text, at: 0, split_until: 0 }
}

pub(super) struct Tokens<'a> {
    text: &'a str,
    at: usize,
    /// The end of a mixed word that is being split into one token for each script.
    split_until: usize,
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        let (skipped, first) = self.text[self.at..]
            .char_indices()
            .find(|&(_, c)| !matches!(class(c), Class::Gap | Class::Mark))?;
        let start = self.at + skipped;
        let spaceless = class(first) == Class::Spaceless;
        self.at = if spaceless {
            let after = start + first.len_utf8();
            after + length_while(&self.text[after..], |c| c == Class::Mark)
        } else {
            self.word_end(start)
        };
        Some(Token { span: start..self.at, spaceless })
    }
}

impl Tokens<'_> {
    fn word_end(&mut self, start: usize) -> usize {
        if start >= self.split_until {
            let (word, mixed) = word(&self.text[start..]);
            if !mixed || is_layout_typo(word) {
                return start + word.len();
            }
            self.split_until = start + word.len();
        }
        let mut script = None;
        let length = length_while(&self.text[start..self.split_until], |class| {
            !matches!(class, Class::Latin | Class::Cyrillic)
                || *script.get_or_insert(class) == class
        });
        start + length
    }
}

/// The word that `text` starts with, and whether it has both Latin and Cyrillic letters.
fn word(text: &str) -> (&str, bool) {
    let (mut latin, mut cyrillic) = (false, false);
    let mut end = text.len();
    for (at, c) in text.char_indices() {
        match class(c) {
            Class::Latin => latin = true,
            Class::Cyrillic => cyrillic = true,
            Class::Other | Class::Mark => {}
            Class::Gap if joins_numbers(text, at, c) => {}
            Class::Gap | Class::Spaceless => {
                end = at;
                break;
            }
        }
    }
    (&text[..end], latin && cyrillic)
}

fn joins_numbers(text: &str, at: usize, c: char) -> bool {
    matches!(c, ':' | '：')
        && text[..at].ends_with(char::is_numeric)
        && text[at + c.len_utf8()..].starts_with(char::is_numeric)
}

fn length_while(text: &str, mut keep: impl FnMut(Class) -> bool) -> usize {
    text.find(|c| !keep(class(c))).unwrap_or(text.len())
}
