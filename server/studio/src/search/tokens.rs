//! Cuts text into words, and scripts written without spaces into characters.

use std::ops::Range;

use super::characters::{Class, class};
use super::terms::is_layout_typo;

/// A word in which letters and digits change places more often is a hash or an id, and stays whole.
const MAX_CHANGES: usize = 3;

/// A word or a single character of the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Token {
    pub(super) span: Range<usize>,
    /// Whether this is an emoji, or one character of a script that is written without spaces.
    pub(super) spaceless: bool,
}

/// The tokens of `text`, in order. Numbers joined by a colon (`16:9`) are one token. The letters
/// and the digits of `veo3` are two, so that it is indexed as `Veo 3` is.
pub(super) fn tokens(text: &str) -> Tokens<'_> {
    Tokens { text, at: 0, split_until: 0 }
}

/// Whether two tokens are the letters and the digits of one word.
pub(super) fn is_attached(text: &str, first: &Token, second: &Token) -> bool {
    let is_number = |token: &Token| text[token.span.start..].starts_with(char::is_numeric);
    first.span.end == second.span.start
        && !(first.spaceless || second.spaceless)
        && is_number(first) != is_number(second)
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
        let spaceless = matches!(class(first), Class::Spaceless | Class::Emoji);
        self.at = if class(first) == Class::Emoji {
            start + emoji_length(&self.text[start..])
        } else if spaceless {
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
            let mut run = Run::at_start_of(&self.text[start..]);
            if let Some(end) = run.first_change.filter(|_| run.changes <= MAX_CHANGES) {
                run = Run::at_start_of(&run.text[..end]);
            }
            if !run.mixed || is_layout_typo(run.text) {
                return start + run.text.len();
            }
            self.split_until = start + run.text.len();
        }
        let mut script = None;
        let length = length_while(&self.text[start..self.split_until], |class| {
            !matches!(class, Class::Latin | Class::Cyrillic)
                || *script.get_or_insert(class) == class
        });
        start + length
    }
}

/// Letters and digits with nothing between them.
struct Run<'a> {
    text: &'a str,
    /// Whether it has both Latin and Cyrillic letters.
    mixed: bool,
    /// How often a digit follows a letter or a letter a digit, and where that first happens.
    changes: usize,
    first_change: Option<usize>,
}

impl<'a> Run<'a> {
    fn at_start_of(text: &'a str) -> Self {
        let mut run = Self { text, mixed: false, changes: 0, first_change: None };
        let (mut latin, mut cyrillic, mut in_digits) = (false, false, false);
        for (at, c) in text.char_indices() {
            let class = class(c);
            match class {
                Class::Latin => latin = true,
                Class::Cyrillic => cyrillic = true,
                Class::Other => {}
                Class::Mark => continue,
                Class::Gap if joins_numbers(text, at, c) => continue,
                Class::Gap | Class::Spaceless | Class::Emoji => {
                    run.text = &text[..at];
                    break;
                }
            }
            let is_digit = class == Class::Other && c.is_numeric();
            if is_digit != in_digits && at > 0 {
                run.changes += 1;
                run.first_change.get_or_insert(at);
            }
            in_digits = is_digit;
        }
        Self { mixed: latin && cyrillic, ..run }
    }
}

/// The length of what shows as one picture: a flag's two letters, or emoji with joiners between.
fn emoji_length(text: &str) -> usize {
    let is_flag_letter = |c| ('\u{1f1e6}'..='\u{1f1ff}').contains(&c);
    let mut pairs = text.chars().zip(text.char_indices().skip(1)).enumerate();
    let end = pairs.find(|&(count, (before, (_, c)))| match class(c) {
        Class::Mark => false,
        Class::Emoji if is_flag_letter(c) => count > 0 || !is_flag_letter(before),
        Class::Emoji => before != '\u{200d}',
        _ => true,
    });
    end.map_or(text.len(), |(_, (_, (at, _)))| at)
}

fn joins_numbers(text: &str, at: usize, c: char) -> bool {
    matches!(c, ':' | '：')
        && text[..at].ends_with(char::is_numeric)
        && text[at + c.len_utf8()..].starts_with(char::is_numeric)
}

fn length_while(text: &str, mut keep: impl FnMut(Class) -> bool) -> usize {
    text.find(|c| !keep(class(c))).unwrap_or(text.len())
}
