//! Gaps that were left to be filled in. A script's directions and a prompt's syntax use the same
//! brackets, so a gap is told by its words.

use std::collections::BTreeSet;

use super::{Bracketed, bracketed, is_in, words};

const MARKS: [&str; 9] = [
    "TODO",
    "todo:",
    "Todo:",
    "TBD",
    "FIXME",
    "PLACEHOLDER",
    "XXX-XX",
    "Lorem ipsum",
    "lorem ipsum",
];
/// Words that ask for something to be filled in, whatever follows them.
const FILL_IN: &str = "вставить|вставьте|вставь|вписать|впишите|впиши|указать|укажите|укажи|\
    подставить|подставьте|заполнить|заполните|дописать|уточнить|уточняется|заглушка|плейсхолдер|\
    todo|tbd|tbc|tk|placeholder|xx|xxx|хх|ххх";
/// Words that ask for it only beside one of [`FACTS`].
const POINTERS: &str = "добавить|добавьте|ваш|ваша|ваше|ваши|твой|твоя|твое|здесь|тут|сюда|\
    insert|add|enter|paste|your|here";
/// What is usually left for later.
const FACTS: &str = "ссылка|ссылку|имя|фамилия|фио|название|дата|дату|цена|цену|сумма|сумму|адрес|\
    телефон|почта|контакт|контакты|промокод|бренд|сайт|link|url|name|date|price|amount|address|\
    email|brand|company|product|client|website|cta";
/// Facts that are left for later only when they stand alone.
const WHOLE_FACTS: &str = "номер телефона|дата и время|phone number|date and time";
/// In a script, these are as likely to be a prop or a picture.
const ALSO_SHOWN: &str = "телефон|почта|контакт|сайт|product|client|website|cta";

/// The labels that the text defines for its Markdown links.
pub(super) fn link_labels(text: &str) -> BTreeSet<String> {
    let label = |line: &str| {
        let (label, address) = line.trim_start().strip_prefix('[')?.split_once("]:")?;
        address.contains('/').then(|| label.to_lowercase())
    };
    text.lines().filter_map(label).collect()
}

/// The first gap in a line of prose. In prompts, `{{word}}` gives a word more weight.
pub(super) fn find<'a>(
    line: &'a str,
    is_prompts: bool,
    labels: &BTreeSet<String>,
) -> Option<&'a str> {
    let square = bracketed(line, ['[', ']']).filter(|it| {
        let is_link = it.after.starts_with(['(', '[', ']', ':']) || it.before.ends_with(']');
        !is_link && !labels.contains(&it.inside.to_lowercase()) && names_gap(it.inside)
    });
    let curly = bracketed(line, ['{', '}']).filter(|it| {
        let is_double = it.before.ends_with('{') && it.after.starts_with('}');
        let is_weight = is_prompts && it.inside.is_ascii() && !it.inside.contains('_');
        !it.inside.contains(['"', '|']) && (is_double && !is_weight || names_gap(it.inside))
    });
    // One English word in angle brackets is more likely a tag.
    let angle = bracketed(line, ['<', '>']).filter(|it| {
        let is_tag = it.inside.contains(['=', '/', '@'])
            || it.inside.bytes().all(|it| it.is_ascii_lowercase());
        !is_tag && names_gap(it.inside)
    });
    let round = bracketed(line, ['(', ')']).filter(|it| {
        let words = words(it.inside);
        match it.before.ends_with(']') {
            true => it.inside.is_empty() || is_in("ссылка|url|link", &it.inside.to_lowercase()),
            false => {
                words.first().is_some_and(|word| word.starts_with("встав"))
                    && words.iter().any(|word| is_in(FACTS, word))
            }
        }
    });
    let gap = square.chain(curly).chain(angle).chain(round).next();
    gap.map(|gap| with_doubled_braces(line, &gap)).or_else(|| mark(line))
}

fn with_doubled_braces<'a>(line: &'a str, gap: &Bracketed<'_>) -> &'a str {
    &line[gap.before.trim_end_matches('{').len()
        ..line.len() - gap.after.trim_start_matches('}').len()]
}

fn names_gap(inside: &str) -> bool {
    let words = words(inside);
    let is_fact = |word: &String| is_in(FACTS, word);
    let is_only_fact = |word: &String| is_fact(word) && !is_in(ALSO_SHOWN, word);
    let is_bare_fact = match &words[..] {
        all if is_in(WHOLE_FACTS, &all.join(" ")) => true,
        [only] => is_only_fact(only),
        [first, second] => is_only_fact(first) || second.is_ascii() && is_only_fact(second),
        [first, on, ..] => is_in("ссылка на|link to", &format!("{first} {on}")),
        [] => inside.starts_with("___") || inside.starts_with("??"),
    };
    let ends = [words.first(), words.last()];
    let points = ends.into_iter().flatten().any(|word| is_in(POINTERS, word));
    words.first().is_some_and(|word| is_in(FILL_IN, word))
        || words.first().is_some_and(|word| word == "insert") && words.last().is_some_and(|word| word == "here")
        || words.starts_with(&["здесь".into(), "будет".into()])
        // With a colon or a figure, the fact is there: `[Дата: 1 мая]`.
        || !inside.contains(|c: char| c == ':' || c.is_numeric()) && (is_bare_fact || points && words.iter().any(is_fact))
}

/// The line from a mark such as `TODO`, unless that is quoted or a part of a word or a name.
fn mark(line: &str) -> Option<&str> {
    let is_mark = |(at, mark): &(usize, &str)| {
        let (before, after) = (&line[..*at], &line[at + mark.len()..]);
        let is_joined = before.ends_with(|c: char| c.is_alphanumeric() || "/#«\"".contains(c))
            || after.strip_prefix(['-', '.']).unwrap_or(after).starts_with(char::is_alphabetic);
        let is_list = [" list", " лист", " спис"].iter().any(|list| after.starts_with(list));
        *mark == "XXX-XX" || !is_joined && !is_list
    };
    let mut marks = MARKS.iter().flat_map(|mark| line.match_indices(mark));
    marks.find(is_mark).map(|(at, _)| &line[at..])
}
