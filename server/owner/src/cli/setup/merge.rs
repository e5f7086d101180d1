//! Lays the profile's settings over the owner's `config.yaml`.

use serde_json::Value;

use crate::cli::connect::yaml_quote;
use crate::cli::hermes::parse;
use crate::cli::terminal::harmless_json;

/// The lists to which the owner's own entries may be added. Any other is replaced.
const OPEN_LISTS: [&str; 2] = ["agent.disabled_toolsets", "gateway.media_delivery_allow_dirs"];

/// The owner's settings with each of `ours` put in, and the names of those that this changes.
pub(super) fn overlay(theirs: &Value, ours: &Value) -> (Value, Vec<String>) {
    let (mut merged, mut changed) = (theirs.clone(), Vec::new());
    put(&mut merged, ours, "", &mut changed);
    (merged, changed)
}

fn put(theirs: &mut Value, ours: &Value, name: &str, changed: &mut Vec<String>) {
    let mut wanted = ours.clone();
    match (&mut wanted, &mut *theirs) {
        (Value::Object(ours), Value::Object(theirs)) => {
            for (key, value) in ours.iter() {
                let inner = if name.is_empty() { key.clone() } else { format!("{name}.{key}") };
                put(theirs.entry(key).or_insert(Value::Null), value, &inner, changed);
            }
            return;
        }
        (Value::Array(wanted), Value::Array(theirs)) if OPEN_LISTS.contains(&name) => {
            wanted.retain(|entry| !theirs.contains(entry));
            wanted.splice(..0, theirs.iter().cloned());
        }
        _ => {}
    }
    if *theirs != wanted {
        *theirs = wanted;
        changed.push(name.into());
    }
}

/// Turns the `text` of the `old` settings into that of the `new`, and keeps every other line:
/// Hermes reads some YAML differently, such as a chat's id as a key, so a rewrite would change it.
pub(super) fn edit(text: &str, old: &Value, new: &Value) -> String {
    let edited = edit_block(&Vec::from_iter(text.lines()), old, new);
    // Lines cannot be edited in a file with aliases, or in JSON.
    let is_right = parse(&edited).is_ok_and(|found| found == *new);
    if is_right { edited } else { edit_block(&[], &Value::Null, new) }
}

fn edit_block(lines: &[&str], old: &Value, new: &Value) -> String {
    let is_content = |line: &str| !line.trim().is_empty() && !line.trim().starts_with('#');
    let first = lines.iter().find(|line| is_content(line)).unwrap_or(&"");
    let indent = &first[..first.len() - first.trim_start().len()];
    // A list's items may stand directly under its key.
    let is_key = |line: &str| {
        let rest = line.strip_prefix(indent).filter(|rest| is_content(rest));
        rest.is_some_and(|rest| !rest.starts_with(' ') && !rest.starts_with("- "))
    };
    let mut edited = String::new();
    for entry in lines.chunk_by(|_, next| !is_key(next)) {
        let (key, inline) = entry[0].split_once(':').unwrap_or_default();
        let key = key.trim().trim_matches(['"', '\'']);
        let is_same = old[key] == new[key];
        if !is_same && old[key].is_object() && !is_content(inline) {
            edited += &format!("{}\n{}", entry[0], edit_block(&entry[1..], &old[key], &new[key]));
            continue;
        } else if !is_same {
            edited += &setting(indent, key, &new[key]);
        }
        let kept = entry.iter().filter(|line| is_same || !is_content(line));
        edited.extend(kept.map(|line| format!("{line}\n")));
    }
    let added = new.as_object().into_iter().flatten().filter(|(key, _)| old.get(key).is_none());
    edited + &added.map(|(key, value)| setting(indent, key, value)).collect::<String>()
}

/// A mapping is written as a block, and any other value as JSON.
fn setting(indent: &str, key: &str, value: &Value) -> String {
    let (key, deeper) = (yaml_quote(key), format!("{indent}  "));
    match value.as_object().filter(|entries| !entries.is_empty()) {
        None => format!("{indent}{key}: {}\n", harmless_json(&value.to_string())),
        Some(entries) => {
            let inner = entries.iter().map(|(key, value)| setting(&deeper, key, value));
            format!("{indent}{key}:\n{}", inner.collect::<String>())
        }
    }
}
