//! Saving a document.

use crate::prelude::*;

/// What a save would put in a document.
#[derive(Clone, Copy)]
pub enum NewText<'a> {
    /// A whole text that the caller sent.
    Sent(&'a str),
    /// A text made from the present one, or copied from another project, with its bytes.
    Derived { text: &'a str, bytes: &'a [u8] },
    /// A version from history. It comes back as it was, even if a new text could not be like it.
    Restored(&'a [u8]),
}

/// Permits a save by a caller who has the hash of the document as it now is.
///
/// Sending the text that is already there needs no hash, since it can lose nothing. The file is
/// then left alone, so it keeps its BOM and its encoding, which the caller is never shown.
pub fn save(
    project: &impl Facts,
    kind: Section,
    new: NewText<'_>,
    expected: Option<Digest>,
) -> Result<Permit> {
    kind.require_document()?;
    let (text, bytes) = match new {
        NewText::Sent(text) => (Some(text), text.as_bytes()),
        NewText::Derived { text, bytes } => (Some(text), bytes),
        NewText::Restored(bytes) => (None, bytes),
    };
    let (current, content) = (project.sha256(kind)?, Hashed::new(bytes.into()));
    if let NewText::Sent(text) = new
        && (current == Some(content.digest())
            || project.text(kind).is_ok_and(|old| old.as_deref() == Some(text)))
    {
        return Permit::of(project, []);
    }
    check_hash(kind, expected, current)?;
    text.map_or(Ok(()), |text| check_size(kind, text.len()))?;
    Permit::of(project, [Change::Write { section: kind, content }])
}

/// Refuses a hash that is not the current one. The refusal withholds the current hash, so that
/// the caller has to look again.
pub fn check_hash(kind: Section, expected: Option<Digest>, current: Option<Digest>) -> Result<()> {
    let (cause, hint) = match (expected, current) {
        _ if expected == current => return Ok(()),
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
pub fn check_size(kind: Section, bytes: usize) -> Result<()> {
    let hint = "Shorten it, or move a part to another document or another project.";
    let limit = limits::DOCUMENT_BYTES as u64;
    limits::within(&format!("`{kind}`"), bytes as u64, limit, "bytes of UTF-8", hint)
}
