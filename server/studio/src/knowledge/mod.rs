//! The owner's knowledge folder: its files, their entries, and the tool registry.

mod catalog;
mod collection;
mod entries;
mod json;
mod registry;
mod source;
mod table;
mod titles;
mod walk;

use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use hermes_studio_policy::{Keyword, Result};
use hermes_studio_sandbox::Dir;

pub(crate) use catalog::{Catalog, Match, Matches};
pub use collection::Collection;
pub(crate) use entries::Format;
pub(crate) use registry::Registry;
pub use registry::Tool;
pub use source::Skipped;
pub(crate) use source::Source;

/// How long one scan of the folder is trusted. An edit must show within 2 s.
const RESCAN_AFTER: Duration = Duration::from_millis(1500);

/// The knowledge base. Nothing is read until it is needed, and only a search waits for the index.
pub(crate) struct Knowledge {
    dir: Option<Dir>,
    counted: Mutex<CachedCatalog>,
    indexed: Mutex<CachedCatalog>,
}

/// What `studio_status` says of the knowledge base.
pub(crate) struct Counts {
    /// The name of each collection, with its number of entries.
    pub(crate) entries: [(&'static str, usize); 4],
    pub(crate) problems: Vec<Skipped>,
}

#[derive(Default)]
struct CachedCatalog {
    catalog: Catalog,
    /// When the last scan of the folder began.
    scanned_at: Option<Instant>,
}

impl Knowledge {
    /// `dir` is `knowledge/`, if the studio has one.
    pub(crate) fn new(dir: Option<Dir>) -> Self {
        Self { dir, counted: Mutex::default(), indexed: Mutex::default() }
    }

    /// Counts the entries that a search would hold, without indexing them.
    pub(crate) fn counts(&self) -> Counts {
        let mut cached = lock(&self.counted);
        if let Some(dir) = &self.dir {
            cached.refresh(dir, Catalog::count);
        }
        let catalog = &cached.catalog;
        let entries = collection::FOLDERS.map(|folder| (folder.name(), catalog.entries_in(folder)));
        Counts { entries, problems: catalog.skipped(None).cloned().collect() }
    }

    /// Reads `tools/registry.json` as it is now.
    pub(crate) fn registry(&self) -> Registry {
        self.dir.as_ref().map(Registry::read).unwrap_or_default()
    }

    /// The best entries of one collection, or of all.
    pub(crate) fn search(
        &self,
        query: &str,
        collection: Option<Collection>,
        limit: usize,
    ) -> Matches {
        let Some(dir) = &self.dir else {
            return Matches::default();
        };
        let search = |catalog: &Catalog| catalog.search(dir, query, collection, limit);
        self.with_index(dir, search, |found| found.outdated)
    }

    /// One entry, whole.
    pub(crate) fn entry(&self, id: &str) -> Result<Match> {
        let Some(dir) = &self.dir else {
            return Err(Catalog::default().no_such_entry(id));
        };
        self.with_index(dir, |catalog| catalog.entry(dir, id), Result::is_err)
    }

    /// Asks the index. If the answer may be `outdated`, scans the folder and asks once more.
    fn with_index<T>(&self, dir: &Dir, ask: impl Fn(&Catalog) -> T, outdated: fn(&T) -> bool) -> T {
        let mut cached = lock(&self.indexed);
        cached.refresh(dir, Catalog::index);
        let answer = ask(&cached.catalog);
        if !outdated(&answer) {
            return answer;
        }
        cached.scanned_at = None;
        cached.refresh(dir, Catalog::index);
        ask(&cached.catalog)
    }
}

impl CachedCatalog {
    fn refresh(&mut self, dir: &Dir, update: fn(&mut Catalog, &Dir, Vec<Source>, Vec<Skipped>)) {
        if self.scanned_at.is_none_or(|scanned_at| scanned_at.elapsed() >= RESCAN_AFTER) {
            self.scanned_at = Some(Instant::now());
            let (sources, skipped) = walk::walk(dir);
            update(&mut self.catalog, dir, sources, skipped);
        }
    }
}

/// Locks a cache. If a panic left it half updated, it is reset.
pub(crate) fn lock<T: Default>(cache: &Mutex<T>) -> MutexGuard<'_, T> {
    cache.lock().unwrap_or_else(|poisoned| {
        let mut guard = poisoned.into_inner();
        *guard = T::default();
        cache.clear_poison();
        guard
    })
}

#[cfg(test)]
mod tests;
