//! The records of JSON and JSON Lines files, as `field: value` lines.
//!
//! Values are never converted, so numbers keep their spelling and a repeated field keeps both
//! values.

use std::fmt;

use hermes_studio_policy::limits::KNOWLEDGE_ENTRIES;
use serde::de::{Deserializer as _, MapAccess, Visitor};
use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::titles;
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

/// The top-level values of a text.
pub(super) fn values(text: &str) -> Result<Vec<&str>, String> {
    let values = Deserializer::from_str(text).into_iter::<&RawValue>();
    let values: Result<_, _> = values.map(|value| value.map(RawValue::get)).collect();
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
    let fields = fields(json);
    let lists: Vec<&str> =
        fields.iter().map(|field| field.1).filter(|value| is_record_list(value)).collect();
    if !lists.is_empty() {
        let mut records = item_records(&lists);
        // The other fields make a record only if they hold text, not just a version number.
        if fields.iter().any(|(_, value)| value.contains('"') && !is_record_list(value)) {
            records.push(Record { json, key: String::new(), wrapper: true });
        }
        records
    } else if !fields.is_empty() && fields.iter().all(|(_, value)| value.starts_with('{')) {
        fields.into_iter().map(|(key, json)| Record { json, key, wrapper: false }).collect()
    } else {
        item_records(values)
    }
}

/// The records of a JSON Lines file, and a sentence about its bad lines, which are left out.
pub(super) fn line_records(text: &str) -> (Vec<Record<'_>>, Option<String>) {
    if let Ok(values) = values(text) {
        return (item_records(&values), None);
    }
    let (mut good, mut bad) = (Vec::new(), Vec::new());
    for (number, (_, line)) in (1..).zip(lines(text)) {
        // Joined files have a U+FEFF in the middle, and lines cut from a list end in a comma.
        match values(line.trim_start_matches('\u{feff}').trim().trim_end_matches(',')) {
            Ok(values) => good.extend(values),
            Err(_) => bad.push(number),
        }
    }
    let problem = bad.first().map(|line| match bad.len() {
        1 => format!("is not valid JSON on line {line}, which is left out"),
        count => format!(
            "is not valid JSON on {count} lines, which are left out; the first is line {line}"
        ),
    });
    (item_records(&good), problem)
}

/// An object's fields, in order. Any other value has none.
pub(super) fn fields(json: &str) -> Vec<(String, &str)> {
    struct Fields;
    impl<'a> Visitor<'a> for Fields {
        type Value = Vec<(String, &'a str)>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Self::Value, M::Error> {
            let mut fields = Vec::new();
            while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
                fields.push((scalar(key.get()), value.get()));
            }
            Ok(fields)
        }
    }
    if !json.starts_with('{') {
        return Vec::new();
    }
    Deserializer::from_str(json).deserialize_map(Fields).unwrap_or_default()
}

/// A list's items, or any other value by itself.
fn items(json: &str) -> Vec<&str> {
    if !json.starts_with('[') {
        return vec![json];
    }
    let items: Vec<&RawValue> = serde_json::from_str(json).unwrap_or_default();
    items.into_iter().map(RawValue::get).collect()
}

/// A string's text, nothing for `null`, and any other value as it is written.
fn scalar(json: &str) -> String {
    match json {
        "null" => String::new(),
        _ if json.starts_with('"') => {
            serde_json::from_str(json).unwrap_or_else(|_| json.to_owned())
        }
        _ => json.to_owned(),
    }
}

pub(super) fn render(json: &str) -> String {
    let mut text = String::new();
    write(&mut text, "", json, 0);
    text
}

pub(super) fn render_wrapper(json: &str) -> String {
    let mut text = String::new();
    for (key, value) in fields(json).iter().filter(|(_, value)| !is_record_list(value)) {
        write(&mut text, key, value, 0);
    }
    text
}

fn write(text: &mut String, key: &str, json: &str, depth: usize) {
    let nested = |json: &str| json.starts_with(['{', '[']);
    let (indent, items) = ("  ".repeat(depth), items(json));
    if depth == MAX_DEPTH || !items.iter().copied().any(nested) {
        let values: Vec<String> = items.into_iter().map(scalar).collect();
        let value = values.join(", ");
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
    for item in items {
        if !item.starts_with('{') {
            write(text, "", item, depth + 1);
        }
        for (key, value) in fields(item) {
            // An empty key would add no level, and so could nest past `MAX_DEPTH`.
            write(text, if key.is_empty() { "\"\"" } else { &key }, value, inner);
        }
    }
}

/// The value of the record's title field, if it has one that is neither empty nor nested.
pub(super) fn title(json: &str) -> Option<String> {
    let fields = fields(json);
    let plain = fields
        .iter()
        .filter(|(_, value)| !value.starts_with(['{', '[']) && !matches!(*value, "null" | "\"\""));
    titles::best_field(plain.map(|(key, value)| (key.as_str(), *value))).map(scalar)
}

/// Makes a record of each item of a list, and of each value that is not a list.
fn item_records<'a>(values: &[&'a str]) -> Vec<Record<'a>> {
    // One past the limit is enough to have the file refused.
    let items = values.iter().flat_map(|value| items(value)).take(KNOWLEDGE_ENTRIES + 1);
    items.map(|json| Record { json, key: String::new(), wrapper: false }).collect()
}

fn is_record_list(json: &str) -> bool {
    json.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'))
}
