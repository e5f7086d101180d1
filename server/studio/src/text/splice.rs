//! Appends to and edits text, whichever line ends it has.

use std::ops::Range;

use hermes_studio_policy::{Refusal, Result};
use memchr::memmem::Finder;

use super::folded::{Fold, Folded};
use super::nearest::nearest;

/// Returns `text` followed by `addition`, which starts on a new line.
pub(crate) fn append(text: &str, addition: &str) -> String {
    let separator = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    let addition = format!("{separator}{addition}");
    format!("{text}{}", with_line_ends_of(text, text.matches("\r\n").count(), &addition))
}

/// Applies literal replacements in order. Each `old` must occur exactly once in the text as the
/// edits before it left it. LF always matches CRLF. An `old` that does not occur may still match one
/// passage loosely, and the positions of such edits are given with the new text.
pub(crate) fn edit(text: &str, edits: &[(String, String)]) -> Result<(String, Vec<usize>)> {
    let (mut text, mut loose_edits) = (text.to_owned(), Vec::new());
    let (mut exact, mut loose) = (Folded::new(&text, Fold::LineEnds), None);
    for (number, (old, new)) in edits.iter().enumerate() {
        let mut found = places(&exact.text, &old.replace("\r\n", "\n"));
        let mut matched = &exact;
        let is_loose = found.is_empty();
        if is_loose {
            matched = loose.get_or_insert_with(|| Folded::new(&text, Fold::Invisible));
            found = loose_places(&matched.text, &Folded::new(old, Fold::Invisible).text);
            loose_edits.push(number);
        }
        let range = match &found[..] {
            [only] => matched.stored(only.clone()),
            _ => None,
        };
        let Some(mut range) = range else {
            return Err(refusal(number, old, is_loose, found.len() > 1, &text));
        };
        if is_loose {
            // An emoji's variation selector goes with it.
            range.end = text.len() - text[range.end..].trim_start_matches('\u{fe0f}').len();
        }
        let new = with_line_ends_of(&text, exact.differences(), new);
        exact.replace(&text, range.clone(), &new, Fold::LineEnds);
        if let Some(loose) = &mut loose {
            loose.replace(&text, range.clone(), &new, Fold::Invisible);
        }
        text.replace_range(range, &new);
    }
    Ok((text, loose_edits))
}

/// The first two places where `old` is in `text`. They may overlap.
fn places(text: &str, old: &str) -> Vec<Range<usize>> {
    let finder = Finder::new(old);
    let from = |start: usize| Some(start + finder.find(text.as_bytes().get(start..)?)?);
    let first = from(0).filter(|_| !old.is_empty());
    let both = first.into_iter().chain(first.and_then(|first| from(first + 1)));
    both.map(|start| start..start + old.len()).collect()
}

/// The same for folded texts, where white space that ends `old` may stand for the end of a line.
fn loose_places(text: &str, old: &str) -> Vec<Range<usize>> {
    let (mut found, words) = (places(text, old), old.trim_end_matches([' ', '\n']));
    if words.is_empty() || words == old {
        return found;
    }
    if !old[words.len()..].contains('\n') {
        let lines = places(text, &format!("{words}\n")).into_iter();
        found.extend(lines.map(|line| line.start..line.end - 1));
    }
    found.extend(text.strip_suffix(words).map(|before| before.len()..text.len()));
    found
}

fn refusal(number: usize, old: &str, is_loose: bool, is_repeated: bool, text: &str) -> Refusal {
    let (times, hint) = match (is_repeated, is_loose) {
        (false, _) => ("does not occur", COPY_IT),
        (true, false) => ("occurs more than once", ADD_WORDS),
        (true, true) => (
            "does not occur exactly, and occurs more than once with other spaces, quotes or dashes",
            ADD_WORDS,
        ),
    };
    let quoted: String = old.chars().take(80).collect();
    let passage = is_loose.then(|| nearest_passage(text, old)).flatten().unwrap_or_default();
    let message = format!(
        "`edits[{number}].old` ({quoted:?}) {times}; it must occur exactly once. Nothing was saved.{passage}"
    );
    Refusal::invalid(message, hint)
}

const COPY_IT: &str = "Read the document again, and copy `old` from it exactly.";
const ADD_WORDS: &str = "Add the words around it to `old`, until it is unique.";

/// A sentence that quotes the stored passage which is most like `old`.
fn nearest_passage(text: &str, old: &str) -> Option<String> {
    let folded = Folded::new(text, Fold::Invisible);
    let Range { start, end } = nearest(&folded.text, &Folded::new(old, Fold::Invisible).text)?;
    // An end that falls inside a folded character, such as `…`, is moved out of it.
    let mut wider =
        (0..9).flat_map(|left| (0..9).map(move |right| start.saturating_sub(left)..end + right));
    let passage =
        wider.find_map(|range| folded.stored(range).filter(|it| text.get(it.clone()).is_some()))?;
    let line = text[..passage.start].matches('\n').count() + 1;
    Some(format!(" The nearest passage is at line {line}: \"{:.1000}\"", &text[passage]))
}

/// Converts `new` to CRLF if every line of `text`, which has `crlf` of them, ends in CRLF.
fn with_line_ends_of(text: &str, crlf: usize, new: &str) -> String {
    if crlf > 0 && new.contains('\n') && crlf == memchr::memchr_iter(b'\n', text.as_bytes()).count()
    {
        new.replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        new.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn edited(text: &str, old: &str, new: &str) -> Result<String, String> {
        edit(text, &[(old.into(), new.into())]).map(|it| it.0).map_err(|refusal| refusal.message)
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
        assert!(edited("мой\u{a0}дом", "мои дом", "").is_err());
    }

    #[test]
    fn what_a_model_cannot_see_or_type_does_not_stop_an_edit() {
        for (stored, old) in [
            ("в\u{a0}доме", "в доме"),
            ("в доме", "в\u{202f}доме"),
            ("до\u{ad}м\u{200b}е", "доме"),
            ("я ❤\u{fe0f} и ❤\u{fe0f}", "я ❤ и ❤"),
            ("мой", "мои\u{306}"),
            ("«дом» — it’s…", "\"дом\" - it's..."),
            ("а \t\r\nб\rв", "а\nб\nв"),
            ("а\nб", "а  \nб"),
        ] {
            let edits = [("1".into(), "2".into()), (old.into(), "Я".into())];
            let text = format!("1\u{a0}{stored}\u{a0}.");
            assert_eq!(edit(&text, &edits).unwrap(), ("2\u{a0}Я\u{a0}.".into(), vec![1]), "{old}");
        }
        assert_eq!(edited("а б\nв", "б ", "г").unwrap(), "а г\nв");
        assert_eq!(edited("а б", "б\n", "г").unwrap(), "а г");
        for old in ["\u{200b}", "а."] {
            assert!(edited("а… б", old, "").is_err());
        }
    }

    #[test]
    fn an_exact_match_wins_and_a_loose_one_must_be_the_only_one() {
        let edits = [("а б".into(), "в".into())];
        assert_eq!(edit("а\u{a0}б, а б", &edits).unwrap(), ("а\u{a0}б, в".into(), vec![]));
        let refusal = edited("а\u{a0}б, а\u{2009}б", "а б", "в").unwrap_err();
        assert!(refusal.contains("more than once") && refusal.contains("nearest"), "{refusal}");
    }

    #[test]
    fn a_miss_quotes_the_nearest_passage() {
        let text = "Маяк стоит в тумане.\nСмотритель зажигает лампу.\nУтро.";
        let refusal = edited(text, "Смотритель включает лампу", "").unwrap_err();
        assert!(refusal.ends_with("line 2: \"Смотритель зажигает лампу.\""), "{refusal}");
        let long = String::from_iter((0..500).map(|number| format!("кадр {number}\n")));
        let refusal = edited(&long, &long.replace("кадр 400", "план 400"), "").unwrap_err();
        assert!(refusal.contains("\"кадр 400\n"), "{refusal}");
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1), cases: 2_000, ..Default::default()
        })]

        #[test]
        fn a_folded_text_follows_any_edit(
            parts in proptest::array::uniform4("[иa .…\u{306}\u{a0}\u{200b}\r\n]{0,5}"),
        ) {
            let [before, old, after, new] = &parts;
            let text = format!("{before}{old}{after}");
            for fold in [Fold::LineEnds, Fold::Invisible] {
                let mut folded = Folded::new(&text, fold);
                folded.replace(&text, before.len()..before.len() + old.len(), new, fold);
                prop_assert_eq!(folded, Folded::new(&format!("{before}{new}{after}"), fold));
            }
            if let Err(refusal) = edit(&text, &[(new.clone(), old.clone())]) {
                prop_assert!(refusal.message.contains("Nothing was saved"));
            }
        }
    }
}
