//! The memory and the library, which belong to the whole studio: `.hermes/memory/` and
//! `.hermes/library/`.
//!
//! A change to either is one rename of a whole file, so a reader needs no lock.

use std::io::Read;
use std::rc::Rc;
use std::sync::{Arc, PoisonError};

use hermes_studio_policy::authority::memory::Memory;
use hermes_studio_policy::gates::permit::{Change, Permit, Scope, not_permitted};
use hermes_studio_policy::model::inventory::Inventory;
use hermes_studio_policy::{Code, Digest, Refusal, Result, Writable};
use hermes_studio_sandbox::Meta;

use super::content::{Content, load};
use super::intent::{Call, Step};
use super::journal::Journal;
use super::scan::new_file;
use super::shared::Shared;
use super::staging::{Found, MaybeContent, Staging};
use super::subject::{Part, Subject};
use super::walk::Walker;
use super::{apply, kept};
use crate::disk::{At, Dir, found};
use crate::search::Avoided;
use crate::{clock, hash};

const MEMORY: &str = "memory/memory.json";
const LIBRARY: &str = "library";
pub(crate) const MEMORY_FILE: &str = ".hermes/memory/memory.json";

/// One of the two folders, locked for a change.
pub(crate) struct StudioFolder<'a> {
    shared: &'a Shared,
    pub(super) dir: Dir,
    subject: Subject,
}

impl Shared {
    pub(crate) fn memory(&self) -> Result<Memory> {
        self.memory_file()?.map_or(Ok(Memory::default()), |content| content.json())
    }

    /// The banned words. A digest asks once for each project, so they are kept until the memory changes.
    pub(super) fn avoided(&self) -> Result<Arc<Avoided>> {
        let now = clock::now_ns();
        let meta = self.state.as_ref().and_then(|state| state.stat(MEMORY.as_ref()).ok());
        let last = || self.avoided.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, avoided)) = last().as_ref().filter(|(known, _)| Some(*known) == meta) {
            return Ok(avoided.clone());
        }
        let avoided = Arc::new(Avoided::of(&self.memory()?));
        *last() =
            meta.filter(|it| clock::is_settled(it.ctime_ns, now)).map(|it| (it, avoided.clone()));
        Ok(avoided)
    }

    pub(crate) fn memory_file(&self) -> Result<MaybeContent> {
        let read = |state: &Dir| load(&**state, MEMORY, MEMORY_FILE.into());
        Ok(self.state.as_ref().map(read).transpose()?.flatten().map(Rc::new))
    }

    /// Every name in the library, the hidden ones too, in order.
    pub(crate) fn library(&self) -> Result<Vec<(String, Meta)>> {
        let list = |state: &Dir| {
            let Some(dir) = found(state.open_dir(LIBRARY.as_ref()))? else {
                return Ok(Vec::new());
            };
            dir.files()
        };
        let mut files = self.state.as_ref().map_or(Ok(Vec::new()), list).at(".hermes/library")?;
        files.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(files)
    }

    /// The files of the library that history keeps, with their hashes.
    pub(crate) fn library_files(&self) -> Result<Arc<Inventory>> {
        let open = |state: &Dir| found(state.open_dir(LIBRARY.as_ref()));
        match self.state.as_ref().map_or(Ok(None), open).at(".hermes/library")? {
            Some(dir) => {
                self.hashes.others(Walker { dir: &*dir, slug: None, removed: &[] }, &[], None)
            }
            None => Ok(Arc::new(Inventory::new(Vec::new(), Vec::new()))),
        }
    }

    /// The hash of a file in the library, if it is there.
    pub(crate) fn library_hash(&self, name: &str) -> Result<Option<Digest>> {
        let rel = format!("{LIBRARY}/{name}");
        let path = format!(".hermes/{rel}");
        let file = found(self.folders()?.1.open(rel.as_ref())).at(&path)?;
        file.map(hash::of_stream).transpose().at(&path)
    }

    /// Locks the memory or the library, making it if need be, or says at once that it is busy.
    pub(crate) fn lock_folder(&self, _: Writable, subject: Subject) -> Result<StudioFolder<'_>> {
        let name = &subject.name()[1..];
        let path = format!(".hermes/{name}");
        let dir = self.folders()?.1.make_dirs(name.as_ref(), true).at(&path)?;
        if !dir.try_lock(true).at(&path)? {
            let message = format!("The {name} is locked by another call or process.");
            return Err(Refusal::new(Code::Busy, message, "Repeat the call in a moment."));
        }
        if Journal::is_pending(self, &subject)? {
            apply::recover(&Journal::open(self, &subject)?, Some(&*dir))?;
        }
        Ok(StudioFolder { shared: self, dir, subject })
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
        let Self { shared, dir, subject } = &self;
        let (scope, before, mut files) = match subject {
            Subject::Memory => (Scope::Memory, shared.memory_file()?, Vec::new()),
            _ => (Scope::Library, None, shared.library_files()?.files.clone()),
        };
        let (hashes, last) = (kept::hashes(subject, files.iter()), Journal::last(shared, subject)?);
        // As in a project, what cannot be copied to history now is copied at the next commit.
        let keep = |files: &[_]| drop(shared.keep(subject, &**dir, files.iter()));
        let changes = permit.redeem(&scope)?;
        if changes.is_empty() {
            if last.receipt.and_then(|last| last.files) == Some(kept::summary(&hashes)) {
                keep(&files);
            }
            return Ok(false);
        }
        let parts = before.iter().map(|before| (Part::Memory, Some(before.digest))).collect();
        let found = Found { parts, files: &hashes, read: &|_| Ok(before.clone()) };
        let mut after = hashes.clone();
        let mut staging = Staging::new(self.shared, &self.subject, call, &last, &found)?;
        // An erasure is the last change, and what is written has to know of it.
        for change in changes.into_iter().rev() {
            match change {
                Change::Remember(new) => {
                    let after = Rc::new(Content::hashed(new, MEMORY_FILE.into()));
                    staging.write(Part::Memory, &before, &Some(after))?;
                }
                Change::Copy { path, sha256 } => {
                    let old = files.iter().find(|file| file.on_disk == path);
                    old.map(|old| shared.keep_first(subject, &**dir, old)).transpose()?;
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
        staging.commit(&**dir, || Ok(()))?;
        keep(&files);
        Ok(true)
    }
}
