//! Separates what the owner wrote from the template that they wrote it in.
//!
//! The template is recognised by its words alone, so it survives whatever an editor
//! does to line ends, wrapping, emphasis, quotes and letter forms.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use crate::search::fold;
use crate::text::front_matter;
use crate::text::lines::lines;
use crate::text::outline::outline;

/// The answered questions of `text` under their headings, and all else that the
/// owner added, as NFC with LF. Empty if `text` is only one of the `templates`.
pub(super) fn answers(text: &str, templates: &[&str]) -> String {
    let body = front_matter::split(text).1.replace("\r\n", "\n").replace('\r', "\n");
    let text: String = body.nfc().collect();
    let mut parts = find_phrases(&text, &phrases(templates));
    if parts.is_empty() {
        return if has_content(&text) { text.trim().to_owned() } else { String::new() };
    }
    add_own_headings(&text, &mut parts);

    let mut kept = vec![&text[..parts[0].bytes.start]];
    kept.retain(|opening| has_content(opening));
    let mut heading = None;
    for (index, part) in parts.iter().enumerate() {
        let end = parts.get(index + 1).map_or(text.len(), |next| next.bytes.start);
        let (whole, added) = (&text[part.bytes.start..end], &text[part.bytes.end..end]);
        let answered = has_content(added);
        match part.role {
            Role::Heading => {
                heading = (!answered).then_some(whole);
                kept.extend(answered.then_some(whole));
            }
            Role::Question if answered => kept.extend(heading.take().into_iter().chain([whole])),
            Role::Advice if answered => kept.push(added.trim_start_matches(['.', '*', '_'])),
            Role::Question | Role::Advice => {}
        }
    }
    kept.into_iter().map(str::trim).collect::<Vec<_>>().join("\n\n")
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Heading,
    Question,
    /// How to fill the template in.
    Advice,
}

/// A sentence or heading of a template.
struct Phrase {
    words: Vec<String>,
    role: Role,
    /// Whether it follows another sentence on its line.
    continues: bool,
}

/// A stretch of the text that is not an answer.
struct TemplatePart {
    bytes: Range<usize>,
    role: Role,
}

fn phrases(templates: &[&str]) -> Vec<Phrase> {
    let mut phrases = Vec::new();
    for line in templates.iter().flat_map(|template| template.lines()) {
        let role = match line {
            _ if line.starts_with('#') => Role::Heading,
            _ if line.contains('?') => Role::Question,
            _ => Role::Advice,
        };
        for (index, sentence) in line.split_inclusive(['.', '?']).enumerate() {
            let words = words(sentence).map(|(_, word)| word).collect();
            phrases.push(Phrase { words, role, continues: index > 0 });
        }
    }
    phrases.retain(|phrase| !phrase.words.is_empty());
    phrases
}

/// The template's phrases in `text`, in order. Each opens a line or follows another.
fn find_phrases(text: &str, phrases: &[Phrase]) -> Vec<TemplatePart> {
    let (spans, words): (Vec<_>, Vec<_>) = words(text).unzip();
    let gap_before = |at: usize| {
        let start = at.checked_sub(1).map_or(0, |before| spans[before].end);
        start..spans.get(at).map_or(text.len(), |span| span.start)
    };
    let opens_line = |at| at == 0 || at == words.len() || text[gap_before(at)].contains('\n');
    let mut parts: Vec<TemplatePart> = Vec::new();
    let mut headings_seen = Vec::new();
    let (mut at, mut follows) = (0, false);
    while at < words.len() {
        let is_here = |phrase: &&Phrase| {
            // A heading may be one common word. It counts once, and only as a whole line.
            let is_heading = || {
                opens_line(at)
                    && opens_line(at + phrase.words.len())
                    && !headings_seen.contains(&&phrase.words)
            };
            words[at..].starts_with(&phrase.words) && (phrase.role != Role::Heading || is_heading())
        };
        let may_start = follows || opens_line(at);
        let Some(phrase) = may_start.then(|| phrases.iter().find(is_here)).flatten() else {
            (at, follows) = (at + 1, false);
            continue;
        };
        headings_seen.extend((phrase.role == Role::Heading).then_some(&phrase.words));
        let gap = gap_before(at);
        let line_start = text[gap.clone()].rfind('\n').map(|end| gap.start + end + 1);
        let start = line_start.unwrap_or(if at == 0 { 0 } else { gap.end });
        at += phrase.words.len();
        let end = spans[at - 1].end;
        match parts.last_mut() {
            Some(part) if follows && phrase.continues => part.bytes.end = end,
            _ => parts.push(TemplatePart { bytes: start..end, role: phrase.role }),
        }
        follows = true;
    }
    parts
}

/// Adds the owner's own headings to `parts`. A title of theirs is not an answer. A section of
/// theirs is content, but does not answer the question above it.
fn add_own_headings(text: &str, parts: &mut Vec<TemplatePart>) {
    let of_template = parts.len();
    for heading in outline(text).into_iter().filter(|heading| heading.level <= 2) {
        let start = heading.bytes.start;
        let line_end = start + lines(&text[start..]).next().map_or(0, |(_, line)| line.len());
        let next = parts[..of_template].partition_point(|part| part.bytes.end <= start);
        if next == of_template || parts[next].bytes.start >= line_end {
            let end = if heading.level == 1 && next == 0 { line_end } else { start };
            parts.push(TemplatePart { bytes: start..end, role: Role::Heading });
        }
    }
    parts.sort_by_key(|part| part.bytes.start);
}

fn words(text: &str) -> impl Iterator<Item = (Range<usize>, String)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + text[at..].find(char::is_alphanumeric)?;
        let length = text[start..].find(|c: char| !c.is_alphanumeric());
        at = length.map_or(text.len(), |length| start + length);
        Some((start..at, fold(&text[start..at])))
    })
}

/// Whether there is a letter, a digit or an emoji: a dash or an empty bullet is no answer.
fn has_content(text: &str) -> bool {
    text.contains(|c: char| {
        c.is_alphanumeric() || matches!(c, '☀'..='➿' | '\u{1f300}'..='\u{1faff}')
    })
}

#[cfg(test)]
mod tests {
    use super::{super::built_in::templates, *};

    const TEMPLATE: &str = "# Вкус\n\nПишите ниже. Коротко.\n\n## Слова\n\nКакой тон? Дайте пример.\n\n\
        Чего избегать?\n\n## Свет\n\nКакой свет ваш?\n";

    fn after(old: &str, new: &str) -> String {
        assert!(TEMPLATE.contains(old));
        answers(&TEMPLATE.replace(old, new), &[TEMPLATE])
    }

    #[test]
    fn no_template_is_an_answer_however_it_is_saved() {
        let saves: [fn(&str) -> String; 10] = [
            |text| text.to_owned(),
            |text| text.replace('\n', "  \r\n"),
            |text| text.replace('\n', "\r"),
            |text| text.nfd().collect(),
            |text| text.replace("\n\n", "\n").replace('ё', "е").to_uppercase(),
            |text| text.replace(", ", ",\n").replace(' ', "\u{a0}"),
            |text| text.replace("## ", "").replace("?\n", "?\n- \n—\n"),
            |text| text.replace("\n\n", "**\n\n> **").replace('.', "\\."),
            |text| format!("---\nupdated: 2026-01-02\n---\n{text}"),
            |text| format!("# Анна\n{}", text.split_once('\n').unwrap().1),
        ];
        for module in ["profile", "taste", "lessons", "studio-decisions"] {
            let both = templates(module);
            assert_eq!(both.len(), 2);
            for text in both.iter().flat_map(|text| saves.map(|save| save(text))) {
                assert_eq!(answers(&text, &both), "", "{text}");
            }
        }
    }

    #[test]
    fn an_answer_comes_with_its_question_and_heading_alone() {
        let light = "## Свет\n\nКакой свет ваш?";
        assert_eq!(after("ваш?", "ваш?\nБоковой."), format!("{light}\nБоковой."));
        assert_eq!(after("ваш?", "ваш?\nСлова"), format!("{light}\nСлова"));
        assert_eq!(after("ваш?", "ваш? 🕯"), format!("{light} 🕯"));
        assert_eq!(after("ваш?", "ваш?\nСвет из окна"), format!("{light}\nСвет из окна"));
        assert_eq!(after("ваш?", "ваш?\n### Утро"), format!("{light}\n### Утро"));
        assert_eq!(after("Какой свет ваш?", "Боковой"), "## Свет\n\nБоковой");
        assert_eq!(after("Дайте пример.", "Сухой."), "## Слова\n\nКакой тон? Сухой.");
        assert_eq!(after("пример.", "пример.\nВот"), "## Слова\n\nКакой тон? Дайте пример.\nВот");
    }

    #[test]
    fn what_the_owner_adds_elsewhere_is_kept() {
        assert_eq!(after("Коротко.", "Коротко.\nБез дронов."), "Без дронов.");
        assert_eq!(after("# Вкус", "Без дронов.\n# Вкус"), "Без дронов.");
        assert_eq!(after("ваш?", "ваш?\n\n## Без дронов"), "## Без дронов");
        assert_eq!(answers("# Без дронов\r\n", &[TEMPLATE]), "# Без дронов");
    }
}
