//! The memory and the library, which belong to the whole studio: `.hermes/memory/` and
//! `.hermes/library/`.
//!
//! A change to either is one rename of a whole file, so a reader needs no lock. The memory's goes
//! through a journal, because its history and its log must change with it.

use std::ffi::OsStr;
use std::rc::Rc;

use hermes_studio_policy::authority::memory::Memory;
use hermes_studio_policy::gates::permit::{StudioChange, StudioPermit};
use hermes_studio_policy::{Code, Digest, Refusal, Result, Writable};
use hermes_studio_sandbox::Meta;

use super::apply;
use super::content::{Content, load};
use super::intent::Call;
use super::journal::Journal;
use super::shared::Shared;
use super::staging::{Found, MaybeContent, Staging};
use super::subject::{Part, Subject};
use crate::disk::{At, Dir, found, outcome_unknown};
use crate::hash;

pub(crate) const MEMORY: &str = "memory";
pub(crate) const LIBRARY: &str = "library";
pub(crate) const MEMORY_FILE: &str = ".hermes/memory/memory.json";
/// A file has this name until it is whole. One that a crash left is removed by the next change.
pub(super) const INCOMING: &str = ".incoming";

/// One of the two folders, locked for a change.
pub(crate) struct StudioFolder<'a> {
    shared: &'a Shared,
    dir: Dir,
    path: String,
}

impl Shared {
    pub(crate) fn memory(&self) -> Result<Memory> {
        self.memory_file()?.map_or(Ok(Memory::default()), |content| content.json())
    }

    pub(crate) fn memory_file(&self) -> Result<MaybeContent> {
        let read = |state: &Dir| load(&**state, "memory/memory.json", MEMORY_FILE.into());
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

    /// The hash of a file in the library, if it is there.
    pub(crate) fn library_hash(&self, name: &str) -> Result<Option<Digest>> {
        let rel = format!("{LIBRARY}/{name}");
        let path = format!(".hermes/{rel}");
        let file = found(self.folders()?.1.open(rel.as_ref())).at(&path)?;
        file.map(hash::of_stream).transpose().at(&path)
    }

    /// Locks `MEMORY` or `LIBRARY`, making it if need be, or says at once that it is busy.
    pub(crate) fn lock_folder(&self, _: Writable, name: &str) -> Result<StudioFolder<'_>> {
        let path = format!(".hermes/{name}");
        let dir = self.folders()?.1.make_dirs(name.as_ref(), true).at(&path)?;
        if !dir.try_lock(true).at(&path)? {
            let message = format!("The {name} is locked by another call or process.");
            return Err(Refusal::new(Code::Busy, message, "Repeat the call in a moment."));
        }
        if name == MEMORY && Journal::is_pending(self, &Subject::Memory)? {
            apply::recover(&Journal::open(self, &Subject::Memory)?, Some(&*dir))?;
        }
        Ok(StudioFolder { shared: self, dir, path })
    }
}

impl StudioFolder<'_> {
    pub(crate) fn write_memory(
        &self,
        permit: StudioPermit,
        bytes: Vec<u8>,
        call: Call,
    ) -> Result<()> {
        let (after, subject) = (Content::new(bytes, MEMORY_FILE.into()), Subject::Memory);
        permit.check(&StudioChange::Memory { sha256: after.digest })?;
        let (before, last) = (self.shared.memory_file()?, Journal::last(self.shared, &subject)?);
        let parts = before.iter().map(|before| (Part::Memory, Some(before.digest))).collect();
        let found = Found { parts, media: Default::default(), read: &|_| Ok(before.clone()) };
        let mut staging = Staging::new(self.shared, &subject, call, &last, &found)?;
        staging.write(Part::Memory, &before, &Some(Rc::new(after)))?;
        staging.prepare(&*self.dir)?;
        staging.journal.declare()?;
        staging.complete(&*self.dir)
    }

    pub(crate) fn add(&self, permit: StudioPermit, name: &str, bytes: &[u8]) -> Result<()> {
        permit.check(&StudioChange::AddToLibrary { name: name.into(), sha256: hash::of(bytes) })?;
        self.put(name, bytes)
    }

    pub(crate) fn forget(&self, permit: StudioPermit, name: &str, kept_as: &str) -> Result<()> {
        permit.check(&StudioChange::Forget { name: name.into(), kept_as: kept_as.into() })?;
        self.rename(name, kept_as)
    }

    /// Makes the library durable as it is, and unlocks it. A call that changed nothing needs this
    /// too: it may be the repeat of one that died just after its rename.
    pub(crate) fn commit(self) -> Result<()> {
        self.dir.sync().at(&self.path).map_err(outcome_unknown)
    }

    fn put(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let incoming = OsStr::new(INCOMING);
        found(self.dir.remove_file(incoming)).at(&self.path)?;
        let written = self.dir.write_new(incoming, bytes).at(&self.path);
        let placed = written.and_then(|_| self.rename(INCOMING, name));
        placed.inspect_err(|_| drop(self.dir.remove_file(incoming)))
    }

    fn rename(&self, from: &str, to: &str) -> Result<()> {
        self.dir
            .rename(from.as_ref(), &*self.dir, to.as_ref())
            .at(&self.path)
            .map_err(outcome_unknown)
    }
}
