//! The records of JSON and JSON Lines files, as `field: value` lines.
//!
//! Values are never converted, so numbers keep their spelling and a repeated field keeps both
//! values. Fields and items are visited one by one, because a list of them could take many times
//! the memory of the file.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserializer as _, MapAccess, SeqAccess, Visitor};
use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::titles;
use crate::limits::KNOWLEDGE_ENTRIES;
use crate::text::lines::lines;

/// Values that are nested deeper than this are shown as raw JSON.
const MAX_DEPTH: usize = 8;

/// One record of a file. Its strings are slices of the file's text.
pub(super) struct Record<'a> {
    pub(super) json: &'a str,
    /// The record's key, in a file that is an object of records.
    pub(super) key: String,
    /// Whether this is what remains of an object whose lists hold the other records.
    pub(super) wrapper: bool,
}

/// The top-level values of a text. One past the limit is enough to have the file refused.
pub(super) fn values(text: &str) -> Result<Vec<&str>, String> {
    let values = Deserializer::from_str(text).into_iter::<&RawValue>();
    let values = values.map(|value| value.map(RawValue::get)).filter(|v| !matches!(v, Ok("[]")));
    let values: Result<_, _> = values.take(KNOWLEDGE_ENTRIES + 1).collect();
    values.map_err(|error| {
        // Quoting the text makes a stray comma, a comment or a code fence easy to see.
        let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
        let near = line.char_indices().skip_while(|(at, _)| at + 12 < error.column());
        let near: String = near.take(24).map(|(_, c)| c).collect();
        format!("is not valid JSON: {error}, near `{}`", near.trim())
    })
}

/// The records of a `.json` file. It may be a list of records, an object around such lists, an
/// object whose values are records, or a single record.
pub(super) fn records<'a>(values: &[&'a str]) -> Vec<Record<'a>> {
    let &[json] = values else {
        return item_records(values);
    };
    let (mut listed, mut keyed) = (Vec::new(), Vec::new());
    let (mut has_text, mut all_objects) = (false, true);
    each_field(json, |key, value| {
        all_objects &= value.starts_with('{');
        if is_record_list(value) {
            push_items(&mut listed, value);
        } else {
            has_text |= value.contains('"');
        }
        if all_objects && keyed.len() <= KNOWLEDGE_ENTRIES {
            keyed.push(Record { json: value, key: key.into(), wrapper: false });
        }
    });
    if !listed.is_empty() {
        // The other fields make a record only if they hold text, not just a version number.
        if has_text {
            listed.push(Record { json, key: String::new(), wrapper: true });
        }
        listed
    } else if all_objects && !keyed.is_empty() {
        keyed
    } else {
        item_records(values)
    }
}

/// The records of a JSON Lines file, and a sentence about its bad lines, which are left out.
pub(super) fn line_records(text: &str) -> (Vec<Record<'_>>, Option<String>) {
    if let Ok(values) = values(text) {
        return (item_records(&values), None);
    }
    let (mut good, mut first_bad, mut bad) = (Vec::new(), None, 0);
    for (number, (_, line)) in (1..).zip(lines(text)) {
        // Joined files have a U+FEFF in the middle, and lines cut from a list end in a comma.
        match values(line.trim_start_matches('\u{feff}').trim().trim_end_matches(',')) {
            Ok(values) => values.into_iter().for_each(|value| push_items(&mut good, value)),
            Err(_) => (first_bad, bad) = (first_bad.or(Some(number)), bad + 1),
        }
    }
    let problem = first_bad.map(|line| match bad {
        1 => format!("is not valid JSON on line {line}, which is left out"),
        count => format!(
            "is not valid JSON on {count} lines, which are left out; the first is line {line}"
        ),
    });
    (good, problem)
}

/// Visits an object's fields, in order. Any other value has none.
pub(super) fn each_field<'a>(json: &'a str, visit: impl FnMut(&str, &'a str)) {
    if json.starts_with('{') {
        let _ = visit_children(json, visit);
    }
}

/// The values of an object's fields, as JSON. One that is missing is empty.
pub(super) fn fields<'a, const N: usize>(json: &'a str, names: [&str; N]) -> [&'a str; N] {
    json.starts_with('{').then(|| checked_fields(json, names).ok()).flatten().unwrap_or([""; N])
}

/// The same for a text whose syntax is not checked yet.
pub(super) fn checked_fields<'a, const N: usize>(
    json: &'a str,
    names: [&str; N],
) -> serde_json::Result<[&'a str; N]> {
    let mut found = [""; N];
    visit_children(json, |key, value| {
        if let Some(at) = names.iter().position(|name| *name == key) {
            found[at] = value;
        }
    })?;
    Ok(found)
}

/// Visits a list's items, or any other value by itself.
pub(super) fn each_item<'a>(json: &'a str, mut visit: impl FnMut(&'a str)) {
    match json.starts_with('[') {
        true => drop(visit_children(json, |_, item| visit(item))),
        false => visit(json),
    }
}

/// Visits the fields of an object, or the items of a list with empty keys. It cannot fail on a
/// part of a text that [`values`] has checked.
fn visit_children<'a>(
    json: &'a str,
    mut visit: impl FnMut(&str, &'a str),
) -> serde_json::Result<()> {
    struct Children<'v, 'a>(&'v mut dyn FnMut(&str, &'a str));
    impl<'a> Visitor<'a> for Children<'_, 'a> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an object or a list")
        }

        fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<(), M::Error> {
            while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
                self.0(&scalar(key.get()), value.get());
            }
            Ok(())
        }

        fn visit_seq<S: SeqAccess<'a>>(self, mut list: S) -> Result<(), S::Error> {
            while let Some(item) = list.next_element::<&RawValue>()? {
                self.0("", item.get());
            }
            Ok(())
        }
    }
    let mut reader = Deserializer::from_str(json);
    reader.deserialize_any(Children(&mut visit))?;
    reader.end()
}

/// A string's text, nothing for `null`, and any other value as it is written.
pub(super) fn scalar(json: &str) -> Cow<'_, str> {
    match json.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(text) if !text.contains('\\') => text.into(),
        // Half of a surrogate pair cannot be decoded, but the words around it are worth finding.
        Some(_) => serde_json::from_str(json).map_or(json.into(), Cow::Owned),
        None => if json == "null" { "" } else { json }.into(),
    }
}

pub(super) fn render(json: &str) -> String {
    let mut text = String::new();
    write(&mut text, "", json, 0);
    text
}

pub(super) fn render_wrapper(json: &str) -> String {
    let mut text = String::new();
    each_field(json, |key, value| {
        if !is_record_list(value) {
            write(&mut text, key, value, 0);
        }
    });
    text
}

fn write(text: &mut String, key: &str, json: &str, depth: usize) {
    let (indent, mut is_nested) = ("  ".repeat(depth), false);
    each_item(json, |item| is_nested |= item.starts_with(['{', '[']));
    if depth == MAX_DEPTH || !is_nested {
        let (mut value, mut separator) = (String::new(), "");
        each_item(json, |item| {
            value.extend([separator, &scalar(item)]);
            separator = ", ";
        });
        if !value.trim().is_empty() {
            let colon = if key.is_empty() { "" } else { ": " };
            text.extend([&indent, key, colon, value.trim(), "\n"]);
        }
        return;
    }
    if !key.is_empty() {
        text.extend([&indent, key, ":\n"]);
    }
    let inner = depth + usize::from(!key.is_empty());
    each_item(json, |item| {
        if !item.starts_with('{') {
            write(text, "", item, depth + 1);
        }
        // An empty key would add no level, and so could nest past `MAX_DEPTH`.
        each_field(item, |key, value| {
            write(text, if key.is_empty() { "\"\"" } else { key }, value, inner);
        });
    });
}

/// The value of the record's title field, if it has one that is neither empty nor nested.
pub(super) fn title(json: &str) -> Option<String> {
    let mut best: Option<(usize, &str)> = None;
    each_field(json, |key, value| {
        let is_plain = !value.starts_with(['{', '[']) && !matches!(value, "null" | "\"\"");
        let ranked = titles::rank(key).filter(|_| is_plain).map(|rank| (rank, value));
        best = best.into_iter().chain(ranked).min_by_key(|(rank, _)| *rank);
    });
    best.map(|(_, value)| scalar(value).into())
}

/// Makes a record of each item of a list, and of each value that is not a list.
fn item_records<'a>(values: &[&'a str]) -> Vec<Record<'a>> {
    let mut records = Vec::new();
    values.iter().for_each(|value| push_items(&mut records, value));
    records
}

fn push_items<'a>(records: &mut Vec<Record<'a>>, value: &'a str) {
    each_item(value, |json| {
        // One past the limit is enough to have the file refused.
        if records.len() <= KNOWLEDGE_ENTRIES {
            records.push(Record { json, key: String::new(), wrapper: false });
        }
    });
}

fn is_record_list(json: &str) -> bool {
    json.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'))
}
