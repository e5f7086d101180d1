//! SHA-256.

use std::io::{self, Read};

use hermes_studio_policy::Digest;
use sha2::{Digest as _, Sha256};

use crate::store::disk::pour;

pub(crate) fn of(bytes: impl AsRef<[u8]>) -> Digest {
    Digest(Sha256::digest(bytes).into())
}

/// Hashes and counts `source` while handing the very same bytes to `sink`.
pub(crate) fn through(
    mut source: impl Read,
    mut sink: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<(Digest, u64)> {
    let mut hasher = Sha256::new();
    let size = pour(&mut source, |chunk| {
        hasher.update(chunk);
        sink(chunk)
    })?;
    Ok((Digest(hasher.finalize().into()), size))
}

pub(crate) fn of_stream(source: impl Read) -> io::Result<Digest> {
    through(source, |_| Ok(())).map(|(digest, _)| digest)
}

/// Hashes a list of paths with their hashes. No path holds a NUL, so no two lists run together.
pub(crate) fn of_list<'a>(files: impl Iterator<Item = (&'a str, Digest)>) -> Digest {
    let mut hasher = Sha256::new();
    for (path, digest) in files {
        hasher.update(path);
        hasher.update([0]);
        hasher.update(digest.0);
    }
    Digest(hasher.finalize().into())
}
