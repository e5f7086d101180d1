//! The owner's knowledge folder and library: their files, their entries, and the tool registry.

mod catalog;
mod collection;
mod entries;
mod escapes;
mod extract;
mod facts;
mod file_text;
mod format;
mod json;
mod registry;
mod source;
mod table;
mod titles;
mod walk;

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Instant;

use hermes_studio_policy::{Keyword, Result};
use hermes_studio_sandbox::Dir;

pub(crate) use catalog::{Catalog, Match, Matches, Scope};
pub use catalog::{Sample, Voice};
pub use collection::Collection;
pub(crate) use extract::Unreadable;
pub(crate) use facts::{Facts, Numbers, Origin, OwnWork, Time};
pub(crate) use file_text::FileText;
pub(crate) use format::{Format, is_media};
pub use registry::Tool;
pub(crate) use registry::{Registry, known_kinds};
pub use source::Skipped;
pub(crate) use source::Source;

use crate::recent::TRUSTED_FOR;

/// The knowledge base. Nothing is read until it is needed, and only a search waits for the index.
pub(crate) struct Knowledge {
    dir: Option<Arc<Dir>>,
    /// `.hermes/`, which holds the library.
    state: Option<Arc<Dir>>,
    counted: Mutex<CachedCatalog>,
    indexed: Mutex<CachedCatalog>,
}

/// What `studio_status` says of the knowledge base.
pub(crate) struct Counts {
    /// The name of each collection, with its number of entries.
    pub(crate) entries: Vec<(&'static str, usize)>,
    pub(crate) problems: Vec<Skipped>,
}

#[derive(Default)]
struct CachedCatalog {
    catalog: Catalog,
    own: OwnWork,
    /// When the last scan of the folder began.
    scanned_at: Option<Instant>,
}

impl Knowledge {
    /// Takes `knowledge/` and `.hermes/`, if the studio has them.
    pub(crate) fn new(dir: Option<Dir>, state: Option<Dir>) -> Self {
        let (counted, indexed) = Default::default();
        Self { dir: dir.map(Arc::new), state: state.map(Arc::new), counted, indexed }
    }

    /// Counts the entries that a search would hold, without indexing them.
    pub(crate) fn counts(&self) -> Counts {
        let mut cached = lock(&self.counted);
        self.refresh(&mut cached, Catalog::update);
        let catalog = &cached.catalog;
        let collections = collection::FOLDERS.into_iter().chain([Collection::Library]);
        let entries = collections.map(|it| (it.name(), catalog.entries_in(it))).collect();
        Counts { entries, problems: catalog.skipped(None).cloned().collect() }
    }

    /// Reads `tools/registry.json` as it is now.
    pub(crate) fn registry(&self) -> Registry {
        self.dir.as_deref().map(Registry::read).unwrap_or_default()
    }

    /// Takes in the published projects, and what the memory says of the owner.
    pub(crate) fn set_own_work(&self, own: OwnWork) {
        let mut cached = lock(&self.indexed);
        if cached.own != own {
            (cached.own, cached.scanned_at) = (own, None);
        }
    }

    /// The best entries of the scope.
    pub(crate) fn search(&self, phrasings: &[&str], scope: Scope, limit: usize) -> Result<Matches> {
        self.with_index(
            |catalog| catalog.search(phrasings, scope, limit),
            |found| found.as_ref().is_ok_and(|found| found.outdated),
        )
    }

    /// How the owner writes on this topic. The entry `except` is no sample.
    pub(crate) fn voice(&self, topic: &str, except: &str) -> Voice {
        self.with_index(|catalog| catalog.voice(topic, except), |voice| voice.outdated)
    }

    /// One entry, whole.
    pub(crate) fn entry(&self, id: &str) -> Result<Match> {
        self.with_index(|catalog| catalog.entry(id), Result::is_err)
    }

    /// Makes the next call look at the files again, however recent the last scan was.
    pub(crate) fn rescan(&self) {
        for cached in [&self.counted, &self.indexed] {
            lock(cached).scanned_at = None;
        }
    }

    /// Asks the index. If the answer may be `outdated`, scans the folders and asks once more.
    fn with_index<T>(&self, ask: impl Fn(&Catalog) -> T, outdated: fn(&T) -> bool) -> T {
        let mut cached = lock(&self.indexed);
        self.refresh(&mut cached, Catalog::index);
        let answer = ask(&cached.catalog);
        if !outdated(&answer) {
            return answer;
        }
        cached.scanned_at = None;
        self.refresh(&mut cached, Catalog::index);
        ask(&cached.catalog)
    }

    /// The owner's own files come first, so the library cannot take their room in the index.
    fn refresh(
        &self,
        cached: &mut CachedCatalog,
        update: fn(&mut Catalog, Vec<Source>, Vec<Skipped>),
    ) {
        if cached.scanned_at.is_none_or(|scanned_at| scanned_at.elapsed() >= TRUSTED_FOR) {
            cached.scanned_at = Some(Instant::now());
            let (mut sources, mut skipped) = self.dir.as_ref().map(walk::walk).unwrap_or_default();
            let library = self.state.as_ref().map(walk::walk_library).unwrap_or_default();
            sources.extend(cached.own.published.iter().cloned().chain(library.0));
            skipped.extend(library.1);
            update(&mut cached.catalog, sources, skipped);
            cached.catalog.set_owner(&cached.own.zone, &cached.own.channels);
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
