//! `save_document`.

use std::rc::Rc;

use hermes_studio_policy::egress::delivery;
use hermes_studio_policy::gates::{self, NewText, Permitted};
use hermes_studio_policy::model::findings::{Blocker, Warning};
use hermes_studio_policy::{Finding, damage, documents};
use serde_json::json;

use super::prelude::*;
use super::read::version_of;
use crate::store::Content;
use crate::text::splice;

/// A document of at least this many bytes gets a warning when a save halves it.
const LONG: usize = 1_000;

/// Where a save's new text comes from.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub enum SaveMode {
    /// This text.
    Replace(String),
    /// The present text, then this on a new line.
    Append(String),
    /// The present text with these literal `(old, new)` replacements, in order.
    Edit(Vec<(String, String)>),
    /// This version from history.
    Restore(Digest),
    /// The same kind in this other project.
    Copy(Slug),
}

#[derive(Serialize, Deserialize)]
pub struct Saved {
    pub sha256: Option<Digest>,
    /// The length of the document. The first release's receipts lack it.
    #[serde(default)]
    pub chars: Option<usize>,
    pub qa: qa::Status,
    pub warnings: Vec<SavedWarning>,
}

/// A finding as a receipt keeps it. It is already in words, so that a repeat gets the same ones.
#[derive(Serialize, Deserialize)]
pub struct SavedWarning {
    pub code: String,
    pub message: String,
}

pub fn save(
    studio: &Studio,
    slug: &Slug,
    kind: Section,
    mode: &SaveMode,
    expected: Option<Digest>,
) -> Result<Committed<Saved>> {
    validate(kind, mode)?;
    kind.require_document()?;
    studio.writable()?;
    let (mode_key, copied) = match mode {
        SaveMode::Replace(text) => (json!({"Replace": text}), None),
        SaveMode::Append(text) => (json!({"Append": text}), None),
        SaveMode::Edit(edits) => (json!({"Edit": edits}), None),
        SaveMode::Restore(version) => (json!({"Restore": version}), None),
        // The other project is read before this one is locked: no call holds two locks.
        SaveMode::Copy(from) => (json!({"Copy": from}), Some(existing(&studio.read(from)?, kind)?)),
    };
    let call = replay_key!("Save", {"slug": slug, "kind": kind, "mode": mode_key, "expected_sha256": expected}).of("save_document");
    let mut tx = studio.begin(slug, call, CachedHashes::All)?;
    let chars =
        |project: &Project<'_>| project.text(kind).ok().flatten().map(|text| text.chars().count());
    if let Some(earlier) = tx.replay() {
        return Ok(earlier
            .map(|saved: Saved| Saved { chars: saved.chars.or_else(|| chars(&tx)), ..saved }));
    }
    let before = tx.content(kind)?;
    let (permitted, loose) = ask_gate(&tx, kind, mode, copied, expected)?;
    let permit = tx.write(permitted)?;
    let shrank =
        before.zip(tx.content(kind)?).and_then(|(before, after)| shrank(kind, &before, &after));
    let loose = (!loose.is_empty()).then_some(Warning::EditMatchedLoosely { edits: loose });
    let added = if let SaveMode::Append(text) = mode { Some(text.as_str()) } else { None };
    // A version that is restored need not be readable.
    let text = tx.text(kind).ok().flatten().unwrap_or_default();
    let found = shrank.into_iter().chain(loose).chain(damage::warnings(kind.path(), &text, added));
    let findings = found.map(Finding::from).chain(video_notices(&tx, kind)?);
    let warnings =
        findings.map(|Finding { code, message, .. }| SavedWarning { code: code.into(), message });
    let result = Saved {
        sha256: tx.sha256(kind)?,
        chars: chars(&tx),
        qa: tx.qa_status()?,
        warnings: warnings.collect(),
    };
    tx.commit(permit, result)
}

/// Refuses what is wrong with the arguments alone.
fn validate(kind: Section, mode: &SaveMode) -> Result<()> {
    match mode {
        SaveMode::Replace(text) => gates::check_text(kind, text),
        SaveMode::Append(text) if text.is_empty() => Err(Refusal::invalid(
            "`text` is empty, so there is nothing to append.",
            "Fill in `text`.",
        )),
        SaveMode::Append(text) => documents::check_size(kind, text.len()),
        SaveMode::Edit(edits) => {
            limits::not_empty("edits", edits)?;
            let hint = "Send the whole text with the mode \"replace\".";
            limits::within("`edits`", edits.len() as u64, limits::EDITS, "items", hint)?;
            edits.iter().position(|(old, _)| old.is_empty()).map_or(Ok(()), |number| {
                let message = format!(
                    "`edits[{number}].old` is empty; it takes text that occurs exactly once."
                );
                Err(Refusal::invalid(message, "To add text at the end, use the mode \"append\"."))
            })
        }
        SaveMode::Restore(_) | SaveMode::Copy(_) => Ok(()),
    }
}

/// Works out the new text, and puts it to the gate. Gives the edits that matched loosely too.
fn ask_gate(
    project: &Project<'_>,
    kind: Section,
    mode: &SaveMode,
    copied: Option<Rc<Content>>,
    expected: Option<Digest>,
) -> Result<(Permitted, Vec<usize>)> {
    let gate = |new: NewText<'_>| Ok((gates::save(project, kind, new, expected)?, Vec::new()));
    let source = match mode {
        SaveMode::Replace(text) => return gate(NewText::Sent(text)),
        SaveMode::Restore(version) => {
            return gate(NewText::Restored(&version_of(project, kind, *version)?.bytes));
        }
        SaveMode::Append(_) => project.content(kind)?,
        SaveMode::Edit(_) => Some(existing(project, kind)?),
        SaveMode::Copy(_) => copied,
    };
    // An edit that misses because the text has changed must be reported as the conflict that it is.
    gates::check_hash(kind, expected, project.sha256(kind)?)?;
    let start = source.as_deref().map(Content::text).transpose()?.unwrap_or_default();
    let (text, loose) = match mode {
        SaveMode::Append(text) => (splice::append(&start, text), Vec::new()),
        SaveMode::Edit(edits) => splice::edit(&start, edits)?,
        _ => {
            return gate(NewText::Derived {
                text: &start,
                bytes: source.as_ref().map_or(&[], |it| &it.bytes),
            });
        }
    };
    gate(NewText::Derived { text: &text, bytes: text.as_bytes() })
        .map(|(permitted, _)| (permitted, loose))
}

fn existing(project: &Project<'_>, kind: Section) -> Result<Rc<Content>> {
    if let Some(content) = project.content(kind)? {
        return Ok(content);
    }
    let written = project.inventory()?.documents().map(|(kind, _)| kind.name());
    let what = format!("document in `{}` of the kind", project.slug);
    let hint = "Write it first, with the mode \"replace\".";
    Err(Refusal::not_found(&what, kind.name(), written, hint))
}

fn shrank(kind: Section, before: &Content, after: &Content) -> Option<Warning> {
    let (version, before, after) = (before.digest, before.bytes.len(), after.bytes.len());
    (before >= LONG && after * 2 < before).then_some(Warning::DocumentShrank {
        kind,
        before,
        after,
        version,
    })
}

/// What the check will say about the video notice, told early when a document that bears on it is saved.
fn video_notices(project: &Project<'_>, saved: Section) -> Result<Vec<Finding>> {
    if !matches!(saved, Section::VideoPrompts | Section::Brief | Section::DeliveryReadme) {
        return Ok(Vec::new());
    }
    let concerns = |document: &Section| saved == Section::VideoPrompts || saved == *document;
    let mut found = delivery::structure(project)?;
    found
        .blockers
        .retain(|it| matches!(it, Blocker::VideoNoticeMissing { document } if concerns(document)));
    found.warnings.retain(
        |it| matches!(it, Warning::VideoNoticeBesideVideo { document } if concerns(document)),
    );
    let blockers = found.blockers.into_iter().map(Finding::from);
    Ok(blockers.chain(found.warnings.into_iter().map(Finding::from)).collect())
}
