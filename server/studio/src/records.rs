//! Reads the JSON records, which the owner may edit and a newer release may have written.

pub use hermes_studio_policy::model::records::encode;
use hermes_studio_policy::model::records::{Format, Record};
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use crate::limits;
use crate::prelude::*;
use crate::takes::TakeLog;
use crate::tasks::TaskList;

/// Reads a record, or says why it cannot be read.
pub fn parse<R: Record>(text: &str) -> Result<R, String> {
    let list = match R::SECTION {
        Section::Tasks => "tasks",
        Section::Budget => "changes",
        Section::Costs => "costs",
        Section::Takes => "takes",
        Section::FeedbackLog => "verdicts",
        Section::QaMetadata => "earlier_failures",
        _ => "",
    };
    let record: R = parse_with(text, list)?;
    record.fault().map_or(Ok(record), Err)
}

/// Whether the server can use this text as that section. Any text will do for a document.
pub fn is_readable(section: Section, text: &str) -> bool {
    match section {
        Section::Project => parse::<Manifest>(text).is_ok(),
        Section::Tasks => parse::<TaskList>(text).is_ok(),
        Section::Budget => parse::<Budget>(text).is_ok(),
        Section::Costs => parse::<CostLog>(text).is_ok(),
        Section::FeedbackLog => parse::<FeedbackLog>(text).is_ok(),
        Section::QaMetadata => parse::<QaRecord>(text).is_ok(),
        Section::Approval => parse::<Approval>(text).is_ok(),
        Section::Takes => parse::<TakeLog>(text).is_ok(),
        _ => true,
    }
}

/// Reads the memory or a package's record, or says why it cannot be read.
pub fn parse_json<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    parse_with(text, "notes")
}

/// `list` names the one field that grows with use, if there is one.
fn parse_with<T: DeserializeOwned>(text: &str, list: &str) -> Result<T, String> {
    // A value of two bytes takes a hundred in memory, while its entry is being parsed.
    let (count, largest) = count_values(text, list);
    for (count, place, limit) in
        [(count, "", limits::RECORD_VALUES), (largest, " in one entry", limits::ENTRY_VALUES)]
    {
        if count > limit {
            return Err(format!("it has {count} JSON values{place}, and the limit is {limit}"));
        }
    }
    serde_json::from_str(text)
        .map_err(|error| newer_format(text.as_bytes()).unwrap_or_else(|| error.to_string()))
}

/// How many values a JSON text has, without parsing it: one, and one more for each comma and each
/// opening bracket outside the strings. An empty list or object counts twice.
///
/// It also gives the most in one entry of the top-level `list`, or in all that is outside it.
fn count_values(text: &str, list: &str) -> (u64, u64) {
    let (mut count, mut outside, mut entry, mut largest) = (1, 1, 0, 0);
    let (mut depth, mut is_in_list, mut key) = (0_i64, false, None);
    let (mut string_start, mut bytes) = (None, text.bytes().enumerate());
    while let Some((at, byte)) = bytes.next() {
        match (byte, string_start) {
            (b'"', None) => string_start = Some(at + 1),
            (b'"', Some(start)) => (key, string_start) = (text.get(start..at), None),
            (b'\\', _) => drop(bytes.next()),
            (b']' | b'}', None) => {
                depth -= 1;
                is_in_list &= depth > 1;
            }
            (b',' | b'[' | b'{', None) => {
                is_in_list |= (depth, byte, key) == (1, b'[', Some(list)) && !list.is_empty();
                depth += i64::from(byte != b',');
                count += 1;
                outside += u64::from(!is_in_list);
                entry = if is_in_list && depth > 2 { entry + 1 } else { 0 };
                largest = largest.max(entry);
            }
            _ => {}
        }
    }
    (count, largest.max(outside))
}

/// The error for JSON that has another `format` than ours, whatever else it holds.
pub fn newer_format(bytes: &[u8]) -> Option<String> {
    #[derive(Deserialize)]
    struct Any {
        format: u64,
    }
    let is_object = bytes.trim_ascii_start().starts_with(b"{");
    Format::try_from(serde_json::from_slice::<Any>(bytes).ok().filter(|_| is_object)?.format).err()
}

/// One change of the cap, by the owner or the agent.
#[derive(Serialize)]
pub struct CapChange {
    pub from: Option<Money>,
    pub to: Option<Money>,
    /// `owner` or `agent`.
    pub by: String,
    pub reason: Option<String>,
    pub recorded: String,
}

/// Reads a stored change of the cap. A field that was edited past recognition reads as empty.
pub fn cap_change(stored: &RawValue) -> CapChange {
    let stored: Value = serde_json::from_str(stored.get()).unwrap_or_default();
    let text = |key| stored[key].as_str().map(String::from);
    let [from, to] = ["from", "to"].map(|key| Money::deserialize(&stored[key]).ok());
    let [by, recorded] = ["by", "recorded"].map(|key| text(key).unwrap_or_default());
    CapChange { from, to, by, reason: text("reason"), recorded }
}

/// Cuts a verdict's free texts to [`limits::SHORT_REASON_CHARS`], for a studio that has
/// too much of them.
pub fn shorten(verdict: &mut Verdict) {
    for text in [&mut verdict.item.reason].into_iter().chain(&mut verdict.reviewer.source_ref) {
        if let Some((end, _)) = text.char_indices().nth(limits::SHORT_REASON_CHARS as usize) {
            *text = format!("{}…", &text[..end]);
        }
    }
}
