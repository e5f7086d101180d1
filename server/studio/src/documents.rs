//! What a document may hold: its size, and the form of `sources`.

use std::cell::Cell;

pub use hermes_studio_policy::gates::check_size;
use serde_json::value::RawValue;
use url::{SyntaxViolation, Url};

use crate::prelude::*;

/// Checking stops after this many faults, which is more than a reply can hold.
const SOURCE_FAULTS: usize = 1_000;

const SOURCE_FIELDS: [&str; 8] =
    ["id", "title", "url", "accessed", "tier", "claim", "boundary", "provenance"];

/// Refuses text that `kind` cannot hold, naming every bad entry and field at once.
pub fn check_content(kind: Section, text: &str) -> Result<()> {
    if kind != Section::Sources {
        return Ok(());
    }
    let faults = match serde_json::from_str::<Vec<&RawValue>>(text.trim_start_matches('\u{feff}')) {
        Ok(entries) => source_faults(&entries),
        Err(error) if error.is_data() => vec!["it is not a JSON array".into()],
        Err(error) => vec![format!("it is not JSON ({error})")],
    };
    if faults.is_empty() {
        return Ok(());
    }
    let fields = SOURCE_FIELDS.join(", ");
    Err(Refusal::invalid(
        format!("The `text` of `sources` is not valid: {}.", faults.join("; ")),
        format!("Send a JSON array of objects, each with the non-empty strings {fields}."),
    ))
}

/// Entries stay unparsed below their own fields: as a tree, 256 KiB of `[[[` would take 40 MiB.
fn source_faults(entries: &[&RawValue]) -> Vec<String> {
    let (mut faults, mut ids) = (Vec::new(), BTreeSet::new());
    for (index, entry) in entries.iter().enumerate() {
        if faults.len() > SOURCE_FAULTS {
            faults.push(format!("the entries from [{index}] on were not checked"));
            break;
        }
        let entry: BTreeMap<String, &RawValue> =
            serde_json::from_str(entry.get()).unwrap_or_default();
        let string = |field: &str| serde_json::from_str::<String>(entry.get(field)?.get()).ok();
        let id = string("id").map(|id| format!(" ({id:?})")).unwrap_or_default();
        for field in SOURCE_FIELDS {
            let fault = match (field, string(field).unwrap_or_default().trim()) {
                (_, "") => "must be a non-empty string",
                ("id", id) if !ids.insert(id.to_owned()) => "is a duplicate",
                ("tier", tier)
                    if !matches!(tier, "A" | "B" | "C" | "D" | "a" | "b" | "c" | "d") =>
                {
                    "must be A, B, C or D"
                }
                ("url", url) if !is_web_address(url) => {
                    "must be HTTP(S), with a host and no credentials"
                }
                _ => continue,
            };
            faults.push(format!("entry [{index}]{id} `{field}` {fault}"));
        }
    }
    faults
}

/// The server never follows an address, so only its form matters.
pub(crate) fn is_web_address(text: &str) -> bool {
    // The parser mends what a browser would mend. These faults would stay in the stored text.
    let is_sound = Cell::new(true);
    let note = |fault| {
        use SyntaxViolation::*;
        if matches!(fault, Backslash | EmbeddedCredentials | ExpectedDoubleSlash) {
            is_sound.set(false);
        }
    };
    let parsed = Url::options().syntax_violation_callback(Some(&note)).parse(text);
    // The standard lets a name have empty labels and punctuation, which no real host has.
    let is_label = |label: &str| {
        !label.is_empty() && label.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
    };
    let is_name = |name: &str| name.strip_suffix('.').unwrap_or(name).split('.').all(is_label);
    parsed.is_ok_and(|url| {
        matches!(url.scheme(), "http" | "https") && url.domain().is_none_or(is_name)
    }) && is_sound.get()
        && !text.contains(char::is_control)
}
