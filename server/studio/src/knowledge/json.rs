//! The records of JSON and JSON Lines files, as `field: value` lines.
//!
//! Values are never converted, so numbers keep their spelling and a repeated field both its values.

use std::fmt;

use hermes_studio_policy::limits::KNOWLEDGE_ENTRIES;
use serde::de::{Deserializer as _, MapAccess, Visitor};
use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::entries::{Contents, Format, Shape, title_field, within_entry_limit};
use crate::text::outline::lines;

/// Deeper values are shown as the JSON that they are.
const MAX_DEPTH: usize = 8;

/// One record of a file. Its strings are slices of the file's text.
pub(super) struct Record<'a> {
    pub(super) json: &'a str,
    /// The record's key, in a file that is an object of records.
    pub(super) key: String,
    /// It is what remains of an object whose lists hold the other records.
    pub(super) wrapper: bool,
}

/// Adds the records of `text`. A bad line of JSON Lines costs only that line.
pub(super) fn read(text: &str, format: Format, contents: &mut Contents) -> Result<(), String> {
    let mut bad_lines = Vec::new();
    let records = match values(text) {
        Ok(values) if format == Format::Json => records(&values),
        Err(cause) if format == Format::Json => return Err(cause),
        Ok(values) => listed(&values),
        Err(_) => listed(&good_lines(text, &mut bad_lines)),
    };
    within_entry_limit(records.len())?;
    for Record { json, key, wrapper } in records {
        let start = json.as_ptr().addr() - text.as_ptr().addr();
        let shape = if wrapper { Shape::JsonWrapper } else { Shape::Json };
        let body = shape.body(json).into_owned();
        let (title, labels) = match title(&fields(json)) {
            Some(title) => (title, key),
            None => (key, String::new()),
        };
        contents.push_record(shape, start..start + json.len(), body, &title, &labels)?;
    }
    match bad_lines[..] {
        [] => Ok(()),
        [line] => Err(format!("is not valid JSON on line {line}, which is left out")),
        [line, ..] => Err(format!(
            "is not valid JSON on {} lines, which are left out; the first is line {line}",
            bad_lines.len()
        )),
    }
}

/// The top-level values of a text.
pub(super) fn values(text: &str) -> Result<Vec<&str>, String> {
    let values = Deserializer::from_str(text).into_iter::<&RawValue>();
    let values: Result<_, _> = values.map(|value| value.map(RawValue::get)).collect();
    values.map_err(|error| {
        // A stray comma, a comment or a code fence is plain once it is shown.
        let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
        let near = line.char_indices().skip_while(|(at, _)| at + 12 < error.column());
        let near: String = near.take(24).map(|(_, c)| c).collect();
        format!("is not valid JSON: {error}, near `{}`", near.trim())
    })
}

/// The records of a `.json` file: a list of them, an object around such lists, an object of them, or one.
pub(super) fn records<'a>(values: &[&'a str]) -> Vec<Record<'a>> {
    let &[json] = values else {
        return listed(values);
    };
    let fields = fields(json);
    let lists: Vec<&str> =
        fields.iter().map(|field| field.1).filter(|value| is_record_list(value)).collect();
    if !lists.is_empty() {
        let mut records = listed(&lists);
        // A version number beside the list is no record, but words are.
        if fields.iter().any(|(_, value)| value.contains('"') && !is_record_list(value)) {
            records.push(Record { json, key: String::new(), wrapper: true });
        }
        records
    } else if !fields.is_empty() && fields.iter().all(|(_, value)| value.starts_with('{')) {
        fields.into_iter().map(|(key, json)| Record { json, key, wrapper: false }).collect()
    } else {
        listed(values)
    }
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
pub(super) fn items(json: &str) -> Vec<&str> {
    if !json.starts_with('[') {
        return vec![json];
    }
    let items: Vec<&RawValue> = serde_json::from_str(json).unwrap_or_default();
    items.into_iter().map(RawValue::get).collect()
}

/// A string's text, nothing for `null`, and any other value as it is written.
pub(super) fn scalar(json: &str) -> String {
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
            // An empty key adds no level by itself, and must not escape the bound.
            write(text, if key.is_empty() { "\"\"" } else { &key }, value, inner);
        }
    }
}

fn title(fields: &[(String, &str)]) -> Option<String> {
    let plain = fields
        .iter()
        .filter(|(_, value)| !value.starts_with(['{', '[']) && !matches!(*value, "null" | "\"\""));
    let at = title_field(plain.clone().map(|(key, _)| key.as_str()))?;
    plain.map(|(_, value)| scalar(value)).nth(at)
}

fn listed<'a>(values: &[&'a str]) -> Vec<Record<'a>> {
    // One past the limit is enough to have the file refused.
    let items = values.iter().flat_map(|value| items(value)).take(KNOWLEDGE_ENTRIES + 1);
    items.map(|json| Record { json, key: String::new(), wrapper: false }).collect()
}

fn is_record_list(json: &str) -> bool {
    json.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'))
}

fn good_lines<'a>(text: &'a str, bad: &mut Vec<usize>) -> Vec<&'a str> {
    let mut good = Vec::new();
    for (number, (_, line)) in (1..).zip(lines(text)) {
        // Joined files have a BOM in the middle, and lines cut from a list end in a comma.
        match values(line.trim_start_matches('\u{feff}').trim().trim_end_matches(',')) {
            Ok(values) => good.extend(values),
            Err(_) => bad.push(number),
        }
    }
    good
}
