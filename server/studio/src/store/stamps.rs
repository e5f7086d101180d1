//! The hashes of a project's references and takes, on disk, so that a new process need not read
//! gigabytes to save a text. It is only a cache: it is never synced, and may be missing or torn.

use std::io::Write;

use super::prelude::*;

/// Its name in the project's journal.
pub(super) const STAMPS: &str = "hashes.json";

/// Hashes, each by the metadata under which it holds.
#[derive(Default)]
pub(super) struct Stamps(HashMap<String, Digest>);

impl Stamps {
    pub(super) fn load(state: &Place, slug: &Slug) -> Self {
        let bytes = state.read(format!("journal/{slug}/{STAMPS}")).ok().flatten();
        Self(bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default())
    }

    pub(super) fn get(&self, meta: &Meta) -> Option<Digest> {
        self.0.get(&key(meta)).copied()
    }

    pub(super) fn save(
        state: &Place,
        slug: &Slug,
        hashes: impl Iterator<Item = (Meta, Digest)>,
    ) -> Result<(), Error> {
        let hashes: HashMap<_, _> = hashes.map(|(meta, sha256)| (key(&meta), sha256)).collect();
        let journal = state.dir.open_dir(format!("journal/{slug}").as_ref())?;
        found(journal.remove_file(STAMPS.as_ref()))?;
        let bytes = serde_json::to_vec(&hashes).unwrap_or_default();
        Ok(journal.create(STAMPS.as_ref())?.write_all(&bytes)?)
    }
}

fn key(Meta { ino, size, mtime_ns, ctime_ns, .. }: &Meta) -> String {
    format!("{ino} {size} {mtime_ns} {ctime_ns}")
}
