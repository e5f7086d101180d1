//! The owner's `restore`. It can undo any word of theirs, so no MCP tool leads here.

use std::path::PathBuf;

use super::permitted::{Permitted, Writes};
use crate::gates::permit::{Change, StudioChange, StudioPermit};
use crate::model::inventory::{PACKAGES, WITHHELD};
use crate::{Digest, Refusal, Result, Revision, Section, Slug, hash};

/// Permits putting sections back as history has them, removing those that did not exist then, and
/// bringing back the `files` that are records of packages or withdrawn documents.
/// `revision` is `None` if the project's folder is gone.
pub fn owner_restore(
    slug: &Slug,
    revision: Option<&Revision>,
    sections: Writes,
    removed: &[Section],
    files: impl IntoIterator<Item = (PathBuf, Digest)>,
) -> Result<Permitted> {
    if removed.contains(&Section::Project) {
        return Err(Refusal::bug("A restore cannot remove project.json."));
    }
    let mut permitted = Permitted::new(slug, revision, sections);
    let changes = &mut permitted.permit.changes;
    changes.extend(removed.iter().map(|&section| Change::Remove { section }));
    for (path, sha256) in files {
        if !path.starts_with(PACKAGES) && !path.starts_with(WITHHELD) {
            return Err(Refusal::bug(format!("A restore cannot add the file {path:?}.")));
        }
        changes.insert(Change::Copy { path, sha256 });
    }
    Ok(permitted)
}

/// Permits putting the memory back as history has it.
pub fn owner_restore_memory(bytes: &[u8]) -> StudioPermit {
    StudioPermit(StudioChange::Memory { sha256: hash::of(bytes) })
}
