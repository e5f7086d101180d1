//! Keeps every result within the reply limit.
//!
//! A client escapes the reply's JSON once more before the model sees it, so every size here is
//! a *cost*: the characters that remain after both escapings, with non-ASCII left raw.

use hermes_studio_policy::{Refusal, Result};
use serde::Serialize;
use serde_json::{Value, json};

use crate::limits;

/// The most that a result may cost. The rest is for the envelope around it.
pub(super) const BUDGET: usize = limits::REPLY_CHARS - 64;

/// Kept free for the paging fields, which are added after the page is measured.
const PAGING_FIELDS: usize = 80;

/// The cost of one character inside a JSON string.
pub(super) fn char_cost(c: char) -> usize {
    match c {
        '"' | '\\' => 4,
        '\n' | '\r' | '\t' | '\u{8}' | '\u{c}' => 3,
        '\0'..='\u{1f}' => 7,
        _ => 1,
    }
}

/// The cost of text inside a JSON string, without its quotes.
pub(super) fn text_cost(text: &str) -> usize {
    // Only a few ASCII characters cost more than 1, so nothing needs decoding.
    let escaped = text.bytes().filter(|byte| matches!(byte, ..0x20 | b'"' | b'\\'));
    text.chars().count() + escaped.map(|byte| char_cost(byte.into()) - 1).sum::<usize>()
}

/// The cost of a value as compact JSON.
pub(super) fn cost(value: &Value) -> usize {
    let brackets = |len: usize| 2 + len.saturating_sub(1);
    match value {
        Value::String(text) => 4 + text_cost(text),
        Value::Array(items) => brackets(items.len()) + items.iter().map(cost).sum::<usize>(),
        Value::Object(fields) => {
            let field = |(key, value): (&String, &Value)| 5 + text_cost(key) + cost(value);
            brackets(fields.len()) + fields.iter().map(field).sum::<usize>()
        }
        scalar => scalar.to_string().len(),
    }
}

/// The longest start of `text` that costs at most `room`.
pub(super) fn prefix(text: &str, room: usize) -> &str {
    if text.len() / 4 <= room && text_cost(text) <= room {
        return text;
    }
    let mut spent = 0;
    let over = text.char_indices().find(|(_, c)| {
        spent += char_cost(*c);
        spent > room
    });
    &text[..over.map_or(text.len(), |(end, _)| end)]
}

/// Adds `next_offset` and `text` to the object `head`: as much of `whole`, from `offset`
/// Unicode scalars on, as fits.
pub(super) fn text(mut head: Value, whole: &str, offset: usize) -> Result<Value> {
    let mut starts = whole.char_indices().map(|(start, _)| start).chain([whole.len()]);
    let start = starts.nth(offset).ok_or_else(|| past_end(offset, whole.chars().count()))?;
    let rest = &whole[start..];
    let page = prefix(rest, room(&mut head));
    head["next_offset"] = (page.len() < rest.len()).then(|| offset + page.chars().count()).into();
    head["text"] = page.into();
    Ok(head)
}

/// Adds `next_offset` and the list `field` to the object `head`: as many of `whole`, from
/// `offset` on, as fit.
pub(super) fn items(
    mut head: Value,
    field: &str,
    whole: &[impl Serialize],
    offset: usize,
) -> Result<Value> {
    let rest = whole.get(offset..).ok_or_else(|| past_end(offset, whole.len()))?;
    let (mut room, mut page) = (room(&mut head), Vec::new());
    for item in rest {
        let mut item = json!(item);
        if page.is_empty() {
            // An item that is larger than a page would otherwise stop the paging for ever.
            fit(&mut item, room);
        } else if cost(&item) + 1 > room {
            break;
        }
        room = room.saturating_sub(cost(&item) + 1);
        page.push(item);
    }
    head["next_offset"] = (page.len() < rest.len()).then(|| offset + page.len()).into();
    head[field] = page.into();
    Ok(head)
}

/// Cuts an object that cannot page until it costs at most `room`, longest lists and strings
/// first. `omitted` counts the list items that were dropped, and a cut string ends in `…`.
fn fit(value: &mut Value, room: usize) {
    let mut omitted = None;
    while cost(value) + omitted.map_or(0, |_| PAGING_FIELDS) > room {
        let Some(dropped) = shrink(value) else { break };
        omitted = Some(omitted.unwrap_or(0) + dropped);
    }
    if let (Some(dropped @ 1..), Some(fields)) = (omitted, value.as_object_mut()) {
        let before = fields.get("omitted").and_then(Value::as_u64).unwrap_or(0);
        fields.insert("omitted".into(), (before + dropped as u64).into());
    }
}

/// The object, cut by [`fit`].
pub(super) fn fitted(mut value: Value, room: usize) -> Value {
    fit(&mut value, room);
    value
}

/// Cuts a list to its first `count` items, and gives the number that went.
pub(super) fn keep_first<T>(items: &mut Vec<T>, count: usize) -> usize {
    items.drain(count.min(items.len())..).count()
}

/// The object with the field `omitted`, unless that would be 0.
pub(super) fn with_omitted(mut value: Value, omitted: usize) -> Value {
    if omitted > 0 {
        value["omitted"] = omitted.into();
    }
    value
}

/// Takes a quarter off the costliest part of `value`. Gives the number of items dropped, or
/// `None` when nothing more can go.
fn shrink(value: &mut Value) -> Option<usize> {
    match value {
        Value::String(text) if text.len() > 80 => {
            *text = format!("{}…", prefix(text, (text_cost(text) * 3 / 4).saturating_sub(3)));
            Some(0)
        }
        Value::Array(items) if items.len() > 1 => {
            let dropped = items.len().div_ceil(4);
            items.truncate(items.len() - dropped);
            Some(dropped)
        }
        Value::Array(items) => items.first_mut().and_then(shrink),
        Value::Object(fields) if fields.len() > 64 => {
            let (dropped, mut place) = (fields.len() / 4, 0..);
            let kept = fields.len() - dropped;
            fields.retain(|_, _| place.next() < Some(kept));
            Some(dropped)
        }
        Value::Object(fields) => {
            let mut parts: Vec<_> = fields.values_mut().collect();
            parts.sort_by_cached_key(|part| std::cmp::Reverse(cost(part)));
            let shrunk = parts.into_iter().find_map(shrink);
            // Only a record edited by hand has keys so long that they are the trouble.
            shrunk.or_else(|| {
                let longest = fields.keys().max_by_key(|key| key.len())?.clone();
                (longest.len() > 80).then(|| fields.shift_remove(&longest).map_or(0, |_| 1))
            })
        }
        _ => None,
    }
}

/// What `head` leaves for a page. It is cut if need be, so that every page makes progress.
fn room(head: &mut Value) -> usize {
    fit(head, BUDGET * 2 / 3);
    BUDGET.saturating_sub(cost(head) + PAGING_FIELDS)
}

/// Refuses an offset past the end of a list of this length.
pub(super) fn check_offset(offset: usize, length: usize) -> Result<()> {
    if offset <= length { Ok(()) } else { Err(past_end(offset, length)) }
}

fn past_end(offset: usize, length: usize) -> Refusal {
    Refusal::invalid(
        format!("`offset` is {offset}, past the end; it takes 0 to {length}."),
        "Pass the `next_offset` of the page before. If the whole has changed, start again at 0.",
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn as_the_model_gets_it(result: &Value) -> usize {
        let reply = json!({"ok": true, "result": result}).to_string();
        Value::String(reply).to_string().chars().count()
    }

    #[test]
    fn cost_is_the_length_after_two_escapings() {
        for c in ('\0'..='\u{ff}').chain(['я', '界', '🎬', '\u{2028}']) {
            let value = json!({c: [c, 12, null, [], {}], "b": true});
            let twice = Value::String(value.to_string()).to_string();
            assert_eq!(cost(&value), twice.chars().count() - 2, "{c:?}");
        }
    }

    #[test]
    fn an_offset_at_the_end_is_an_empty_page_and_one_past_it_is_refused() {
        assert_eq!(text(json!({}), "я界", 2).unwrap(), json!({"next_offset": null, "text": ""}));
        assert!(text(json!({}), "я界", 3).unwrap_err().message.contains("0 to 2"));
    }

    #[test]
    fn an_item_larger_than_a_page_is_cut_and_paging_goes_on() {
        let whole = [json!({"id": 1, "note": "\u{1}".repeat(9000)}), json!({"id": 2})];
        let page = items(json!({}), "data", &whole, 0).unwrap();
        assert!(as_the_model_gets_it(&page) <= limits::REPLY_CHARS);
        assert!(page["data"][0]["note"].as_str().unwrap().ends_with('…'));
        assert_eq!(page["data"][1]["id"], 2);
    }

    #[test]
    fn a_list_that_cannot_page_is_cut_with_a_count() {
        let mut value = json!({"revision": "r", "tasks": vec!["a task's title"; 9000]});
        fit(&mut value, BUDGET);
        assert!(as_the_model_gets_it(&value) <= limits::REPLY_CHARS);
        let shown = value["tasks"].as_array().unwrap().len() as u64;
        assert_eq!(shown + value["omitted"].as_u64().unwrap(), 9000);
    }

    proptest! {
        #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(1), ..Config::default() })]
        #[test]
        fn pages_fit_and_join_to_the_whole(unit in "[я界🎬a\"\\\\\n\u{1}]{1,9}", times in 0..12_000_usize) {
            let (whole, mut joined, mut offset) = (unit.repeat(times), String::new(), Some(0));
            while let Some(at) = offset {
                let page = text(json!({"sha256": "0".repeat(64)}), &whole, at as usize).unwrap();
                prop_assert!(as_the_model_gets_it(&page) <= limits::REPLY_CHARS);
                joined += page["text"].as_str().unwrap();
                offset = page["next_offset"].as_u64();
            }
            prop_assert_eq!(joined, whole);
        }
    }
}
