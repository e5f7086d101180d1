//! What a commit writes down before it changes anything. Once the commit is complete, the same
//! file is the receipt that answers a repeat of the request.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use hermes_studio_policy::records::Format;
use hermes_studio_policy::{Digest, Revision, Section};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Tells a repeat of a request from any other request. The store only compares it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ReplayKey(pub(crate) Digest);

#[derive(Serialize, Deserialize)]
pub(super) struct Intent {
    pub(super) format: Format,
    /// Counts the project's commits. It orders history, and keeps staged names apart.
    pub(super) sequence: u64,
    #[serde(rename = "request")]
    pub(super) key: ReplayKey,
    /// The revision that the commit makes.
    pub(super) revision: Revision,
    /// What the operation returned, for a repeat to return again.
    pub(super) result: Value,
    /// The newest version file of each section, so that a save need not list history.
    pub(super) newest: BTreeMap<Section, String>,
    /// If there is one, the commit counts only once this rename has happened.
    #[serde(rename = "pivot")]
    pub(super) deciding_rename: Option<Rename>,
    /// The file of step `n` is staged as `<sequence>-<n>`. The step is done once that file is gone.
    pub(super) steps: Vec<Step>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Rename {
    /// The project's folder, which was built under a hidden name, gets its real name.
    Create,
    /// An entry moves within the project. `inode` tells it from a later file of the same name.
    Move { from: RawPath, to: RawPath, inode: u64 },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Step {
    /// Replaces a section. Anything found there with neither hash is first saved to history.
    Section { section: Section, before: Option<Digest>, after: Digest },
    /// Adds a file to a section's history.
    Version { section: Section, name: String },
    /// Adds a package to `exports/`.
    Export { name: String },
    /// Adds a file that is not a section to the project, unless its name has been taken meanwhile.
    File { path: PathBuf },
}

/// A path inside the project, which need not be UTF-8.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum RawPath {
    Text(String),
    Bytes(Vec<u8>),
}

impl Intent {
    pub(super) fn staged_name(&self, step: usize) -> OsString {
        format!("{}-{step}", self.sequence).into()
    }
}

impl RawPath {
    pub(super) fn new(path: &Path) -> Self {
        match path.to_str() {
            Some(text) => Self::Text(text.into()),
            None => Self::Bytes(path.as_os_str().as_bytes().into()),
        }
    }

    pub(super) fn path(&self) -> PathBuf {
        match self {
            Self::Text(text) => text.into(),
            Self::Bytes(bytes) => OsString::from_vec(bytes.clone()).into(),
        }
    }
}
