//! `save_document`.

use std::rc::Rc;

use hermes_studio_policy::gates::NewText;

use super::prelude::*;
use super::read::version_of;
use super::withhold::is_withdrawn;
use crate::store::Content;
use crate::text::splice;
use crate::{check, completeness, damage, documents};

/// A document of at least this many bytes gets a warning when a save halves it.
const LONG: usize = 1_000;

/// The arguments of `save_document`.
#[derive(Serialize)]
pub struct Save {
    pub slug: Slug,
    pub kind: Section,
    pub mode: SaveMode,
    pub expected_sha256: Option<Digest>,
}

/// Where a save's new text comes from.
#[derive(Clone, Debug, Serialize)]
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

#[derive(Serialize)]
pub struct Saved {
    pub sha256: Option<Digest>,
    /// The length of the document.
    pub chars: Option<usize>,
    pub qa: qa::Status,
    pub warnings: Vec<Finding>,
}

/// What a repeat of a save cannot see any more.
#[derive(Default, Serialize, Deserialize)]
struct Replaced {
    /// The hash and the size of the text before.
    before: Option<(Digest, usize)>,
    /// The positions of the edits that matched loosely.
    loose: Vec<usize>,
}

pub fn save(studio: &Studio, args: &Save) -> Result<Committed<Saved>> {
    let (kind, mode) = (args.kind, &args.mode);
    validate(kind, mode)?;
    kind.require_document()?;
    studio.writable()?;
    // The other project is read before this one is locked: no call holds two locks.
    let source = if let SaveMode::Copy(from) = mode { Some(studio.read(from)?) } else { None };
    let copied = source.as_ref().map(|project| existing(project, kind)).transpose()?;
    let client = source.map(|project| project.client()).transpose()?.flatten();
    let decide = |tx: &mut Transaction<'_>| {
        gates::check_reuse(tx.project(), client.as_ref())?;
        let before = tx.content(kind)?.map(|content| (content.digest, content.bytes.len()));
        let (permit, loose) = ask_gate(tx, kind, mode, copied, args.expected_sha256)?;
        tx.keep(Replaced { before, loose });
        Ok(permit)
    };
    let call = Call::new("save_document").keyed("Save", args);
    studio.begin(&args.slug, call, CachedHashes::All)?.run(decide, |tx| saved(tx, kind, mode))
}

pub(super) fn saved(tx: &Transaction<'_>, kind: Section, mode: &SaveMode) -> Result<Saved> {
    let Replaced { before, loose } = tx.kept();
    let shrank =
        before.zip(tx.content(kind)?).and_then(|(before, after)| shrank(kind, before, &after));
    let loose = (!loose.is_empty()).then_some(Warning::EditMatchedLoosely { edits: loose });
    let added = if let SaveMode::Append(text) = mode { Some(text.as_str()) } else { None };
    // A version that is restored need not be readable.
    let text = tx.text(kind).ok().flatten();
    let damaged = damage::warnings(kind.path(), text.as_deref().unwrap_or_default(), added);
    let found = shrank.into_iter().chain(loose).chain(damaged).map(Finding::from);
    Ok(Saved {
        sha256: tx.sha256(kind)?,
        chars: text.map(|text| text.chars().count()),
        qa: tx.qa_status()?,
        warnings: check::broken_rules(&**tx, kind)
            .into_iter()
            .chain(found)
            .chain(video_notices(tx, kind)?)
            .collect(),
    })
}

/// Refuses what is wrong with the arguments alone.
fn validate(kind: Section, mode: &SaveMode) -> Result<()> {
    match mode {
        SaveMode::Replace(text) => {
            documents::check_size(kind, text.len())?;
            documents::check_content(kind, text)
        }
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
) -> Result<(Permit, Vec<usize>)> {
    let gate = |new: NewText<'_>| {
        let permit = gates::save(project, kind, new, expected)?;
        if let NewText::Derived { text, .. } = new {
            documents::check_content(kind, text)?;
        }
        Ok((permit, Vec::new()))
    };
    let source = match mode {
        SaveMode::Replace(text) => return gate(NewText::Sent(text)),
        SaveMode::Restore(version) => {
            return gate(NewText::Restored(&version_of(project, kind, *version)?.bytes));
        }
        SaveMode::Append(_) | SaveMode::Edit(_) if is_withdrawn(project, kind)? => {
            let message = format!("`{kind}` is withdrawn, so there is no text to change.");
            let hint = "Bring it back with project_delivery's action \"reinstate\", or start a new \
                        one with the mode \"replace\".";
            return Err(Refusal::new(Code::NotFound, message, hint));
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
        .map(|(permit, _)| (permit, loose))
}

fn existing(project: &Project<'_>, kind: Section) -> Result<Rc<Content>> {
    if let Some(content) = project.content(kind)? {
        return Ok(content);
    }
    let written = project.inventory()?.documents().map(|(kind, _)| kind.name());
    let what = format!("document in `{}` of the kind", project.slug);
    let hint = "Write it first, with the mode \"replace\".";
    Err(not_found(&what, kind.name(), written, hint))
}

fn shrank(kind: Section, (version, before): (Digest, usize), after: &Content) -> Option<Warning> {
    let after = after.bytes.len();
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
    let (mut found, mut warnings) = completeness::check(project)?;
    found
        .blockers
        .retain(|it| matches!(it, Blocker::VideoNoticeMissing { document } if concerns(document)));
    warnings.retain(
        |it| matches!(it, Warning::VideoNoticeBesideVideo { document } if concerns(document)),
    );
    let blockers = found.blockers.iter().map(Finding::from);
    Ok(blockers.chain(warnings.into_iter().map(Finding::from)).collect())
}
