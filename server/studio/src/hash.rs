//! SHA-256 of streams.

use std::io::{self, Read};

use hermes_studio_policy::Digest;
pub(crate) use hermes_studio_policy::hash::{of, of_list};
use sha2::{Digest as _, Sha256};

use crate::disk::pour;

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
