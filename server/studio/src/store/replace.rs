//! Replaces or removes a section's file, and loses nothing that an outside editor put there.
//!
//! The file that was in place moves to the journal in the same atomic step, and takes the staged
//! file's name. So only its hash tells whether such a step was taken.

use std::cell::RefCell;
use std::ffi::OsString;
use std::io::ErrorKind;

use super::apply::Commit;
use super::content::load;
use super::history::{self, Origin};
use super::intent::Step;
use super::place::split;
use super::prelude::*;

const RESCUED: &str = "rescued";

/// How often one file is saved from an outside editor before the call gives way to it.
const RESCUES: usize = 8;

/// A [`Step::Section`] that is being taken.
pub(super) struct Replacement<'a> {
    pub(super) commit: &'a Commit<'a>,
    pub(super) part: Part,
    pub(super) after: Option<Digest>,
    /// The texts that history has, or gets from this commit.
    pub(super) known: RefCell<Vec<Digest>>,
    pub(super) staged: OsString,
    /// The file's folder.
    pub(super) folder: Place,
}

/// Whether `staged` is still the file that was staged for a section that is to become `after`.
pub(super) fn is_unused(staged: &Content, after: Option<Digest>) -> bool {
    staged.digest == after.unwrap_or_else(|| hash::of(b""))
}

impl Replacement<'_> {
    /// Takes the step. If that leaves a displaced file in the journal, it gives itself back, for
    /// [`Self::finish`] to be called once the folder is synced.
    pub(super) fn start(self, recovering: bool) -> Result<Option<Self>> {
        if recovering && self.displaced()?.is_none_or(|it| !is_unused(&it, self.after)) {
            return Ok(Some(self));
        }
        self.rescue(Self::present)?;
        let (commit, name) = (self.commit, self.name());
        let (journal, Place { dir, path }) = (&*commit.journal.folder.dir, &self.folder);
        if self.after.is_none() {
            let removed = match dir.rename(name, journal, &self.staged) {
                Err(Error::CrossFolder) => dir.remove_file(name),
                moved => moved,
            };
            found(removed).map_err(|error| commit.failure(error, path))?;
            commit.has_changed_anything.set(true);
            self.known.borrow_mut().push(hash::of(b""));
            self.rescue(Self::displaced)?;
            return commit.mark_as_done(&self.staged, &self.folder).map(|()| None);
        }
        match journal.exchange(&self.staged, &**dir, name) {
            Ok(()) => {
                commit.has_changed_anything.set(true);
                return Ok(Some(self));
            }
            Err(Error::NotFound | Error::CrossFolder) => {}
            Err(Error::Io(error)) if error.kind() == ErrorKind::Unsupported => {}
            Err(error) => return Err(commit.failure(error, path)),
        }
        // There is no file yet, or no exchange here.
        let last_check = || self.rescue(Self::present);
        commit.move_into_place(&self.staged, (&self.folder, name), last_check)?;
        Ok(None)
    }

    /// Looks at the displaced file as late as possible, since an editor may still have it open.
    pub(super) fn finish(self) -> Result<()> {
        self.rescue(Self::displaced)?;
        self.commit.journal.folder.remove(&self.staged)
    }

    fn name(&self) -> &'static OsStr {
        split(self.part.path().as_ref()).1
    }

    fn present(&self) -> Result<Option<Content>> {
        self.folder.load(self.name())
    }

    /// What has the staged file's name. What history cannot hold, such as a link, is put back.
    fn displaced(&self) -> Result<Option<Content>> {
        let (journal, dir) = (&*self.commit.journal.folder.dir, &*self.folder.dir);
        load(journal, &self.staged, self.folder.display(self.name())).or_else(|refusal| {
            if refusal.code != Code::Io {
                match journal.exchange(&self.staged, dir, self.name()) {
                    Err(Error::NotFound) => journal.rename(&self.staged, dir, self.name()),
                    exchanged => exchanged,
                }
                .at(&self.folder.path)?;
            }
            Err(refusal)
        })
    }

    /// Saves to history what an outside editor wrote. Saving takes time, so it looks again until
    /// it finds nothing but `known` texts.
    fn rescue(&self, look: fn(&Self) -> Result<Option<Content>>) -> Result<()> {
        let mut known = self.known.borrow_mut();
        let Self { commit, part, .. } = *self;
        let journal = &commit.journal.folder;
        for _ in 0..RESCUES {
            let Some(edited) = look(self)?.filter(|content| !known.contains(&content.digest))
            else {
                return Ok(());
            };
            let name =
                history::file_name(part, commit.intent.sequence, Origin::Rescued, edited.digest);
            journal.remove(RESCUED)?;
            journal.dir.write_new(RESCUED.as_ref(), &edited.bytes[..]).at(&journal.path)?;
            let target = commit.target(&Step::Version { section: part, name });
            if let Some(folder) = commit.add_to_history(RESCUED, &target, true)? {
                folder.sync()?;
            }
            known.push(edited.digest);
        }
        Err(Refusal::new(
            Code::Busy,
            format!("An editor keeps rewriting {}.", self.folder.display(self.name())),
            "Repeat the same call in a moment: it takes effect only once.",
        ))
    }
}
