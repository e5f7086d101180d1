//! Appends to and edits text, whichever line ends it has.

use hermes_studio_policy::{Refusal, Result};
use unicode_normalization::UnicodeNormalization;

/// Returns `text` followed by `addition`, which starts on a new line.
pub(crate) fn append(text: &str, addition: &str) -> String {
    let separator = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    format!("{text}{}", with_line_ends_of(text, &format!("{separator}{addition}")))
}

/// Applies literal replacements in order. Each `old` must occur exactly once in the text as the
/// edits before it left it.
pub(crate) fn edit(text: &str, edits: &[(String, String)]) -> Result<String> {
    let mut text = text.to_owned();
    for (number, (old, new)) in edits.iter().enumerate() {
        let range = locate(&text, old).map_err(|count| {
            let (times, hint) = match count {
                0 => ("does not occur", "Read the document again, and copy `old` from it exactly."),
                _ => ("occurs more than once", "Add the words around it to `old`, until it is unique."),
            };
            let quoted: String = old.chars().take(80).collect();
            let message = format!("`edits[{number}].old` ({quoted:?}) {times}; it must occur exactly once. Nothing was saved.");
            Refusal::invalid(message, hint)
        })?;
        let new = with_line_ends_of(&text, new);
        text.replace_range(range, &new);
    }
    Ok(text)
}

/// Finds the one place where `old` is in `text`, letting LF match CRLF. The error is 0 if there is
/// no match, and 2 if there are several.
fn locate(text: &str, old: &str) -> Result<std::ops::Range<usize>, usize> {
    let (plain, old) = (text.replace("\r\n", "\n"), old.replace("\r\n", "\n"));
    // A model types composed letters even if the file has them decomposed.
    let old = if plain.contains(&old) { old } else { old.nfd().collect() };
    let start = plain.find(&old).ok_or(0_usize)?;
    if plain.rfind(&old) != Some(start) {
        return Err(2);
    }
    // Each CRLF before an offset in `plain` moves that offset one byte further in `text`.
    let in_text = |offset: usize| {
        let before =
            text.match_indices("\r\n").enumerate().take_while(|(seen, (at, _))| at - seen < offset);
        offset + before.count()
    };
    Ok(in_text(start)..in_text(start + old.len()))
}

/// Converts `new` to CRLF if every line of `text` ends in CRLF.
fn with_line_ends_of(text: &str, new: &str) -> String {
    let crlf = text.matches("\r\n").count();
    if crlf > 0 && crlf == text.matches('\n').count() {
        new.replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        new.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(text: &str, old: &str, new: &str) -> Result<String, String> {
        edit(text, &[(old.into(), new.into())]).map_err(|refusal| refusal.message)
    }

    #[test]
    fn an_addition_starts_on_a_new_line_of_the_texts_own_kind() {
        assert_eq!(append("", "я"), "я");
        assert_eq!(append("а", "я"), "а\nя");
        assert_eq!(append("а\n", "я"), "а\nя");
        assert_eq!(append("а\r\nб", "я\nю"), "а\r\nб\r\nя\r\nю");
    }

    #[test]
    fn lf_matches_crlf_and_the_other_line_ends_stay() {
        assert_eq!(edited("а\r\nб\r\nв\r\n", "б\nв", "г\nд").unwrap(), "а\r\nг\r\nд\r\n");
        assert_eq!(edited("а\r\nб\r\nв", "\nб\n", "-").unwrap(), "а-в");
        assert_eq!(edited("а\r\nб\nв\r\n", "в", "г\nд").unwrap(), "а\r\nб\nг\nд\r\n");
    }

    #[test]
    fn a_match_must_be_the_only_one_even_if_they_overlap() {
        assert!(edited("ааа", "аа", "б").unwrap_err().contains("more than once"));
        assert!(edited("ааа", "б", "в").unwrap_err().contains("does not occur"));
    }

    #[test]
    fn composed_letters_match_decomposed_ones() {
        assert_eq!(edited("мои\u{306} дом", "мой", "твой").unwrap(), "твой дом");
    }
}
