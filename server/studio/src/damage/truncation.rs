//! Notes that stand where a part of the text should be.

use super::{Bracketed, bracketed, is_in, is_mentioned, words};

const CUT: &str = "truncated|omitted|snip|snipped|elided|обрезано|обрезан|усечено|усечен|\
    сокращено|сокращен|опущено|опущен|опущены";
/// The other words that such a note may have. With any more, it is a remark or a direction.
const ABOUT_TEXT: &str = "output|text|content|response|message|result|file|document|script|post|\
    chars|characters|bytes|tokens|lines|more|out|of|total|the|for|brevity|due|to|length|limit|at|\
    here|rest|remaining|middle|is|was|текст|вывод|ответ|файл|сценарий|пост|символов|строк|еще|\
    для|краткости|из|за|длины|лимита|далее|дальше|остальное|остальной|был";
/// Notes that say it with none of the words in [`CUT`], once their numbers are left out.
const WHOLE_NOTES: &str = "more lines|more characters|more chars|more tokens|content continues|\
    text continues|еще строк|еще символов";
const REST: &str = "rest|remaining|remainder|existing|previous|остальное|остальной|остальные|\
    остальная|далее|дальше|продолжение";
const SAME: &str = "unchanged|same|omitted|here|continues|изменений|прежнему|прежним|прежний|раньше|\
    аналогично|аналогии|опущены|опущена";

/// The note in a line of prose, if it has one.
pub(super) fn find(line: &str) -> Option<&str> {
    let line = line.trim();
    // The second is how `prompt_context` marks what it has left out.
    if ["[...]", "[…]"].contains(&line) || stands_for_the_rest(line) {
        return Some(line);
    }
    let pairs = [['[', ']'], ['(', ')'], ['<', '>']].into_iter();
    let mut notes = pairs.flat_map(|pair| bracketed(line, pair)).filter(is_note);
    notes.next().map(|note| note.whole).or_else(|| {
        let (_, end) = line.rsplit_once("...").or_else(|| line.rsplit_once('…'))?;
        end.trim().eq_ignore_ascii_case("truncated").then_some(end)
    })
}

fn is_note(Bracketed { before, inside, after, .. }: &Bracketed<'_>) -> bool {
    // What follows a colon says how much was cut, in any words.
    let words = words(inside.split(':').next().unwrap_or_default());
    let is_known = |word: &String| is_in(CUT, word) || is_in(ABOUT_TEXT, word);
    let is_hermes = inside.starts_with("...truncated");
    let is_whole_note = is_in(WHOLE_NOTES, &words.join(" "));
    (is_hermes
        || is_whole_note
        || words.iter().any(|word| is_in(CUT, word)) && words.iter().all(is_known))
        && !after.starts_with('(')
        && !is_mentioned(
            before.strip_suffix("...").filter(|it| it.ends_with(['"', '«', ' '])).unwrap_or(before),
            after,
        )
}

/// Whether the line is one like `[остальной текст без изменений]`.
fn stands_for_the_rest(line: &str) -> bool {
    let line = line.trim_matches(['*', '_']);
    let is_aside = ["...", "…", "<!--", "//"].iter().any(|start| line.starts_with(start))
        || line.starts_with(['[', '(']) && line.ends_with([']', ')']) && !line.contains("](");
    let words = if is_aside { words(line) } else { Vec::new() };
    let has = |table, count| words.iter().take(count).any(|word| is_in(table, word));
    has(REST, 2) && has(SAME, 8)
}
