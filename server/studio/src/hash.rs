//! SHA-256 of streams.

use std::io::{self, BufReader, Read, Write};

use hermes_studio_policy::Digest;
pub use hermes_studio_policy::hash::{of, of_list};
use sha2::{Digest as _, Sha256};

/// Copies `source` to `sink`, and gives the hash and the number of the very bytes that were copied.
pub fn copy(source: impl Read, sink: impl Write) -> io::Result<(Digest, u64)> {
    let mut sink = Hashing::new(sink);
    let size = io::copy(&mut BufReader::with_capacity(64 << 10, source), &mut sink)?;
    Ok((sink.finish(), size))
}

/// The hash of all that `source` gives.
pub fn of_stream(source: impl Read) -> io::Result<Digest> {
    copy(source, io::sink()).map(|(digest, _)| digest)
}

/// A writer that hashes what it passes on.
pub(crate) struct Hashing<W>(W, Sha256);

impl<W: Write> Hashing<W> {
    pub(crate) fn new(out: W) -> Self {
        Self(out, Sha256::new())
    }

    pub(crate) fn finish(self) -> Digest {
        Digest(self.1.finalize().into())
    }
}

impl<W: Write> Write for Hashing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|written| self.1.update(&bytes[..*written]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
