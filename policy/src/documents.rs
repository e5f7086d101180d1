//! The gates for making a project and for saving a document.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::value::RawValue;

use crate::{Change, Code, Digest, Permit, Refusal, Section, Slug, Word, limits};

/// More faults than a reply can hold.
const SOURCE_FAULTS: usize = 1_000;

const SOURCE_FIELDS: [&str; 8] =
    ["id", "title", "url", "accessed", "tier", "claim", "boundary", "provenance"];

/// Approves a new project, unless something already has its name.
pub fn create(slug: &Slug, taken: bool) -> Result<Permit, Refusal> {
    if taken {
        return Err(Refusal::new(
            Code::AlreadyExists,
            format!("The project `{slug}` already exists."),
            "Resume it with read_project, or pass another `slug` for a new project.",
        ));
    }
    let sections = [Section::Project, Section::Budget, Section::Brief].into_iter();
    Ok(Permit::new(sections.chain(Section::WORLD).map(Change::Write).chain([Change::Create])))
}

/// Approves a new project that the owner brings from an older studio. It may have anything but
/// a QA, which would vouch for work that was never judged here.
pub fn import(slug: &Slug, taken: bool) -> Result<Permit, Refusal> {
    let _ = create(slug, taken)?;
    let is_qa = |section: &Section| matches!(section, Section::Qa | Section::QaMetadata);
    let sections = Section::ALL.iter().copied().filter(|section| !is_qa(section));
    Ok(Permit::new(sections.map(Change::Write).chain([Change::Create, Change::Copy])))
}

/// Approves a save by a caller who has seen the document as it now is.
/// The refusal withholds the current hash, so that the caller has to look again.
pub fn save(
    kind: Section,
    expected: Option<Digest>,
    current: Option<Digest>,
) -> Result<Permit, Refusal> {
    kind.require_document()?;
    let (cause, hint) = match (expected, current) {
        _ if expected == current => return Ok(Permit::write(kind)),
        (_, None) => (
            "does not exist, but `expected_sha256` was sent",
            "If you mean to create it, call again without `expected_sha256`.",
        ),
        (None, _) => (
            "already exists, and no `expected_sha256` was sent",
            "Read it with read_project, merge your text with it, and save with its `sha256`.",
        ),
        _ => (
            "has changed since `expected_sha256` was read",
            "Call read_project with view \"diff\" and your old hash as `version`, \
             merge the changes, and save with the `sha256` that it returns.",
        ),
    };
    Err(Refusal::new(Code::Conflict, format!("`{kind}` {cause}. Nothing was saved."), hint))
}

/// Refuses a document of more than [`limits::DOCUMENT_BYTES`].
pub fn check_size(kind: Section, bytes: usize) -> Result<(), Refusal> {
    let hint = "Shorten it, or move a part to another document or another project.";
    let limit = limits::DOCUMENT_BYTES as u64;
    limits::within(&format!("`{kind}`"), bytes as u64, limit, "bytes of UTF-8", hint)
}

/// Refuses text that `kind` cannot hold, naming every bad entry and field at once.
pub fn check_content(kind: Section, text: &str) -> Result<(), Refusal> {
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
fn is_web_address(url: &str) -> bool {
    let Some((scheme, rest)) = url.split_once("://") else {
        return false;
    };
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    let (host, port) = match authority.rsplit_once(':') {
        Some((host, port)) if !authority.ends_with(']') => (host, port),
        _ => (authority, "0"),
    };
    let is_host = match host.strip_prefix('[').and_then(|host| host.strip_suffix(']')) {
        Some(address) => address.parse::<core::net::Ipv6Addr>().is_ok(),
        None => {
            host.starts_with(char::is_alphanumeric)
                && host.chars().all(|c| c.is_alphanumeric() || "-._".contains(c))
        }
    };
    ["http", "https"].contains(&scheme.to_ascii_lowercase().as_str())
        && is_host
        && port.parse::<u16>().is_ok()
        && !port.starts_with('+')
        && !url.contains(char::is_control)
}
