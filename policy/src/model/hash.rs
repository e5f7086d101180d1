//! SHA-256.

use sha2::{Digest as _, Sha256};

use crate::Digest;

/// The hash of these bytes.
pub fn of(bytes: impl AsRef<[u8]>) -> Digest {
    Digest(Sha256::digest(bytes).into())
}

/// Hashes a list of paths with their hashes. No path holds a NUL, so no two lists run together.
pub fn of_list<'a>(files: impl IntoIterator<Item = (&'a str, Digest)>) -> Digest {
    let mut hasher = Sha256::new();
    for (path, digest) in files {
        hasher.update(path);
        hasher.update([0]);
        hasher.update(digest.0);
    }
    Digest(hasher.finalize().into())
}

/// Bytes that travel with their hash, so that it is right and is computed once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hashed(Vec<u8>, Digest);

impl Hashed {
    /// Hashes the bytes, which cannot change afterwards.
    pub fn new(bytes: Vec<u8>) -> Self {
        let digest = of(&bytes);
        Self(bytes, digest)
    }

    /// The hash that was taken when they came in.
    pub fn digest(&self) -> Digest {
        self.1
    }

    /// Gives the bytes back, without a copy.
    pub fn into_bytes(self) -> Vec<u8> {
        self.0
    }
}
