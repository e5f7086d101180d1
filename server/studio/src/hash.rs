//! SHA-256 of streams.

use std::io::{self, BufRead, BufReader, Read, Write};

use hermes_studio_policy::Digest;
pub use hermes_studio_policy::hash::{of, of_list};
use sha2::{Digest as _, Sha256};

/// Copies `source` to `sink`, and gives the hash and the number of the very bytes that were copied.
pub fn copy(source: impl Read, mut sink: impl Write) -> io::Result<(Digest, u64)> {
    let mut source = BufReader::with_capacity(64 << 10, source);
    let (mut hasher, mut size) = (Sha256::new(), 0);
    while let chunk @ [_, ..] = source.fill_buf()? {
        let length = chunk.len();
        hasher.update(chunk);
        sink.write_all(chunk)?;
        size += length as u64;
        source.consume(length);
    }
    Ok((Digest(hasher.finalize().into()), size))
}

/// The hash of all that `source` gives.
pub fn of_stream(source: impl Read) -> io::Result<Digest> {
    copy(source, io::sink()).map(|(digest, _)| digest)
}
