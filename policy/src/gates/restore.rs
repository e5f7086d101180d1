//! The owner's `restore`. It can undo their work, so no tool can ask for it.

use crate::prelude::*;

/// Permits putting sections back as history has them, removing those that did not exist then, and
/// bringing back the `files` that history keeps.
pub fn owner_restore(
    _: Owner,
    scope: Scope,
    sections: Writes,
    removed: &[Section],
    files: impl IntoIterator<Item = (PathBuf, Digest)>,
) -> Result<Permit> {
    if removed.contains(&Section::Project) {
        return Err(Refusal::bug("A restore cannot remove project.json."));
    }
    let mut permit = Permit::new(scope, sections);
    let changes = &mut permit.changes;
    changes.extend(removed.iter().map(|&section| Change::Remove { section }));
    for (path, sha256) in files {
        if !KEPT_FOLDERS.iter().chain([&PACKAGES]).any(|folder| path.starts_with(folder)) {
            return Err(Refusal::bug(format!("A restore cannot add the file {path:?}.")));
        }
        changes.push(Change::Copy { path, sha256 });
    }
    Ok(permit)
}

/// Permits putting the memory back as history has it.
pub fn owner_restore_memory(_: Owner, bytes: Vec<u8>) -> Permit {
    Permit { scope: Scope::Memory, changes: vec![Change::Remember(Hashed::new(bytes))] }
}

/// Permits putting files of the library back as history has them.
pub fn owner_restore_library(
    _: Owner,
    files: impl IntoIterator<Item = (PathBuf, Digest)>,
) -> Permit {
    let changes = files.into_iter().map(|(path, sha256)| Change::Copy { path, sha256 }).collect();
    Permit { scope: Scope::Library, changes }
}
