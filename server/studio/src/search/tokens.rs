//! Cuts text into words, and scripts written without spaces into characters.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use super::terms::is_one_script_in_disguise;

/// A word or a single character of the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Token {
    pub(super) span: Range<usize>,
    /// A character of a script that does not mark where its words end.
    pub(super) spaceless: bool,
}

/// The tokens of `text`, in order. Numbers joined by a colon (`16:9`) are one token.
pub(super) fn tokens(text: &str) -> Tokens<'_> {
    Tokens { text, at: 0, split_until: 0 }
}

pub(super) struct Tokens<'a> {
    text: &'a str,
    at: usize,
    /// The end of a word that is being handed out one script at a time.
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
            if !mixed || is_one_script_in_disguise(word) {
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

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Latin,
    Cyrillic,
    /// A digit, or a letter of another alphabet.
    Other,
    /// Han, kana, Hangul or Thai.
    Spaceless,
    /// Belongs to the character before it.
    Mark,
    Gap,
}

#[inline]
pub(super) fn class(c: char) -> Class {
    match c {
        'a'..='z' | 'A'..='Z' => Class::Latin,
        '0'..='9' => Class::Other,
        '\0'..='\x7f' => Class::Gap,
        'Ѐ'..='ҁ' => Class::Cyrillic,
        '\u{4e00}'..='\u{9fff}' => Class::Spaceless,
        _ => rare_class(c),
    }
}

fn rare_class(c: char) -> Class {
    match c {
        // The vowels and finals of a decomposed Hangul syllable.
        '\u{1160}'..='\u{11ff}' => Class::Mark,
        _ if is_invisible(c) || is_combining_mark(c) => Class::Mark,
        _ if !c.is_alphanumeric() => Class::Gap,
        'À'..='ɏ' | 'Ḁ'..='ỿ' => Class::Latin,
        'Ҋ'..='ԯ' => Class::Cyrillic,
        '\u{e00}'..='\u{eff}'
        | '\u{1100}'..='\u{115f}'
        | '\u{3005}'..='\u{4dbf}'
        | '\u{ac00}'..='\u{d7a3}'
        | '\u{f900}'..='\u{faff}'
        | '\u{20000}'..='\u{3ffff}' => Class::Spaceless,
        _ => Class::Other,
    }
}

/// Soft hyphens, joiners and variation selectors, which pasted text carries inside its words.
pub(super) fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{ad}' | '\u{200c}' | '\u{200d}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}'
    )
}
