//! Reduces the many spellings of a word to one term.

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

use super::characters::{Class, class, is_invisible};

/// Longer runs of letters are hashes or encoded data; their beginning is enough.
const MAX_TERM_CHARS: usize = 64;

/// Latin letters and the Cyrillic ones that look the same in either case.
const LOOK_ALIKES: [(char, char); 12] = [
    ('a', 'а'),
    ('b', 'в'),
    ('c', 'с'),
    ('e', 'е'),
    ('h', 'н'),
    ('k', 'к'),
    ('m', 'м'),
    ('o', 'о'),
    ('p', 'р'),
    ('t', 'т'),
    ('x', 'х'),
    ('y', 'у'),
];

/// Those that look the same only as capitals.
const SMALL_LATIN: &str = "bhkmt";
const SMALL_CYRILLIC: &str = "внкмт";

/// Removes what a reader would not call a difference: letter case, Unicode form,
/// character width, stress marks, Latin accents, and `ё` against `е`. The result is NFC.
pub(crate) fn fold(text: &str) -> String {
    if text.chars().all(|c| c.is_ascii() || matches!(c, 'А'..='я')) {
        return text.to_lowercase();
    }
    let mut base = ' ';
    text.nfkd()
        .flat_map(char::to_lowercase)
        .filter(|&c| match c {
            '\u{300}' | '\u{301}' => false,
            '\u{308}' if base == 'е' => false,
            '\u{302}'..='\u{36f}' => !base.is_ascii(),
            _ if is_invisible(c) => false,
            _ => {
                base = c;
                true
            }
        })
        .map(|c| if c == 'ς' { 'σ' } else { c })
        .nfc()
        .collect()
}

/// The term under which a token is indexed and looked up.
pub(super) fn term(token: &str) -> String {
    stem(normal_spelling(token))
}

/// The token folded, and with its look-alike letters in one script.
pub(super) fn normal_spelling(token: &str) -> String {
    let mut word = fold(token);
    if let Some((end, _)) = word.char_indices().nth(MAX_TERM_CHARS) {
        word.truncate(end);
    }
    let has = |script| word.chars().any(|c| class(c) == script);
    if has(Class::Latin) && has(Class::Cyrillic) {
        word = by_small_letters(token, &word).or_else(|| in_one_script(&word)).unwrap_or(word);
    }
    word
}

pub(super) fn stem(word: String) -> String {
    let language = match word.chars().next_back().map(class) {
        Some(Class::Latin) => Algorithm::English,
        Some(Class::Cyrillic) => Algorithm::Russian,
        _ => return word,
    };
    Stemmer::create(language).stem(&word).into_owned()
}

/// Whether a word of Latin and Cyrillic letters is a typo made in the wrong keyboard layout
/// (`cвет` with a Latin `c`), and not two words run together (`AIвидео`).
pub(super) fn is_layout_typo(word: &str) -> bool {
    in_one_script(&fold(word)).is_some()
}

/// A folded word in the other alphabet, if each of its letters has a look-alike there.
pub(super) fn in_other_script(word: &str) -> Option<String> {
    rewrite(word, word.starts_with(|c| class(c) == Class::Latin)).filter(|other| other != word)
}

/// Rewrites a folded word in the script that a reader sees. A small `к` in the token is plainly
/// Cyrillic, however many of the other letters are Latin look-alikes.
fn by_small_letters(token: &str, word: &str) -> Option<String> {
    let [latin, cyrillic] =
        [SMALL_LATIN, SMALL_CYRILLIC].map(|it| token.contains(|c| it.contains(c)));
    rewrite(word, cyrillic).filter(|_| latin != cyrillic)
}

/// Rewrites a folded word in the script of most of its letters, if the others have look-alikes.
/// Failing that, the fewer letters decide, if the rest look the same even as small letters.
fn in_one_script(word: &str) -> Option<String> {
    let count = |script| word.chars().filter(|&c| class(c) == script).count();
    let to_cyrillic = count(Class::Cyrillic) >= count(Class::Latin);
    let alike_only_as_capitals = if to_cyrillic { SMALL_CYRILLIC } else { SMALL_LATIN };
    rewrite(word, to_cyrillic).or_else(|| {
        rewrite(word, !to_cyrillic)
            .filter(|_| !word.contains(|c| alike_only_as_capitals.contains(c)))
    })
}

fn rewrite(word: &str, to_cyrillic: bool) -> Option<String> {
    word.chars()
        .map(|c| match (class(c), to_cyrillic) {
            (Class::Latin, true) => LOOK_ALIKES.iter().find(|pair| pair.0 == c).map(|pair| pair.1),
            (Class::Cyrillic, false) => {
                LOOK_ALIKES.iter().find(|pair| pair.1 == c).map(|pair| pair.0)
            }
            _ => Some(c),
        })
        .collect()
}
