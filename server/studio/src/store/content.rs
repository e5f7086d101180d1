//! A file's bytes as they were read, and their meaning as text or as a record.

use hermes_studio_policy::hash::Hashed;
use std::borrow::Cow;
use std::path::Path;

use hermes_studio_policy::model::records::Record;
use hermes_studio_policy::{Code, Digest, Refusal, Result, Slug};
use serde::de::DeserializeOwned;

use crate::disk::{self, At, Folder, found};
use crate::{hash, records, text};

pub(crate) struct Content {
    pub(crate) bytes: Vec<u8>,
    pub(crate) digest: Digest,
    /// The file's path from the studio's root, for messages.
    path: String,
}

impl Content {
    pub(crate) fn new(bytes: Vec<u8>, path: String) -> Self {
        Self { digest: hash::of(&bytes), bytes, path }
    }

    pub(super) fn hashed(content: Hashed, path: String) -> Self {
        Self { digest: content.digest(), bytes: content.into_bytes(), path }
    }

    /// The text, without a BOM.
    pub(crate) fn text(&self) -> Result<Cow<'_, str>> {
        text::decode(&self.bytes).map_err(|cause| {
            let hint = "The file is left as it is. Ask the owner to save it again as UTF-8.";
            Refusal::new(Code::Corrupt, format!("{} {cause}.", self.path), hint)
        })
    }

    pub(crate) fn record<R: Record>(&self) -> Result<R> {
        self.parse(records::parse)
    }

    /// The content of a JSON file that is no section.
    pub(super) fn json<T: DeserializeOwned>(&self) -> Result<T> {
        self.parse(records::parse_json)
    }

    fn parse<T>(&self, parse: fn(&str) -> Result<T, String>) -> Result<T> {
        let text = text::decode(&self.bytes).map_err(|cause| format!("it {cause}"));
        text.and_then(|text| parse(&text)).map_err(|cause| damaged(&self.path, &cause))
    }
}

/// Reads `rel` whole, if it exists. `path` names it in messages.
pub(super) fn load(
    dir: &dyn Folder,
    rel: impl AsRef<Path>,
    path: String,
) -> Result<Option<Content>> {
    Ok(read_bytes(dir, rel, &path)?.map(|bytes| Content::new(bytes, path)))
}

/// The same, without hashing it.
pub(super) fn read_bytes(
    dir: &dyn Folder,
    rel: impl AsRef<Path>,
    path: &str,
) -> Result<Option<Vec<u8>>> {
    let file = found(dir.open(rel.as_ref())).at(path)?;
    file.map(|mut file| disk::read_whole(&mut *file, path)).transpose()
}

/// Refuses to add a file whose name is taken, unless by the content that it `replaces`.
pub(super) fn require_free(
    dir: &dyn Folder,
    rel: &Path,
    replaces: Option<Digest>,
    path: String,
) -> Result<()> {
    if found(dir.stat(rel)).at(&path)?.is_none()
        || replaces.is_some()
            && replaces == Some(hash::of_stream(dir.open(rel).at(&path)?).at(&path)?)
    {
        return Ok(());
    }
    let message = format!("{path} appeared during this call, and was left as it is.");
    Err(Refusal::new(Code::Conflict, message, "Look at the project again, then decide."))
}

/// The path from the studio's root of something in a project, for messages.
pub(crate) fn display_path(slug: &Slug, rel: impl AsRef<Path>) -> String {
    format!("projects/{slug}/{}", rel.as_ref().display())
}

pub(super) fn damaged(path: &str, cause: &str) -> Refusal {
    Refusal::new(Code::Corrupt, format!("{path} cannot be read: {cause}."), repair_hint(path))
}

/// What to do about the damaged file at this path from the studio's root.
pub(super) fn repair_hint(path: &str) -> String {
    let remedy = match path.split('/').collect::<Vec<_>>()[..] {
        ["projects", slug, ..] => format!(
            "run `hermes-studio restore {slug}`, which also takes back what was edited by hand since \
             the last commit; with `--dry-run` it shows that first"
        ),
        [".hermes", "memory", _] => "run `hermes-studio restore --memory`".into(),
        _ => "restore it from a backup".into(),
    };
    format!(
        "The file is left as it is, and other projects still work. Ask the owner to mend it, or to {remedy}."
    )
}
