//! A file's bytes as they were read, and their meaning as text or as a record.

use std::borrow::Cow;
use std::rc::Rc;

use hermes_studio_policy::hash::Hashed;
use hermes_studio_policy::model::records::Record;
use serde::de::DeserializeOwned;

use super::prelude::*;
use crate::text;

/// A part's bytes, if it exists.
pub(super) type MaybeContent = Option<Rc<Content>>;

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

pub(super) fn digest(content: &MaybeContent) -> Option<Digest> {
    content.as_ref().map(|content| content.digest)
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
pub(super) fn require_free(folder: &Place, rel: &Path, replaces: Option<Digest>) -> Result<()> {
    if !folder.has(rel)? || replaces.is_some() && replaces == folder.hash(rel)? {
        return Ok(());
    }
    let message =
        format!("{} appeared during this call, and was left as it is.", folder.display(rel));
    Err(Refusal::new(Code::Conflict, message, "Look at the project again, then decide."))
}

/// Takes a file that cannot be used for a missing one. Only a failure of the disk is an error.
pub(super) fn if_usable<T>(read: Result<Option<T>>) -> Result<Option<T>> {
    read.or_else(|refusal| if refusal.code == Code::Io { Err(refusal) } else { Ok(None) })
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
