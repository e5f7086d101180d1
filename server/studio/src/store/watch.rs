//! Keeps reads quick in the projects that are being worked on.
//!
//! A walk costs three system calls a file. Holding each file and folder that it met, one call each
//! shows that another walk would find the same: no entry comes, goes or is renamed without
//! changing its folder's times. A QA or a package never relies on it.
#![allow(deprecated)]

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hermes_studio_policy::{Slug, limits};
use hermes_studio_sandbox::{Meta, Watch};

use super::Project;
use super::scan::Seen;
use crate::clock;

/// The most projects, and the most handles in all: a full delivery, and room beside it.
const PROJECTS: usize = 4;
const HANDLES: usize = limits::DELIVERY_FILES + 100;

/// What a walk of a project found.
#[derive(Default)]
pub(super) struct Tree {
    pub(super) files: Vec<Seen>,
    pub(super) skipped: Vec<String>,
    /// The folders that were looked into, besides the project's own.
    pub(super) folders: Vec<PathBuf>,
}

/// The watched projects, the longest watched first.
#[derive(Default)]
pub(super) struct Watcher(Mutex<Vec<Arc<Watched>>>);

struct Watched {
    slug: Slug,
    tree: Arc<Tree>,
    /// The project's own folder. Each call opens it anew by its name, so it needs no handle.
    top: Meta,
    handles: Vec<(Watch, Meta)>,
}

impl Watcher {
    /// What the last walk found, if the project is watched and nothing in it has changed.
    pub(super) fn recall(&self, project: &Project<'_>) -> Option<Arc<Tree>> {
        let is_it = |watched: &&Arc<Watched>| watched.slug == project.slug;
        let watched = self.all().iter().find(is_it)?.clone();
        let is_same = |(handle, meta): &(Watch, Meta)| handle.meta().ok() == Some(*meta);
        if project.dir.meta().ok() == Some(watched.top) && watched.handles.iter().all(is_same) {
            return Some(watched.tree.clone());
        }
        self.forget(&project.slug);
        None
    }

    /// Watches a project, if it has been as `tree` has it since before `began_ns`.
    pub(super) fn remember(&self, project: &Project<'_>, tree: &Arc<Tree>, began_ns: i128) {
        let is_settled = |meta: &Meta| clock::is_settled(meta.ctime_ns, began_ns);
        let needed = tree.files.len() + tree.folders.len();
        // A held file keeps its space on disk when it is removed.
        let sizes = tree.files.iter().map(|seen| seen.meta.size);
        let is_worth_it = needed <= HANDLES
            && sizes.fold(0, u64::saturating_add) <= 2 * limits::DELIVERY_BYTES
            && tree.files.iter().all(|seen| is_settled(&seen.meta));
        let top = is_worth_it.then(|| project.dir.meta().ok()).flatten();
        let Some(top) = top.filter(is_settled) else {
            return;
        };

        // Locked throughout, so that no more than one set of handles is in the making.
        let mut all = self.all();
        all.retain(|watched| watched.slug != project.slug);
        let held = |all: &[Arc<Watched>]| all.iter().map(|one| one.handles.len()).sum::<usize>();
        while all.len() >= PROJECTS || held(&all) + needed > HANDLES {
            all.remove(0);
        }
        let folders = tree.folders.iter().map(|raw| (raw, None));
        let files = tree.files.iter().map(|seen| (&seen.raw, Some(seen.meta)));
        let hold = |(raw, seen): (&PathBuf, Option<Meta>)| {
            let handle = project.dir.watch(raw).ok()??;
            let meta = handle.meta().ok().filter(is_settled)?;
            seen.is_none_or(|seen| seen == meta).then_some((handle, meta))
        };
        if let Some(handles) = folders.chain(files).map(hold).collect() {
            let (slug, tree) = (project.slug.clone(), tree.clone());
            all.push(Arc::new(Watched { slug, tree, top, handles }));
        }
    }

    pub(super) fn forget(&self, slug: &Slug) {
        self.all().retain(|watched| watched.slug != *slug);
    }

    fn all(&self) -> MutexGuard<'_, Vec<Arc<Watched>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
