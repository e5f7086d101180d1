//! Sorts characters into the classes that decide where words end.

use unicode_normalization::char::is_combining_mark;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Latin,
    Cyrillic,
    /// A digit, or a letter of another alphabet.
    Other,
    /// Han, kana, Hangul or Thai.
    Spaceless,
    Emoji,
    /// An accent or an invisible character, which belongs to the character before it.
    Mark,
    /// White space, punctuation or a symbol.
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
        // The letters that say whose a flag is, as for Scotland.
        '\u{e0020}'..='\u{e007f}' => Class::Mark,
        _ if is_invisible(c) || is_combining_mark(c) => Class::Mark,
        _ if is_emoji(c) => Class::Emoji,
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

/// The blocks of pictographs, but for their digits and letters. `©` and `→` are punctuation.
fn is_emoji(c: char) -> bool {
    matches!(c, '‼' | '⁉' | '↔'..='↙' | '↩' | '↪' | '⌚' | '⌛' | '⌨' | '⏏' | '⏩'..='⏺' | '▪' | '▫' | '▶' | '◀' | '◻'..='❵' | '➔'..='➿' | '⤴' | '⤵' | '⬅'..='⭕' | '〰' | '〽' | '㊗' | '㊙' | '🅰' | '🅱' | '🅾' | '🅿' | '\u{1f000}'..='\u{1f0ff}' | '\u{1f18e}'..='\u{1faff}')
}

/// Soft hyphens, joiners and variation selectors, which pasted text carries inside its words, and
/// the skin tones of emoji.
pub(super) fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{ad}' | '\u{200c}' | '\u{200d}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{1f3fb}'..='\u{1f3ff}'
    )
}
