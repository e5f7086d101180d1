//! The owner's knowledge folder: its files, their entries, and the tool registry.

mod catalog;
mod entries;
mod json;
mod registry;
mod source;
mod table;
mod walk;

use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use hermes_studio_policy::Refusal;
use hermes_studio_sandbox::Dir;
use serde::Serialize;
use serde_json::Value;

pub(crate) use catalog::{Catalog, Match, Matches};
pub(crate) use entries::Format;
pub(crate) use registry::Registry;
pub(crate) use source::Source;

use crate::Collection;

/// How long one look at the folder is trusted. An edit must show within 2 s.
const TRUSTED_FOR: Duration = Duration::from_millis(1500);

/// The four folders of `knowledge/`.
pub(crate) const COLLECTIONS: [(Collection, &str); 4] = [
    (Collection::Tools, "tools"),
    (Collection::Economy, "economy"),
    (Collection::Posts, "posts"),
    (Collection::Guides, "guides"),
];

/// Nothing is read until it is asked for, and only a search waits for the index.
pub(crate) struct Knowledge {
    dir: Option<Dir>,
    counted: Mutex<Watched>,
    indexed: Mutex<Watched>,
}

/// A file that is left out, whole or in part.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Skipped {
    /// Relative to the studio's root.
    pub(crate) file: String,
    /// A sentence that the file's name begins.
    pub(crate) cause: String,
}

/// What `studio_status` says of the knowledge base.
pub(crate) struct Counts {
    /// An object with each collection's number of entries.
    pub(crate) entries: Value,
    pub(crate) problems: Vec<Skipped>,
}

#[derive(Default)]
struct Watched {
    catalog: Catalog,
    /// When the last look at the folder began.
    looked: Option<Instant>,
}

impl Knowledge {
    /// `dir` is `knowledge/`, if the studio has one.
    pub(crate) fn new(dir: Option<Dir>) -> Self {
        Self { dir, counted: Mutex::default(), indexed: Mutex::default() }
    }

    /// Counts the entries that a search would hold, without indexing them.
    pub(crate) fn counts(&self) -> Counts {
        let mut watched = lock(&self.counted);
        if let Some(dir) = &self.dir {
            watched.freshen(dir, Catalog::count);
        }
        let catalog = &watched.catalog;
        let entries = COLLECTIONS.map(|(collection, name)| (name, catalog.entries_in(collection)));
        Counts {
            entries: entries.into_iter().collect(),
            problems: catalog.skipped(None).cloned().collect(),
        }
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
    pub(crate) fn entry(&self, id: &str) -> Result<Match, Refusal> {
        let Some(dir) = &self.dir else {
            return Err(Catalog::default().no_such_entry(id));
        };
        self.with_index(dir, |catalog| catalog.entry(dir, id), Result::is_err)
    }

    /// Asks the index, and once more after a new look if the answer may be `outdated`.
    fn with_index<T>(&self, dir: &Dir, ask: impl Fn(&Catalog) -> T, outdated: fn(&T) -> bool) -> T {
        let mut watched = lock(&self.indexed);
        watched.freshen(dir, Catalog::index);
        let answer = ask(&watched.catalog);
        if !outdated(&answer) {
            return answer;
        }
        watched.looked = None;
        watched.freshen(dir, Catalog::index);
        ask(&watched.catalog)
    }
}

impl Skipped {
    /// The collection that the file is in, if it is in one.
    fn collection(&self) -> Option<Collection> {
        let folder = self.file.strip_prefix("knowledge/")?.split('/').next()?;
        COLLECTIONS.iter().find(|(_, name)| *name == folder).map(|(collection, _)| *collection)
    }
}

impl Watched {
    fn freshen(&mut self, dir: &Dir, update: fn(&mut Catalog, &Dir, Vec<Source>, Vec<Skipped>)) {
        if self.looked.is_none_or(|looked| looked.elapsed() >= TRUSTED_FOR) {
            self.looked = Some(Instant::now());
            let (sources, skipped) = walk::walk(dir);
            update(&mut self.catalog, dir, sources, skipped);
        }
    }
}

/// Locks a cache. One that a panic left half made is started anew.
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
