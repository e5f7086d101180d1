//! A file that holds entries, and the ways to read it.

use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use hermes_studio_policy::limits::FILE_BYTES;
use hermes_studio_sandbox::{Dir, Error, Meta};

use super::Skipped;
use super::entries::Format;
use crate::Collection;

/// A file as a look at its folder found it.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    /// NFC, and unique. It begins the id of each of the file's entries.
    pub(crate) id: String,
    /// Beneath the folder that is searched, as it is spelled on disk.
    pub(crate) path: PathBuf,
    pub(crate) collection: Collection,
    pub(crate) format: Format,
    /// Stands in for the title that the text gives itself.
    pub(crate) title: Option<String>,
    pub(crate) meta: Meta,
}

impl Source {
    pub(super) fn skipped(&self, cause: impl Into<String>) -> Skipped {
        let file = match self.collection {
            Collection::Projects => format!("projects/{}", self.path.display()),
            _ => format!("knowledge/{}", self.id),
        };
        Skipped { file, cause: cause.into() }
    }

    /// These bytes of the file, unless it has changed since it was found.
    pub(super) fn read_part(&self, dir: &Dir, part: Range<usize>) -> Option<Vec<u8>> {
        let mut file = dir.open(&self.path).ok().filter(|file| file.meta() == self.meta)?;
        let mut bytes = vec![0; part.len()];
        file.seek(SeekFrom::Start(part.start as u64)).ok()?;
        file.read_exact(&mut bytes).ok()?;
        Some(bytes)
    }
}

/// Why a file was not read.
#[derive(Debug, thiserror::Error)]
pub(super) enum ReadError {
    #[error("has {0} bytes; the limit is {FILE_BYTES}. Split it into smaller files")]
    TooLarge(u64),
    #[error("cannot be read: {0}")]
    Failed(#[from] Error),
}

/// A whole file, and its metadata from before it was read.
pub(super) fn read(dir: &Dir, path: &Path) -> Result<(Vec<u8>, Meta), ReadError> {
    let file = dir.open(path)?;
    let meta = file.meta();
    if meta.size > FILE_BYTES {
        return Err(ReadError::TooLarge(meta.size));
    }
    let mut bytes = Vec::with_capacity(meta.size as usize);
    file.take(meta.size).read_to_end(&mut bytes).map_err(Error::from)?;
    Ok((bytes, meta))
}
