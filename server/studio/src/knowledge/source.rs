//! The files that hold entries: how they are read, and how one that is left out is reported.

use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hermes_studio_policy::{Area, Keyword};
use hermes_studio_sandbox::{Dir, Error, Meta};
use serde::Serialize;

use super::collection::{Collection, FOLDERS};
use super::facts::Facts;
use super::format::Format;

/// A file that is left out, whole or in part.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Skipped {
    /// Relative to the studio's root.
    pub file: String,
    /// The rest of a sentence that begins with the file's name.
    pub cause: String,
    /// Whether nothing is wrong with the file, but its format is not one that is read.
    #[serde(skip)]
    pub is_unsupported: bool,
}

impl Skipped {
    pub(crate) fn at(file: String, cause: impl Into<String>) -> Self {
        Self { file, cause: cause.into(), is_unsupported: false }
    }

    /// The file with this id, which is in `.hermes/` if it is the library's and else in `knowledge/`.
    pub(super) fn new(is_in_library: bool, id: &str, cause: impl Into<String>) -> Self {
        let area = if is_in_library { Area::Store } else { Area::Knowledge };
        Self::at(format!("{area}/{id}"), cause)
    }

    /// The collection that the file is in, if it is in one.
    pub(super) fn collection(&self) -> Option<Collection> {
        if self.file.starts_with(Area::Store.name()) {
            return Some(Collection::Library);
        }
        let folder = self.file.strip_prefix("knowledge/")?.split('/').next()?;
        FOLDERS.into_iter().find(|collection| collection.name() == folder)
    }
}

/// A file, as it was when its folder was scanned.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    /// The file's unique id, as NFC. The id of each of its entries begins with it.
    pub(crate) id: String,
    /// The top folder of the studio that it is in.
    pub(crate) dir: Arc<Dir>,
    /// The path beneath that folder, as it is spelled on disk.
    pub(crate) path: PathBuf,
    pub(crate) collection: Collection,
    pub(crate) format: Format,
    /// A title to index in addition to the one in the text.
    pub(crate) title: Option<String>,
    /// For a published project, its date and numbers, which are not in the file.
    pub(crate) facts: Option<Arc<Facts>>,
    pub(crate) meta: Meta,
}

/// Each scan has its own handle of the folder, so that is not compared.
impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        (&self.id, &self.title, &self.facts, self.meta)
            == (&other.id, &other.title, &other.facts, other.meta)
    }
}

impl Source {
    pub(super) fn skipped(&self, cause: impl Into<String>) -> Skipped {
        match self.collection {
            _ if self.format == Format::Document => {
                Skipped::at(format!("projects/{}", self.path.display()), cause)
            }
            collection => Skipped::new(collection == Collection::Library, &self.id, cause),
        }
    }

    /// Whether the file is as it was when it was scanned.
    pub(super) fn is_unchanged(&self) -> bool {
        self.dir.stat(&self.path).is_ok_and(|meta| meta == self.meta)
    }

    /// Reads a part of the file, unless the file has changed since it was scanned.
    pub(super) fn read_part(&self, part: Range<usize>) -> Option<Vec<u8>> {
        let mut file = self.dir.open(&self.path).ok().filter(|file| file.meta() == self.meta)?;
        let mut bytes = vec![0; part.len()];
        file.seek(SeekFrom::Start(part.start as u64)).ok()?;
        file.read_exact(&mut bytes).ok()?;
        Some(bytes)
    }
}

/// Why a file was not read.
#[derive(Debug, thiserror::Error)]
pub(super) enum ReadError {
    #[error("has {size} bytes; the limit is {limit}. Split it into smaller files")]
    TooLarge { size: u64, limit: u64 },
    #[error("cannot be read: {0}")]
    Failed(#[from] Error),
}

/// Reads a whole file. The metadata is from before the read.
pub(super) fn read(dir: &Dir, path: &Path, limit: u64) -> Result<(Vec<u8>, Meta), ReadError> {
    let file = dir.open(path)?;
    let meta = file.meta();
    if meta.size > limit {
        return Err(ReadError::TooLarge { size: meta.size, limit });
    }
    let mut bytes = Vec::with_capacity(meta.size as usize);
    file.take(meta.size).read_to_end(&mut bytes).map_err(Error::from)?;
    Ok((bytes, meta))
}
