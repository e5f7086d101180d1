//! Deletes what tombstones seal, or a whole project. Only the owner's `erase` has the rights.
//!
//! A tombstone outlives all that it seals, so a run that is cut short uncovers nothing, and the
//! next one finishes it.

use std::collections::BTreeSet;
use std::path::Path;

use hermes_studio_policy::{Owner, Result, Slug, Writable};
use serde_json::Value;

use super::content::read_bytes;
use super::create::{hidden_name, remove_tree};
use super::cross_folder::STAGED_COPY;
use super::history::{self, History, names_in};
use super::journal::{Journal, OLD_RECEIPT};
use super::log::{self, LogEntry};
use super::relocate::split;
use super::subject::{Part, Subject};
use super::tombstones::Tombstone;
use super::{Store, apply, kept};
use crate::disk::{At, Dir, found};
use crate::records;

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
        let mut sealed = Sealed::default();
        let Some(state) = &self.shared.state else { return Ok(sealed) };
        let files = kept::folder(of);
        let hashes = by.erasure.hashes.iter().filter(|sha256| by.seals_file(**sha256, log));
        let mut paths = Vec::from_iter(hashes.map(|sha256| format!("{files}/{sha256}")));
        sealed.folders.insert(files);
        if let Some(part) = by.part(of) {
            let history = History::with_sealed(Some(state), of, part, &[])?;
            let versions = history.versions.iter().filter(|version| by.seals(version));
            paths.extend(versions.map(|version| history.file_of(version)));
            paths.push(format!("journal/{}/{OLD_RECEIPT}", of.name()));
            sealed.folders.extend([history::folder(of, part), format!("journal/{}", of.name())]);
            for (_, group) in log::numbered(state, &log::folder(of))? {
                for (sequence, rel) in log::numbered(state, &group)? {
                    if (by.erasure.since..by.sequence).contains(&sequence) {
                        sealed.folders.insert(group.clone());
                        sealed
                            .receipts
                            .extend(without_receipt(state, &rel, part)?.map(|it| (rel, it)));
                    }
                }
            }
        }
        paths.extend(sealed.folders.iter().map(|folder| format!("{folder}/{STAGED_COPY}")));
        for rel in paths {
            let meta = found(state.stat(rel.as_ref())).at(format_args!(".hermes/{rel}"))?;
            sealed.copies.extend(meta.map(|_| rel));
        }
        Ok(sealed)
    }

    /// Locks a subject, whose folder may be gone, and finishes or removes what its journal holds.
    pub(crate) fn settled(&self, writable: Writable, subject: &Subject) -> Result<Option<Dir>> {
        let folder = match subject.slug() {
            Some(slug) if self.shared.is_taken(slug)? => Some(self.lock(slug, true)?.dir),
            Some(_) => None,
            None => Some(self.shared.lock_folder(writable, subject.clone())?.dir),
        };
        let (state, rel) = (self.shared.folders()?.1, format!("journal/{}", subject.name()));
        if found(state.stat(rel.as_ref())).at(format_args!(".hermes/{rel}"))?.is_some() {
            apply::recover(&Journal::open(&self.shared, subject)?, folder.as_deref())?;
        }
        Ok(folder)
    }

    /// The subject must be [`Self::settled`].
    pub(crate) fn purge(&self, _: Owner, sealed: &Sealed) -> Result<()> {
        let state = self.shared.folders()?.1;
        for rel in &sealed.copies {
            remove(state, rel).at(format_args!(".hermes/{rel}"))?;
        }
        for (rel, bytes) in &sealed.receipts {
            let (folder, name) = split(rel.as_ref());
            let replace = |dir: Dir| {
                dir.write_new(STAGED_COPY.as_ref(), &bytes[..])?;
                dir.rename(STAGED_COPY.as_ref(), &*dir, name)
            };
            state.open_dir(folder).and_then(replace).at(format_args!(".hermes/{rel}"))?;
        }
        sealed
            .folders
            .iter()
            .try_for_each(|rel| sync_folder(state, rel).at(format_args!(".hermes/{rel}")))
    }

    /// The folders that hold anything of a project, from the studio's root. With an owner, it
    /// deletes them.
    pub(crate) fn whole(&self, slug: &Slug, owner: Option<Owner>) -> Result<Vec<String>> {
        let (Some(projects), Some(state)) = (&self.shared.projects, &self.shared.state) else {
            return Ok(Vec::new());
        };
        let is_locked = owner.is_some() && self.shared.is_taken(slug)?;
        let _lock = is_locked.then(|| self.lock(slug, true)).transpose()?;
        let (history, mut folders) = (format!("versions/{slug}"), Vec::new());
        for (base, top, rel) in [
            (projects, "projects", slug.to_string()),
            (projects, "projects", hidden_name(&Subject::Project(slug.clone()))),
            (state, ".hermes", format!("journal/{slug}")),
            (state, ".hermes", history.clone()),
        ] {
            let path = format!("{top}/{rel}");
            folders.extend(found(base.stat(rel.as_ref())).at(&path)?.map(|_| path.clone()));
            if owner.is_none() {
                continue;
            }
            if rel == history {
                let names = names_in(state, &rel).at(&path)?;
                for name in names.iter().filter(|name| **name != Part::Erased.to_string()) {
                    remove(state, &format!("{rel}/{name}")).at(&path)?;
                }
                sync_folder(state, &rel).at(&path)?;
            }
            remove(base, &rel).and_then(|()| sync_folder(base, split(rel.as_ref()).0)).at(&path)?;
        }
        Ok(folders)
    }
}

/// The entry at `rel` with no `result`, if it changed `part` and has one.
fn without_receipt(state: &Dir, rel: &str, part: Part) -> Result<Option<Vec<u8>>> {
    let bytes = read_bytes(&**state, rel, &format!(".hermes/{rel}"))?.unwrap_or_default();
    let mut entry: Value = serde_json::from_slice(&bytes).unwrap_or_default();
    let mut changes = entry["changes"].as_array().into_iter().flatten();
    if entry["result"].is_null() || !changes.any(|change| change["section"] == part.to_string()) {
        return Ok(None);
    }
    entry["result"] = Value::Null;
    records::encode(&entry).map(Some)
}

type Io<T> = Result<T, hermes_studio_sandbox::Error>;

fn folder(base: &Dir, rel: &Path) -> Io<Option<Dir>> {
    found(if rel.as_os_str().is_empty() { base.reopen() } else { base.open_dir(rel) })
}

fn remove(base: &Dir, rel: &str) -> Io<()> {
    let (parent, name) = split(rel.as_ref());
    folder(base, parent)?.map_or(Ok(()), |dir| remove_tree(&*dir, name, DEPTH))
}

fn sync_folder(base: &Dir, rel: impl AsRef<Path>) -> Io<()> {
    folder(base, rel.as_ref())?.map_or(Ok(()), |dir| dir.sync())
}
