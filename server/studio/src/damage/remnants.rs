//! What is left in a text of the model's own call or answer.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::{bracketed, is_in, is_mentioned, words};
use crate::text::markdown::fences;

/// The names of the tags around tool calls, thoughts and turns, without any namespace.
const TAGS: &str = "tool_call|tool_calls|tool_response|tool_result|tool_use|function|function_call|\
    function_calls|function_results|invoke|parameter|arg_key|arg_value|think|thinking|thought|\
    reasoning|scratchpad|reasoning_scratchpad|answer|final_answer|start_of_turn|end_of_turn|eos|bos|\
    sys|persisted-output|untrusted_tool_result|system-reminder|memory-context";
/// How the markers in square brackets start: those of chat templates, and Hermes' own notes.
const NOTES: &str = "INST|/INST|TOOL_CALLS|TOOL_RESULTS|/TOOL_RESULTS|THINK|/THINK|object Object|\
    OUTPUT TRUNCATED|Truncated: tool|...truncated|CONTEXT COMPACTION|CONTEXT SUMMARY|\
    Old tool output|Duplicate tool output|SKILL_PRUNED";
/// No sentence has a use for these: citations, a call's other arguments, and broken characters.
const ANYWHERE: [&str; 17] = [
    "[oaicite:",
    "oai_citation",
    "citeturn",
    "\u{e200}cite",
    "[cite_start]",
    "[cite: ",
    "[citation:",
    "†source",
    "†L",
    "<grok:render",
    "HERMES-CONTEXT-COMPRESSION",
    "\"expected_sha256\":",
    "\"expected_revision\":",
    "<<<<<<< ",
    "<![CDATA[",
    "\u{fffd}",
    "\0",
];
const ENVELOPE_KEYS: &str =
    "text|content|arguments|tool_calls|result|response|output|answer|post|brief";
const ASSENT: &str =
    "конечно|хорошо|отлично|готово|разумеется|sure|certainly|okay|absolutely|of|course";
const BEFORE_WORK: &str = "ваш|ваша|ваши|твой|твоя|твои|готовый|готовые|обновленный|обновленная|\
    исправленный|исправленная|доработанный|переработанный|финальный|финальная|итоговый|новый|\
    is|are|s|your|the|a|an|updated|revised|final|rewritten|complete|requested";
const WORK: &str = "пост|сценарий|текст|бриф|промпт|промпты|черновик|вариант|версия|post|script|\
    text|brief|prompt|prompts|draft|version";
const OFFERS: &str = "would you like me to|do you want me to|let me know if you d like me to|\
    let me know if you want any changes|let me know if you need any changes|\
    as an ai|как языковая модель|если хочешь могу|если хотите могу|если нужно могу|\
    если хочешь я могу|если хотите я могу|хочешь чтобы я|хотите чтобы я";
/// Beside one of these, an offer is the author's own, made to their readers.
const CALLS_TO_READERS: &str = "комментарии|комментариях|комменты|директ|личку|comment|comments|dm";

/// The first tag, token or citation in a line of prose.
pub(super) fn marker(line: &str) -> Option<&str> {
    let is_tag = |inside: &str| {
        let name = inside.trim_start_matches('/').split([' ', '=']).next().unwrap_or_default();
        let name = name.rsplit(':').next().unwrap_or_default().to_lowercase();
        inside.trim_start_matches('/').starts_with(['|', '｜']) || is_in(TAGS, &name)
    };
    let is_note = |inside: &str| {
        let mut rests = NOTES.split('|').filter_map(|note| inside.strip_prefix(note));
        rests.any(|rest| !rest.starts_with(char::is_alphabetic))
    };
    let tags = bracketed(line, ['<', '>']).filter(|it| is_tag(it.inside));
    let notes = bracketed(line, ['[', ']']).filter(|it| is_note(it.inside));
    let found = tags.chain(notes).find(|it| !is_mentioned(it.before, it.after)).map(|it| it.whole);
    found.or_else(|| ANYWHERE.iter().find_map(|marker| Some(&line[line.find(marker)?..])))
}

/// The line from its first `\uXXXX` or `\"`, if they are more than a mention.
pub(super) fn escape(line: &str) -> Option<&str> {
    let is_code = |rest: &str| {
        let digits = rest.strip_prefix("\\u").and_then(|rest| rest.get(..4));
        digits.is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()))
    };
    let parts = line.match_indices('\\').map(|(at, _)| line.split_at(at));
    let mut quotes = parts.clone().filter(|(_, rest)| rest.starts_with("\\\""));
    let mut codes = parts.filter(|(_, rest)| is_code(rest));
    let code = codes.find(|(before, rest)| !is_mentioned(before, &rest[6..]));
    code.or_else(|| quotes.next().filter(|_| quotes.next().is_some())).map(|(_, rest)| rest)
}

/// The line from each `\n` that stands for a line end, and is no path, command or mention.
pub(super) fn escaped_newlines(line: &str) -> Vec<&str> {
    let (mut found, mut start) = (Vec::new(), 0);
    for word in line.split_inclusive(' ') {
        let path = word.trim_start_matches(['(', '"', '«']);
        let is_path = matches!(
            path.as_bytes(),
            [b'A'..=b'Z', b':', b'\\', ..] | [b'.' | b'\\', b'\\', ..] | [b'%', b'A'..=b'Z', ..]
        );
        for (at, _) in word.match_indices("\\n").filter(|_| !is_path) {
            let (before, rest) = line.split_at(start + at);
            let is_command = before.ends_with([' ', '$', '{'])
                && rest[2..].starts_with(|c: char| c.is_ascii_lowercase());
            let before = before.strip_suffix("\\r").unwrap_or(before);
            found.extend((!is_command && !is_mentioned(before, &rest[2..])).then_some(rest));
        }
        start += word.len();
    }
    found
}

/// The line, with its number, that shows the text to be a whole answer and not just the work.
/// A part that is added to a document may well be one block of code or one quotation.
pub(super) fn wrapping(text: &str, is_whole: bool) -> Option<(usize, &str)> {
    let mut lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let first = lines.next()?;
    let last = lines.last().unwrap_or(first);
    // Markdown that is wrapped in a fence may have fences of its own, so its ends are read alone.
    let ends = fences(&format!("{}\n{}", first.1, last.1));
    let is_fenced = ends.first().is_some_and(|fence| {
        let is_one_block = || fences(text).first().is_some_and(|it| it.lines.end > last.0);
        fence.is_closed
            && first != last
            && (matches!(&*fence.label, "markdown" | "md") || is_whole && is_one_block())
    });
    let text = text.trim();
    let numbers = text.lines().zip(["1|", "2|", "3|"]);
    let is_numbered =
        numbers.filter(|(line, number)| line.trim_start().starts_with(number)).count() == 3;
    let is_wrapped = is_fenced
        || is_whole && is_quoted(text)
        || is_numbered
        || is_envelope(text)
        || is_preamble(first.1)
        || is_in("None|null|undefined", text);
    let ending = words(&format!("{:.60}", last.1)).join(" ") + " ";
    let is_offer = OFFERS.split('|').any(|offer| ending.starts_with(&format!("{offer} ")))
        && !words(last.1).iter().any(|word| is_in(CALLS_TO_READERS, word));
    is_wrapped.then_some(first).or((is_offer || closes_call(text)).then_some(last))
}

/// Whether the text ends by closing a JSON string or an argument's tag that it never opened.
fn closes_call(text: &str) -> bool {
    let is_json = text.strip_suffix('}').is_some_and(|it| it.trim_end_matches('}').ends_with('"'));
    let tag = text.strip_suffix('>').and_then(|it| it.rsplit_once("</")).map(|(_, name)| name);
    let is_unopened = |name: &str| !text.contains(&format!("<{name}"));
    is_json && !text.contains('{')
        || tag.is_some_and(|name| (name == "s" || is_in(ENVELOPE_KEYS, name)) && is_unopened(name))
}

fn is_quoted(text: &str) -> bool {
    let wraps = |(open, close): (&str, &str)| {
        let inside = text.strip_prefix(open).and_then(|rest| rest.strip_suffix(close));
        // One line in typographic quotes is a quotation.
        inside.is_some_and(|inside| {
            !inside.replace("\\\"", "").contains(close) && (open == close || inside.contains('\n'))
        })
    };
    [("\"\"\"", "\"\"\""), ("'''", "'''"), ("\"", "\""), ("'", "'"), ("«", "»"), ("“", "”")]
        .into_iter()
        .any(wraps)
}

/// A prompt may be written as JSON too, but then it has keys of its own.
fn is_envelope(text: &str) -> bool {
    let is_call_key = |key: &str| is_in("slug|kind|mode|name|role|type|ok|id|title", key);
    let first = text.trim_start_matches(['[', ' ', '\n']);
    match serde_json::Deserializer::from_str(first)
        .into_iter::<BTreeMap<String, &RawValue>>()
        .next()
    {
        Some(Ok(object)) => {
            object.keys().any(|key| is_in(ENVELOPE_KEYS, key))
                && object.keys().all(|key| is_in(ENVELOPE_KEYS, key) || is_call_key(key))
        }
        // It may be cut short, or written as Python prints it.
        _ => first
            .strip_prefix('{')
            .and_then(|rest| rest.split(['"', '\'']).nth(1))
            .is_some_and(|key| is_in(ENVELOPE_KEYS, key) || key == "slug"),
    }
}

/// Whether the line is one like `Конечно! Вот ваш пост:`.
fn is_preamble(line: &str) -> bool {
    let words = words(&format!("{line:.200}"));
    let assent = words.iter().take_while(|word| is_in(ASSENT, word)).count();
    let mut rest = words[assent..].iter();
    let presents = rest.next().is_some_and(|word| is_in("вот|держи|держите|here|below", word));
    let is_yours = rest.clone().next().is_some_and(|word| is_in("ваш|твой", word));
    let names_work =
        rest.find(|word| !is_in(BEFORE_WORK, word)).is_some_and(|word| is_in(WORK, word));
    let goes_on = rest.next().is_some_and(|word| is_in("который|которую|that|which", word));
    let has_colon = line.trim_end_matches(['*', ' ']).ends_with(':');
    presents && names_work && (assent > 0 || is_yours || has_colon && !goes_on)
}
