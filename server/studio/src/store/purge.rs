//! Deletes what tombstones seal, or a whole project. Only the owner's `erase` has the rights.
//!
//! A tombstone outlives all that it seals, so a run that is cut short uncovers nothing, and the
//! next one finishes it.

use hermes_studio_policy::Writable;

use super::create::{hidden_name, remove_tree};
use super::cross_folder::STAGED_COPY;
use super::history::{self, History};
use super::journal::{self, Journal, OLD_RECEIPT};
use super::log::{self, LogEntry};
use super::place::split;
use super::prelude::*;
use super::tombstones::Tombstone;
use super::{Store, apply, kept};
use crate::disk::Dir;

/// How deep the folders of a project that is deleted may be.
const DEPTH: usize = 128;

/// What is left of something erased, by paths from `.hermes/`.
#[derive(Default)]
pub(crate) struct Sealed {
    pub(crate) copies: Vec<String>,
    /// Entries of the log whose receipts may quote it, each with its bytes without the receipt.
    pub(crate) receipts: Vec<(String, Vec<u8>)>,
    /// The folders that can hold any of these.
    folders: BTreeSet<String>,
}

impl Store {
    pub(crate) fn sealed(&self, of: &Subject, by: &Tombstone, log: &[LogEntry]) -> Result<Sealed> {
        let (state, files, mut sealed) = (&self.shared.state, kept::folder(of), Sealed::default());
        let hashes = by.erasure.hashes.iter().filter(|sha256| by.seals_file(**sha256, log));
        let mut paths = Vec::from_iter(hashes.map(|sha256| format!("{files}/{sha256}")));
        sealed.folders.insert(files);
        if let Some(part) = by.part(of) {
            let history = History::with_sealed(state, of, part, &[])?;
            let versions = history.versions.iter().filter(|version| by.seals(version));
            paths.extend(versions.map(|version| history.file_of(version)));
            paths.push(format!("{}/{OLD_RECEIPT}", journal::folder(of)));
            sealed.folders.extend([history::folder(of, part), journal::folder(of)]);
            for (_, group) in log::numbered(state, &log::folder(of))? {
                for (sequence, rel) in log::numbered(state, &group)? {
                    if (by.erasure.since..by.sequence).contains(&sequence) {
                        sealed.folders.insert(group.clone());
                        let bytes = without_receipt(state, &rel, part)?;
                        sealed.receipts.extend(bytes.map(|bytes| (rel, bytes)));
                    }
                }
            }
        }
        paths.extend(sealed.folders.iter().map(|folder| format!("{folder}/{STAGED_COPY}")));
        for rel in paths {
            sealed.copies.extend(state.has(&rel)?.then_some(rel));
        }
        Ok(sealed)
    }

    /// Locks a subject, whose folder may be gone, and finishes or removes what its journal holds.
    pub(crate) fn settled(&self, writable: Writable, subject: &Subject) -> Result<Option<Place>> {
        let folder = match subject.slug() {
            Some(slug) if self.shared.is_taken(slug)? => Some(self.lock(slug, true)?.folder),
            Some(_) => None,
            None => Some(self.shared.lock_folder(writable, subject.clone())?.folder),
        };
        if self.shared.state.has(journal::folder(subject))? {
            apply::recover(&Journal::open(&self.shared, subject)?, folder.as_ref())?;
        }
        Ok(folder)
    }

    /// The subject must be [`Self::settled`].
    pub(crate) fn purge(&self, _: Owner, sealed: &Sealed) -> Result<()> {
        let state = &self.shared.state;
        sealed.copies.iter().try_for_each(|rel| remove(state, rel))?;
        for (rel, bytes) in &sealed.receipts {
            let (folder, name) = split(rel.as_ref());
            let replace = |dir: Dir| {
                dir.write_new(STAGED_COPY.as_ref(), &bytes[..])?;
                dir.rename(STAGED_COPY.as_ref(), &*dir, name)
            };
            state.at(rel, state.dir.open_dir(folder).and_then(replace))?;
        }
        sealed.folders.iter().try_for_each(|rel| sync_folder(state, rel))
    }

    /// The folders that hold anything of a project, from the studio's root. With an owner, it
    /// deletes them.
    pub(crate) fn whole(&self, slug: &Slug, owner: Option<Owner>) -> Result<Vec<String>> {
        let Shared { projects, state, .. } = &self.shared;
        let is_locked = owner.is_some() && self.shared.is_taken(slug)?;
        let _lock = is_locked.then(|| self.lock(slug, true)).transpose()?;
        let (history, mut folders) = (format!("versions/{slug}"), Vec::new());
        for (base, rel) in [
            (projects, slug.to_string()),
            (projects, hidden_name(&Subject::Project(slug.clone()))),
            (state, format!("journal/{slug}")),
            (state, history.clone()),
        ] {
            folders.extend(base.has(&rel)?.then(|| base.display(&rel)));
            if owner.is_none() {
                continue;
            }
            if rel == history {
                for name in
                    state.names(&rel)?.iter().filter(|name| **name != Part::Erased.to_string())
                {
                    remove(state, &format!("{rel}/{name}"))?;
                }
                sync_folder(state, &rel)?;
            }
            remove(base, &rel)?;
            sync_folder(base, split(rel.as_ref()).0)?;
        }
        Ok(folders)
    }
}

/// The entry at `rel` with no `result`, if it changed `part` and has one.
fn without_receipt(state: &Place, rel: &str, part: Part) -> Result<Option<Vec<u8>>> {
    let bytes = state.read(rel)?.unwrap_or_default();
    let mut entry: Value = serde_json::from_slice(&bytes).unwrap_or_default();
    let mut changes = entry["changes"].as_array().into_iter().flatten();
    if entry["result"].is_null() || !changes.any(|change| change["section"] == part.to_string()) {
        return Ok(None);
    }
    entry["result"] = Value::Null;
    records::encode(&entry).map(Some)
}

fn remove(base: &Place, rel: &str) -> Result<()> {
    let (parent, name) = split(rel.as_ref());
    base.folder(parent)?.map_or(Ok(()), |it| base.at(rel, remove_tree(&*it.dir, name, DEPTH)))
}

fn sync_folder(base: &Place, rel: impl AsRef<Path>) -> Result<()> {
    base.folder(rel)?.map_or(Ok(()), |folder| folder.sync())
}
