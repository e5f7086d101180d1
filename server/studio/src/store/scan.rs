//! Finds a project's files and hashes those that changed since the last scan.

use std::ffi::OsStr;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError};

use hermes_studio_policy::files::{self, Flaw};
use hermes_studio_policy::{Digest, Refusal, Role, Section, Word, limits};
use hermes_studio_sandbox::{Error, Hazard, Kind, Meta};
use unicode_normalization::UnicodeNormalization;

use super::disk::{At, Folder, found};
use super::inventory::{Inventory, Item};
use super::watch::Tree;
use super::{Project, landing};
use crate::{clock, hash};

pub(crate) const DELIVERABLES: &str = "deliverables";
pub(crate) const WITHHELD: &str = "withheld";

/// Projects whose hashes are remembered. Past it, the cache starts again.
const CACHED_PROJECTS: usize = 20_000;

/// Which remembered hashes a scan may use, for files that look unchanged.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Trust {
    All,
    /// For a package, which hashes these as it packs them.
    Deliverables,
    None,
}

pub(super) fn project(project: &Project<'_>, trust: Trust) -> Result<Arc<Inventory>, Refusal> {
    let tree = look(project, trust)?;
    let Tree { files, skipped, .. } = &*tree;

    let scans = || project.store.scans.lock().unwrap_or_else(PoisonError::into_inner);
    let last = scans().get(&project.slug).cloned();
    let holds = |item: &Item, seen: &Seen| {
        item.stamp == Some(seen.meta)
            && (trust == Trust::All || trust == Trust::Deliverables && item.is_deliverable())
    };
    if let Some(last) = &last
        && (last.files.len(), &last.skipped) == (files.len(), skipped)
        && last
            .files
            .iter()
            .zip(files)
            .all(|(item, seen)| item.raw.as_os_str() == seen.raw && holds(item, seen))
    {
        return Ok(last.clone());
    }

    let known = last.as_ref().map_or(&[][..], |last| &last.files);
    let mut items = Vec::with_capacity(files.len());
    for seen in files {
        let place = known.binary_search_by(|item| item.raw.as_os_str().cmp(seen.raw.as_os_str()));
        match place.ok().map(|place| &known[place]).filter(|item| holds(item, seen)) {
            Some(item) => items.push(item.clone()),
            None => items.extend(seen.item(project, &seen.raw)?),
        }
    }
    let inventory = Arc::new(Inventory::new(items, skipped.clone()));
    let mut scans = scans();
    if scans.len() >= CACHED_PROJECTS {
        scans.clear();
    }
    scans.insert(project.slug.clone(), inventory.clone());
    Ok(inventory)
}

/// The project's files as they are now, sorted by name.
fn look(project: &Project<'_>, trust: Trust) -> Result<Arc<Tree>, Refusal> {
    let watcher = &project.store.watcher;
    let trusted = trust == Trust::All && project.hidden.is_none();
    if !trusted {
        // Whatever this walk finds, later reads must find too.
        watcher.forget(&project.slug);
    } else if let Some(tree) = watcher.recall(project) {
        return Ok(tree);
    }
    let (mut walk, began) = (Walk::new(project), clock::now_ns());
    walk.everything()?;
    walk.found.files.sort_unstable_by(Seen::by_name);
    walk.found.skipped.sort_unstable();
    let tree = Arc::new(walk.found);
    if trusted && project.is_at_work {
        watcher.remember(project, &tree, began);
    }
    Ok(tree)
}

/// The items that the file or folder `from` will be, once it is moved to `to`.
pub(super) fn as_moved(
    project: &Project<'_>,
    from: &Path,
    to: &Path,
) -> Result<Vec<Item>, Refusal> {
    let mut walk = Walk::new(project);
    walk.tree(&*project.dir, from.as_os_str(), None, to.into())?;
    let mut items = Vec::new();
    for seen in &walk.found.files {
        let below = seen.raw.strip_prefix(to).unwrap_or(&seen.raw);
        items.extend(seen.item(project, &from.iter().chain(below).collect::<PathBuf>())?);
    }
    Ok(items)
}

impl Project<'_> {
    /// Every file under one of the project's folders, by its name on disk. Nothing is read.
    pub(crate) fn entries(&self, folder: &str) -> Result<Vec<PathBuf>, Refusal> {
        let mut walk = Walk::new(self);
        walk.tree(&*self.dir, folder.as_ref(), None, folder.into())?;
        let mut names: Vec<_> = walk.found.files.into_iter().map(|seen| seen.raw).collect();
        names.sort();
        Ok(names)
    }
}

/// A name on disk as callers see it: NFC, with U+FFFD for what is not UTF-8.
pub(crate) fn shown(raw: &Path) -> String {
    raw.to_string_lossy().nfc().collect()
}

struct Walk<'a> {
    project: &'a Project<'a>,
    found: Tree,
}

pub(super) struct Seen {
    pub(super) raw: PathBuf,
    pub(super) meta: Meta,
    /// Set for a folder that was not entered.
    flaw: Option<Flaw>,
}

impl<'a> Walk<'a> {
    fn new(project: &'a Project<'a>) -> Self {
        Self { project, found: Tree::default() }
    }

    /// One listing tells which sections are worth a look.
    fn everything(&mut self) -> Result<(), Refusal> {
        let dir = &*self.project.dir;
        let top = dir.list().at(format_args!("projects/{}", self.project.slug))?;
        let entry = |name: &str| top.iter().find(|entry| entry.name.eq_ignore_ascii_case(name));
        if let Some(entry) = entry(DELIVERABLES) {
            self.tree(dir, DELIVERABLES.as_ref(), entry.kind, DELIVERABLES.into())?;
        }
        for section in Section::ALL.iter().filter(|section| section.role() != Role::Delivered) {
            let path = section.path();
            let first = path.split('/').next().unwrap_or(path);
            if entry(first).is_some() {
                if first != path
                    && self.found.folders.iter().all(|folder| folder != Path::new(first))
                {
                    self.found.folders.push(first.into());
                }
                let meta = match dir.stat(path.as_ref()) {
                    // Behind a link, or the like: it counts as what stands in its way.
                    Err(Error::Unsafe(_)) => {
                        dir.stat(first.as_ref()).map(|meta| Meta { kind: Kind::Special, ..meta })
                    }
                    other => other,
                };
                let meta = found(meta).map_err(|error| self.refusal(error, path.as_ref()))?;
                self.found.files.extend(meta.map(|meta| Seen {
                    raw: path.into(),
                    meta,
                    flaw: None,
                }));
            }
        }
        Ok(())
    }

    /// Notes the file `name` of `dir`, or all that is under the folder of that name, as `raw`.
    fn tree(
        &mut self,
        dir: &dyn Folder,
        name: &OsStr,
        kind: Option<Kind>,
        raw: PathBuf,
    ) -> Result<(), Refusal> {
        let stat =
            |walk: &Self| found(dir.stat(name.as_ref())).map_err(|error| walk.refusal(error, &raw));
        if kind != Some(Kind::Dir) {
            let Some(meta) = stat(self)? else {
                return Ok(());
            };
            if meta.kind != Kind::Dir {
                match raw.file_name().and_then(OsStr::to_str) {
                    Some(landing::LANDING) => {}
                    _ if self.project.hidden.as_ref() == Some(&raw) => {}
                    Some(name) if files::is_litter(name) => self.found.skipped.push(shown(&raw)),
                    _ => self.found.files.push(Seen { raw, meta, flaw: None }),
                }
                return Ok(());
            }
        }
        let flaw = if raw.iter().count() > limits::FOLDER_DEPTH + 1 {
            Flaw::TooDeep
        } else {
            match dir.open_dir(name.as_ref()).and_then(|inner| Ok((inner.list()?, inner))) {
                Ok((entries, inner)) => {
                    self.found.folders.push(raw.clone());
                    let visit = |entry: &hermes_studio_sandbox::Entry| {
                        self.tree(&*inner, &entry.name, entry.kind, raw.join(&entry.name))
                    };
                    return entries.iter().try_for_each(visit);
                }
                Err(Error::NotFound) => return Ok(()),
                Err(error) => flaw_of(&error).ok_or_else(|| self.refusal(error, &raw))?,
            }
        };
        let meta = stat(self)?;
        self.found.files.extend(meta.map(|meta| Seen { raw, meta, flaw: Some(flaw) }));
        Ok(())
    }

    fn refusal(&self, error: Error, raw: &Path) -> Refusal {
        super::disk::refusal(error, self.project.place(raw))
    }
}

impl Seen {
    fn by_name(&self, other: &Self) -> std::cmp::Ordering {
        self.raw.as_os_str().cmp(other.raw.as_os_str())
    }

    /// Hashes the file, which is now at `source`. `None` if it has gone.
    fn item(&self, project: &Project<'_>, source: &Path) -> Result<Option<Item>, Refusal> {
        let now = clock::now_ns();
        let (meta, outcome) = match self.flaw.or_else(|| flaw_in(&self.meta)) {
            Some(flaw) => (self.meta, Err(flaw)),
            None => match hash_file(&*project.dir, source) {
                Ok(hashed) => hashed,
                Err(Error::NotFound) => return Ok(None),
                Err(error) => match flaw_of(&error) {
                    Some(flaw) => (self.meta, Err(flaw)),
                    None => return Err(error).at(project.place(source)),
                },
            },
        };
        let by_metadata =
            |flaw: Flaw| hash::of(format!("\0{flaw} {} {}", meta.size, meta.mtime_ns));
        Ok(Some(Item {
            path: shown(&self.raw),
            raw: self.raw.clone(),
            bytes: meta.size,
            modified_ns: meta.mtime_ns,
            digest: outcome.unwrap_or_else(by_metadata),
            flaw: outcome.err(),
            stamp: clock::is_settled(meta.ctime_ns, now).then_some(meta),
        }))
    }
}

fn hash_file(dir: &dyn Folder, rel: &Path) -> Result<(Meta, Result<Digest, Flaw>), Error> {
    let file = dir.open(rel)?;
    let meta = file.meta();
    let (digest, size) = hash::through(file.take(limits::DELIVERABLE_BYTES + 1), |_| Ok(()))?;
    Ok((meta, if size > limits::DELIVERABLE_BYTES { Err(Flaw::TooLarge) } else { Ok(digest) }))
}

fn flaw_in(meta: &Meta) -> Option<Flaw> {
    match meta.kind {
        Kind::Symlink => Some(Flaw::Symlink),
        Kind::Mount => Some(Flaw::Mount),
        Kind::Special | Kind::Dir => Some(Flaw::Special),
        Kind::File if meta.links > 1 => Some(Flaw::HardLink),
        Kind::File => (meta.size > limits::DELIVERABLE_BYTES).then_some(Flaw::TooLarge),
    }
}

/// The flaw that an error shows in one entry. Any other error is the disk's.
fn flaw_of(error: &Error) -> Option<Flaw> {
    match error {
        Error::Unsafe(Hazard::Symlink) => Some(Flaw::Symlink),
        Error::Unsafe(Hazard::HardLink) => Some(Flaw::HardLink),
        Error::Unsafe(Hazard::Mount) => Some(Flaw::Mount),
        Error::Unsafe(_) => Some(Flaw::Special),
        Error::BadName => Some(Flaw::TooDeep),
        Error::Io(error) if error.kind() == ErrorKind::PermissionDenied => Some(Flaw::Unreadable),
        _ => None,
    }
}
