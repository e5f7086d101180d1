//! The memory and the library, which belong to the whole studio: `.hermes/memory/` and
//! `.hermes/library/`.
//!
//! A change to either is one rename of a whole file, so a reader needs no lock.

use std::io::Read;
use std::rc::Rc;

use hermes_studio_policy::Writable;
use hermes_studio_policy::authority::memory::Memory;
use hermes_studio_policy::gates::permit::{Change, Scope, not_permitted};

use super::hand_edits::Present;
use super::intent::{Call, Step};
use super::journal::Journal;
use super::prelude::*;
use super::scan::new_file;
use super::staging::Staging;
use super::walk::Walker;
use super::{apply, kept};
use crate::knowledge::lock;
use crate::search::Avoided;

const MEMORY: &str = "memory/memory.json";
const LIBRARY: &str = "library";
pub(crate) const MEMORY_FILE: &str = ".hermes/memory/memory.json";

/// One of the two folders, locked for a change.
pub(crate) struct StudioFolder<'a> {
    shared: &'a Shared,
    pub(super) folder: Place,
    subject: Subject,
}

impl Shared {
    pub(crate) fn memory(&self) -> Result<Memory> {
        self.memory_file()?.map_or(Ok(Memory::default()), |content| content.json())
    }

    /// The banned words. A digest asks once for each project, so they are kept until the memory changes.
    pub(super) fn avoided(&self) -> Result<Arc<Avoided>> {
        let stamp = self.memory_stamp();
        if let Some((_, avoided)) = lock(&self.avoided).as_ref().filter(|it| Some(it.0) == stamp) {
            return Ok(avoided.clone());
        }
        let avoided = Arc::new(Avoided::of(&self.memory()?));
        *lock(&self.avoided) = stamp.map(|stamp| (stamp, avoided.clone()));
        Ok(avoided)
    }

    /// The metadata of the memory's file, if there is one. `None` if a change might not show in it.
    pub(super) fn memory_stamp(&self) -> Option<Option<Meta>> {
        let (now, meta) = (clock::now_ns(), self.state.stat(MEMORY).ok()?);
        meta.is_none_or(|meta| clock::is_settled(meta.ctime_ns, now)).then_some(meta)
    }

    pub(crate) fn memory_file(&self) -> Result<MaybeContent> {
        Ok(self.state.load(MEMORY)?.map(Rc::new))
    }

    /// Every name in the library, the hidden ones too, in order.
    pub(crate) fn library(&self) -> Result<Vec<(String, Meta)>> {
        let mut files = self.state.files(LIBRARY)?;
        files.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(files)
    }

    /// The files of the library that history keeps, with their hashes.
    pub(crate) fn library_files(&self) -> Result<Arc<Inventory>> {
        match &self.state.folder(LIBRARY)? {
            Some(folder) => {
                self.hashes.others(Walker { folder, slug: None, removed: &[] }, &[], None)
            }
            None => Ok(Arc::new(Inventory::new(Vec::new(), Vec::new()))),
        }
    }

    /// The hash of a file in the library, if it is there.
    pub(crate) fn library_hash(&self, name: &str) -> Result<Option<Digest>> {
        self.state.hash(format!("{LIBRARY}/{name}"))
    }

    /// Locks the memory or the library, making it if need be, or says at once that it is busy.
    pub(crate) fn lock_folder(&self, _: Writable, subject: Subject) -> Result<StudioFolder<'_>> {
        let name = &subject.name()[1..];
        let folder = self.state.make_folder(name)?;
        if !folder.try_lock(true)? {
            let message = format!("The {name} is locked by another call or process.");
            return Err(Refusal::new(Code::Busy, message, "Repeat the call in a moment."));
        }
        if let Some(journal) = Journal::if_pending(self, &subject)? {
            apply::recover(&journal, Some(&folder))?;
        }
        Ok(StudioFolder { shared: self, folder, subject })
    }
}

impl StudioFolder<'_> {
    /// Commits the permit's changes, and says whether there were any. `file` has the bytes of a
    /// file that it adds.
    pub(crate) fn commit(self, permit: Permit, call: Call, file: &[u8]) -> Result<bool> {
        self.commit_files(permit, call, |_| Ok(file))
    }

    /// The same for any number of files, which `open` gives by their hashes.
    pub(crate) fn commit_files<R: Read>(
        self,
        permit: Permit,
        call: Call,
        open: impl Fn(Digest) -> Result<R>,
    ) -> Result<bool> {
        let Self { shared, folder, subject } = &self;
        let (scope, before, mut files) = match subject {
            Subject::Memory => (Scope::Memory, shared.memory_file()?, Vec::new()),
            _ => (Scope::Library, None, shared.library_files()?.files.clone()),
        };
        let (hashes, last) = (kept::hashes(subject, files.iter()), Journal::last(shared, subject)?);
        // As in a project, what cannot be copied to history now is copied at the next commit.
        let keep = |files: &[_]| drop(shared.keep(subject, folder, files.iter()));
        let changes = permit.redeem(&scope)?;
        if changes.is_empty() {
            if last.receipt.and_then(|last| last.files) == Some(kept::summary(&hashes)) {
                keep(&files);
            }
            return Ok(false);
        }
        let parts = before.iter().map(|before| (Part::Memory, Some(before.digest))).collect();
        let present = Present { parts, files: &hashes, read: &|_| Ok(before.clone()) };
        let mut after = hashes.clone();
        let mut staging = Staging::new(self.shared, &self.subject, call, &last, &present)?;
        // An erasure is the last change, and what is written has to know of it.
        for change in changes.into_iter().rev() {
            match change {
                Change::Remember(new) => {
                    let after = Rc::new(Content::hashed(new, MEMORY_FILE.into()));
                    staging.write(Part::Memory, &before, &Some(after))?;
                }
                Change::Copy { path, sha256 } => {
                    let old = files.iter().find(|file| file.on_disk == path);
                    old.map(|old| shared.keep_first(subject, folder, old)).transpose()?;
                    let (copied, bytes) =
                        staging.add_file(&path, old.map(|old| old.digest), open(sha256)?)?;
                    if copied != sha256 {
                        return Err(not_permitted(path));
                    }
                    let new = new_file(&path, sha256, bytes);
                    after.insert(new.path.clone(), sha256);
                    files.push(new);
                }
                Change::Forget { name, kept_as, .. } => {
                    if let Some(file) = files.iter_mut().find(|file| file.path == name) {
                        file.on_disk = (&kept_as).into();
                    }
                    after.remove(&name);
                    staging.add(Step::Rename { from: name, to: kept_as }, &[])?;
                }
                Change::Erase(erasure) => {
                    staging.erase(&erasure)?;
                    after.retain(|_, sha256| !erasure.hashes.contains(sha256));
                }
                other => return Err(not_permitted(other)),
            }
        }
        staging.record_files(&hashes, &after);
        staging.commit(folder, || Ok(()))?;
        keep(&files);
        Ok(true)
    }
}
