//! `save_document`.

use std::rc::Rc;

use hermes_studio_policy::{Digest, Finding, Refusal, Section, Slug, Word, documents, limits};
use serde_json::{Value, json};

use super::delivery;
use crate::store::{Content, Project};
use crate::text::splice;
use crate::{Request, SaveMode, Studio};

/// Each edit searches the whole text, so their number bounds the time that the lock is held.
const EDITS: u64 = 1_000;

/// A document of at least this many bytes is long enough for a halving to be suspect.
const LONG: usize = 1_000;

pub(super) fn validate(kind: Section, mode: &SaveMode) -> Result<(), Refusal> {
    match mode {
        SaveMode::Replace(text) => check(kind, text),
        SaveMode::Append(text) if text.is_empty() => Err(Refusal::invalid(
            "`text` is empty, so there is nothing to append.",
            "Fill in `text`.",
        )),
        SaveMode::Append(text) => documents::check_size(kind, text.len()),
        SaveMode::Edit(edits) => {
            let hint = "Send the whole text with the mode \"replace\".";
            limits::within(
                "`edits`",
                super::some("edits", edits)?.len() as u64,
                EDITS,
                "items",
                hint,
            )?;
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

pub(super) fn save(
    studio: &Studio,
    request: &Request,
    slug: &Slug,
    (kind, mode): (Section, &SaveMode),
    expected: Option<Digest>,
) -> Result<Value, Refusal> {
    kind.require_document()?;
    studio.writable()?;
    // Read before this project is locked: no call holds two locks.
    let copied = match mode {
        SaveMode::Copy(from) => Some(existing(&studio.store.read(from)?, kind)?),
        _ => None,
    };
    studio.change(slug, request, |mut tx| {
        let before = tx.content(kind)?;
        let current = before.as_ref().map(|before| before.digest);
        let source = match mode {
            SaveMode::Restore(version) if Some(*version) == current => before.clone(),
            SaveMode::Restore(version) => Some(Rc::new(tx.history(kind)?.read(*version)?)),
            SaveMode::Edit(_) => Some(existing(&tx, kind)?),
            SaveMode::Append(_) => before.clone(),
            _ => copied,
        };
        // Saving what is already there can lose nothing, whatever the caller last saw. The file
        // keeps its BOM and encoding, which the caller is never shown.
        let unchanged = before.as_ref().filter(|before| {
            matches!(mode, SaveMode::Replace(text)
                if before.bytes == text.as_bytes() || before.text().is_ok_and(|old| old == *text))
        });
        let permit = documents::save(kind, unchanged.map_or(expected, |_| current), current)?;

        let bytes = match unchanged {
            Some(before) => before.bytes.clone(),
            None => compose(kind, mode, source.as_deref())?,
        };
        let mut warnings =
            Vec::from_iter(before.and_then(|before| shrunk(kind, &before, bytes.len())));
        let sha256 = crate::hash::of(&bytes);
        tx.write(kind, bytes)?;
        warnings.extend(delivery::early_warnings(&tx, kind)?);
        let result = json!({"sha256": sha256, "qa": tx.qa_status()?, "warnings": warnings});
        tx.commit(permit, result)
    })
}

/// The bytes to store. `source` is the text that the mode starts from.
fn compose(kind: Section, mode: &SaveMode, source: Option<&Content>) -> Result<Vec<u8>, Refusal> {
    let start = || source.map(Content::text).transpose().map(Option::unwrap_or_default);
    let whole = || source.map(|source| source.bytes.clone()).unwrap_or_default();
    let text = match mode {
        SaveMode::Replace(text) => return Ok(text.clone().into()),
        SaveMode::Restore(_) => return Ok(whole()),
        SaveMode::Copy(_) => return check(kind, &start()?).map(|()| whole()),
        SaveMode::Append(text) => splice::append(&start()?, text),
        SaveMode::Edit(edits) => splice::edit(&start()?, edits)?,
    };
    check(kind, &text).map(|()| text.into())
}

fn check(kind: Section, text: &str) -> Result<(), Refusal> {
    documents::check_size(kind, text.len())?;
    documents::check_content(kind, text)
}

fn existing(project: &Project<'_>, kind: Section) -> Result<Rc<Content>, Refusal> {
    if let Some(content) = project.content(kind)? {
        return Ok(content);
    }
    let written = project.inventory()?.documents().map(|(kind, _)| kind.name());
    let what = format!("document in `{}` of the kind", project.slug);
    Err(Refusal::not_found(
        &what,
        kind.name(),
        written,
        "Write it first, with the mode \"replace\".",
    ))
}

fn shrunk(kind: Section, before: &Content, after: usize) -> Option<Finding> {
    let (size, version) = (before.bytes.len(), before.digest);
    let message = format!(
        "`{kind}` shrank from {size} to {after} bytes. If that was a mistake, save with the mode \
         \"restore\" and the version {version}."
    );
    (size >= LONG && after * 2 < size).then(|| Finding::new("document_shrank", message))
}
