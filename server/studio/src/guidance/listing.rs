//! Lists a folder under `guidance/`, and words what is wrong with a file in it.

use std::path::{Path, PathBuf};

use hermes_studio_policy::{Code, Refusal};
use hermes_studio_sandbox::{Dir, Error as FsError, Kind};
use unicode_normalization::UnicodeNormalization;

use crate::limits;
use crate::stray;

/// The most names that one walk looks at, so that a huge folder cannot stall every call.
pub(super) const MAX_NAMES: usize = limits::KNOWLEDGE_ENTRIES;

/// The folders that archivers and package managers leave in a published skill.
const TOOL_FOLDERS: [&str; 5] =
    ["__MACOSX", "__pycache__", "node_modules", "site-packages", "venv"];
/// How the files that describe a folder are called, without their extensions.
const DESCRIPTIONS: [&str; 5] = ["changelog", "description", "license", "notice", "readme"];

/// A file or a folder that is not read as the owner would expect.
pub(crate) struct Problem {
    /// Relative to the studio's root.
    pub(crate) file: String,
    pub(crate) cause: Refusal,
}

impl Problem {
    pub(super) fn new(path: &Path, cause: Refusal) -> Self {
        Self { file: shown(path), cause }
    }

    /// `rest` is the rest of a sentence that begins with the file's name.
    pub(super) fn saying(path: &Path, rest: &str) -> Self {
        let message = format!("{} {rest}", shown(path));
        Self::new(path, Refusal::new(Code::Corrupt, message, "Ask the owner to rename or move it."))
    }
}

/// One name in a folder.
pub(super) struct Listed {
    pub(super) name: String,
    /// From `guidance/`, as it is spelt on disk.
    pub(super) path: PathBuf,
    pub(super) kind: Kind,
}

impl Listed {
    /// Whether it is a README or the like, which nobody expects to be a module.
    pub(super) fn is_description(&self) -> bool {
        let stem = self.name.split('.').next().unwrap_or_default();
        DESCRIPTIONS.iter().any(|known| known.eq_ignore_ascii_case(stem))
    }
}

/// The names in `folder`, in order and without stray files. The empty path is `guidance/` itself.
pub(super) fn list(guidance: &Dir, folder: &Path) -> Result<Vec<Listed>, FsError> {
    let is_top = folder.as_os_str().is_empty();
    let dir = if is_top { guidance.reopen() } else { guidance.open_dir(folder) }?;
    let mut listed = Vec::new();
    for entry in dir.list()? {
        let name = entry.name.to_string_lossy().into_owned();
        if !is_ignored(&name) {
            let kind = entry.kind.or_else(|| dir.stat(&entry.name).ok().map(|meta| meta.kind));
            let path = folder.join(entry.name);
            listed.push(Listed { name, path, kind: kind.unwrap_or(Kind::Special) });
        }
    }
    listed.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(listed)
}

/// The normal form of a module's name: lowercase and NFC.
pub(super) fn module_name(name: &str) -> String {
    name.trim().to_lowercase().nfc().collect()
}

/// A path under `guidance/`, as messages give it.
pub(super) fn shown(path: &Path) -> String {
    format!("guidance/{}", path.display())
}

fn is_ignored(name: &str) -> bool {
    name.starts_with(['.', '~']) || stray::is_stray(name) || TOOL_FOLDERS.contains(&name)
}
