//! Keeps the start or the end of a text, up to a cost.

use unicode_normalization::char::is_combining_mark;

use crate::reply::page::char_cost;

/// Where a cut may fall, best first: after a paragraph, a line, a sentence, a word.
const BREAKS: [&[&str]; 4] =
    [&["\n\n", "\n\r\n"], &["\n"], &[". ", "! ", "? ", "。", "！", "？"], &[" "]];

/// Which end of a long text matters more.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Keep {
    Start,
    End,
}

/// The longest run of `text` from that end which fits, less at most a third for a cleaner cut.
pub(super) fn cut(text: &str, room: usize, keep: Keep) -> &str {
    let mut spent = 0;
    let overflows = |&(_, c): &(usize, char)| {
        spent += char_cost(c);
        spent > room
    };
    let mut chars = text.char_indices();
    let part = match keep {
        Keep::Start => chars.find(overflows).map(|(limit, _)| &text[..last_break(text, limit)]),
        Keep::End => {
            chars.rfind(overflows).map(|(at, c)| &text[first_break(text, at + c.len_utf8())..])
        }
    };
    part.unwrap_or(text)
}

fn last_break(text: &str, limit: usize) -> usize {
    let near = |at: &usize| limit - at <= limit / 3;
    let after = |mark: &&str| Some(text[..limit].rfind(mark)? + mark.len());
    BREAKS
        .iter()
        .find_map(|marks| marks.iter().filter_map(after).max().filter(near))
        .or_else(|| (0..=limit).rev().take_while(near).find(|&at| is_clean_cut(text, at)))
        .unwrap_or(limit)
}

fn first_break(text: &str, limit: usize) -> usize {
    let near = |at: &usize| at - limit <= (text.len() - limit) / 3;
    let after = |mark: &&str| Some(limit + text[limit..].find(mark)? + mark.len());
    BREAKS
        .iter()
        .find_map(|marks| marks.iter().filter_map(after).min().filter(near))
        .or_else(|| (limit..=text.len()).take_while(near).find(|&at| is_clean_cut(text, at)))
        .unwrap_or(limit)
}

/// Whether a cut here leaves accents with their letters, joined emoji whole, and CR with its LF.
fn is_clean_cut(text: &str, at: usize) -> bool {
    const JOINER: char = '\u{200d}';
    let attaches = |c| is_combining_mark(c) || matches!(c, JOINER | '\u{1f3fb}'..='\u{1f3ff}');
    text.split_at_checked(at).is_some_and(|(before, after)| {
        let in_line_end = before.ends_with('\r') && after.starts_with('\n');
        !(in_line_end || before.ends_with(JOINER) || after.starts_with(attaches))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_prefers_a_paragraph_then_a_sentence() {
        let text = "Первый абзац, довольно длинный.\n\nДва. Три.\n\nПоследний абзац, тоже длинный.";
        assert_eq!(cut(text, 46, Keep::Start), "Первый абзац, довольно длинный.\n\n");
        assert_eq!(cut(text, 43, Keep::End), "Последний абзац, тоже длинный.");
        assert_eq!(cut("Один два три. Да и нет", 19, Keep::Start), "Один два три. ");
    }

    #[test]
    fn a_far_break_does_not_waste_the_room() {
        let text = format!("я\n\n{}", "界".repeat(100));
        assert_eq!(cut(&text, 57, Keep::Start).matches('界').count(), 50);
    }

    #[test]
    fn a_letter_keeps_its_accent() {
        let text = "и\u{306}".repeat(20);
        for keep in [Keep::Start, Keep::End] {
            assert_eq!(cut(&text, 11, keep), "и\u{306}".repeat(5));
        }
    }
}
