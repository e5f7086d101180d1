//! Keeps a read quick beside hundreds of deliverables.
//!
//! A walk costs three system calls a file. Holding each file and folder that it met, one call each
//! shows that another walk would find the same: no entry comes, goes or is renamed without
//! changing its folder's times. One project is watched at a time, and a QA or a package never
//! relies on it.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hermes_studio_policy::{Slug, limits};
use hermes_studio_sandbox::{Meta, Watch};

use super::scan::Seen;
use super::{DELIVERABLES, Project};
use crate::clock;

/// A walk of fewer files is quick enough.
const FEWEST: usize = 32;
/// The most handles to hold: a full delivery, and some folders.
const MOST: usize = limits::DELIVERY_FILES + 64;

/// What a walk of `deliverables/` found.
#[derive(Clone, Default)]
pub(super) struct Tree {
    pub(super) files: Vec<Seen>,
    pub(super) skipped: Vec<String>,
    /// The folders that were entered, `deliverables/` itself first.
    pub(super) folders: Vec<PathBuf>,
}

#[derive(Default)]
pub(super) struct Watcher(Mutex<Option<(Slug, Option<Arc<Watched>>)>>);

struct Watched {
    tree: Tree,
    /// In the order of the tree's folders, then its files.
    handles: Vec<(Watch, Meta)>,
}

impl Watcher {
    /// The project's deliverables, if they are watched and nothing about them has changed.
    pub(super) fn recall(&self, project: &Project<'_>) -> Option<Tree> {
        let watched = match &*self.slot() {
            Some((slug, watched)) if *slug == project.slug => watched.clone()?,
            _ => return None,
        };
        // Handles follow their files, so ask whether the name still leads to them.
        let top = project.dir.stat(DELIVERABLES.as_ref()).ok();
        let is_same = |(handle, meta): &(Watch, Meta)| handle.meta().ok() == Some(*meta);
        if top == watched.handles.first().map(|(_, meta)| *meta)
            && watched.handles.iter().all(is_same)
        {
            return Some(watched.tree.clone());
        }
        self.forget();
        None
    }

    pub(super) fn forget(&self) {
        *self.slot() = None;
    }

    /// Takes note of a walk that began at `began_ns`. A project is watched from its second walk
    /// in a row, so that a call across many large projects holds none of them.
    pub(super) fn remember(&self, project: &Project<'_>, tree: &Tree, began_ns: i128) {
        let sizes = tree.files.iter().map(|seen| seen.meta.size);
        if tree.files.len() < FEWEST
            || tree.files.len() + tree.folders.len() > MOST
            || sizes.fold(0, u64::saturating_add) > limits::DELIVERY_BYTES
        {
            return;
        }
        // Held throughout, so that there is never more than one set of handles in the making.
        let mut slot = self.slot();
        let again = slot.take().is_some_and(|(slug, _)| slug == project.slug);
        let watched = again.then(|| Watched::hold(project, tree, began_ns));
        *slot = Some((project.slug.clone(), watched.flatten().map(Arc::new)));
    }

    fn slot(&self) -> MutexGuard<'_, Option<(Slug, Option<Arc<Watched>>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Watched {
    /// `None` unless everything has been as it is since before the walk began.
    fn hold(project: &Project<'_>, tree: &Tree, began_ns: i128) -> Option<Self> {
        let folders = tree.folders.iter().map(|raw| (raw, None));
        let files = tree.files.iter().map(|seen| (&seen.raw, Some(seen.meta)));
        let hold = |(raw, seen): (&PathBuf, Option<Meta>)| {
            let handle = project.dir.watch(raw).ok()??;
            let meta = handle.meta().ok()?;
            let is_as_seen = seen.is_none_or(|seen| seen == meta);
            (is_as_seen && clock::is_settled(meta.ctime_ns, began_ns)).then_some((handle, meta))
        };
        let handles = folders.chain(files).map(hold).collect::<Option<_>>()?;
        let tree = tree.clone();
        Some(Self { tree, handles })
    }
}
