//! What a commit writes down before it changes anything. Once the commit is complete, the same
//! file is its entry in the log, and the receipt that answers a repeat of the request.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};

use hermes_studio_policy::model::records::Format;

use super::content::damaged;
use super::prelude::*;

/// Tells a repeat of a request from any other request. The store only compares it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct ReplayKey(Digest);

/// What the store is told about the call that makes a commit.
#[derive(Clone, Copy)]
pub(crate) struct Call {
    /// The tool and its action, or the command.
    pub(super) operation: &'static str,
    pub(super) authority: Option<Authority>,
    /// A call without one is never taken for a repeat.
    pub(super) key: Option<ReplayKey>,
}

/// The first release's intents have none of the fields from `time` to `missing`, and are not logged.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Intent {
    pub(super) format: Format,
    /// Counts the commits. It orders history, and keeps staged names apart.
    pub(super) sequence: u64,
    #[serde(default)]
    pub(super) time: String,
    #[serde(default)]
    pub(super) operation: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) authority: Option<Authority>,
    #[serde(default)]
    pub(super) changes: Vec<LoggedChange>,
    /// One hash for the kept files of each folder. Earlier releases kept none.
    pub(super) files: Option<BTreeMap<String, Digest>>,
    /// The deliverables that were deleted by hand since the last package.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) missing: BTreeMap<String, Digest>,
    #[serde(rename = "request")]
    pub(super) key: Option<ReplayKey>,
    /// The revision that the commit makes.
    pub(super) revision: Option<Revision>,
    /// What a repeat could not work out from the project.
    pub(super) result: Value,
    /// The version file of each part that exists after the commit.
    pub(super) newest: BTreeMap<Part, String>,
    /// If there is one, the commit counts only once this rename has happened.
    #[serde(rename = "pivot")]
    pub(super) deciding_rename: Option<Rename>,
    /// The file of step `n` is staged as `<sequence>-<n>`. The step is done once that file is gone.
    pub(super) steps: Vec<Step>,
}

/// What a commit did to a section or to another file. A hash is absent where the file is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LoggedChange {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub section: Option<Part>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    pub before: Option<Digest>,
    pub after: Option<Digest>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Rename {
    /// The project's folder, which was built under a hidden name, gets its real name.
    Create,
    /// An entry moves within the project. `inode` tells it from a later file of the same name.
    Move { from: RawPath, to: RawPath, inode: u64 },
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Step {
    /// Replaces a section. Anything found there with neither hash is first saved to history.
    /// With no `after`, it removes the section, and the staged file is empty.
    Section { section: Part, before: Option<Digest>, after: Option<Digest> },
    /// Adds a file to a section's history.
    Version { section: Part, name: String },
    /// Adds the entry for what the commit found changed by hand, at this path in the log.
    Log { path: String },
    /// Adds a package to `exports/`.
    Export { name: String },
    /// Adds a file that is not a section to the project, unless its name has been taken meanwhile.
    /// History has by then the content that it `replaces`.
    File {
        path: PathBuf,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        replaces: Option<Digest>,
    },
    /// Renames a file of the library. The staged file is empty.
    Rename { from: String, to: String },
    /// Removes an erased file, unless it has other bytes by then. The staged file is empty.
    Remove { path: RawPath, sha256: Option<Digest> },
}

/// A path inside the project, which need not be UTF-8.
#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum RawPath {
    Text(String),
    Bytes(Vec<u8>),
}

impl Call {
    pub(crate) fn new(operation: &'static str) -> Self {
        Self { operation, authority: None, key: None }
    }

    /// The same call, known again by the SHA-256 of `{"<name>": <arguments>}`.
    ///
    /// Receipts store that key, so neither `name` nor the fields of `arguments` may be renamed or
    /// reordered. A new field goes last, and is skipped when the caller does not pass it.
    pub(crate) fn keyed(self, name: &str, arguments: &impl Serialize) -> Self {
        let request = records::encode(&BTreeMap::from([(name, arguments)]));
        Self { key: request.ok().map(|request| ReplayKey(hash::of(request))), ..self }
    }

    /// The same call, as somebody's word.
    pub(crate) fn by(self, authority: Authority) -> Self {
        Self { authority: Some(authority), ..self }
    }
}

impl LoggedChange {
    pub(crate) fn of_part(part: Part, before: Option<Digest>, after: Option<Digest>) -> Self {
        Self { section: Some(part), file: None, before, after }
    }

    pub(crate) fn of_file(path: String, before: Option<Digest>, after: Option<Digest>) -> Self {
        Self { section: None, file: Some(path), before, after }
    }
}

impl Step {
    /// Whether its file goes to `.hermes/versions/`.
    pub(super) fn is_for_history(&self) -> bool {
        matches!(self, Self::Version { .. } | Self::Log { .. })
    }
}

impl Intent {
    /// Reads the intent at `rel` in `folder`, unless it is missing, cut short or otherwise damaged.
    pub(super) fn read(folder: &Place, rel: impl AsRef<Path>) -> Result<Option<Self>> {
        let Some(bytes) = folder.read(&rel)? else {
            return Ok(None);
        };
        serde_json::from_slice(&bytes).map(Some).or_else(|_| match records::newer_format(&bytes) {
            Some(cause) => Err(damaged(&folder.display(rel), &cause)),
            None => Ok(None),
        })
    }

    /// The intent as it is stored. One that could not be read again is refused, since its commit could
    /// not be finished after a crash.
    pub(super) fn encode(&self) -> Result<Vec<u8>> {
        let (bytes, hint) = (records::encode(self)?, "Change fewer things in one call.");
        limits::within("The log's entry", bytes.len() as u64, limits::FILE_BYTES, "bytes", hint)?;
        Ok(bytes)
    }

    /// Whether its deciding rename, if it has one, has happened. `folder` is the subject's.
    pub(super) fn counts(&self, folder: Option<&Place>) -> Result<bool> {
        match (&self.deciding_rename, folder) {
            (Some(Rename::Move { to, .. }), Some(project)) => project.has(to.path()),
            (rename, _) => Ok(rename.is_none() || folder.is_some()),
        }
    }

    pub(super) fn is_logged(&self) -> bool {
        !self.operation.is_empty()
    }

    /// Its path in the log. A hundred entries share a folder, so that the last is found at once,
    /// and the hash keeps apart the entries that two clones of a studio gave one number.
    pub(super) fn log_path(&self) -> String {
        let (sequence, time) = (self.sequence, self.time.replace(':', ""));
        let changes = hash::of(json!(self.changes).to_string());
        format!("{:06}/{sequence:08}-{time}-{changes:.8}.json", sequence / 100)
    }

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
