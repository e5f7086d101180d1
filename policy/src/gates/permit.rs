//! Permission as a value. Only this crate can make a [`Writable`] or a [`Permit`].

use crate::prelude::*;

/// Proof that this process may write. The store asks for it before it locks for a change.
#[derive(Clone, Copy, Debug)]
pub struct Writable(());

/// What a gate that can need the owner's word gives, unless it refuses.
#[derive(Debug)]
#[must_use]
pub enum Ruling<T = Permit> {
    Permit(T),
    /// Put this to the owner. If they accept, ask the gate again with their answer.
    Ask(Question),
}

/// A gate's permission for exactly these changes. The store makes them, and no others.
#[derive(Debug)]
#[must_use]
pub struct Permit {
    pub(super) scope: Scope,
    pub(super) changes: Vec<Change>,
}

/// What a permit is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scope {
    /// A project at the revision that the gate saw.
    Project(Slug, Revision),
    /// A project that has no folder yet.
    NewProject(Slug),
    Memory,
    Library,
}

/// One thing that a commit does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// Gives a section these bytes.
    Write { section: Section, content: Hashed },
    /// Removes a section.
    Remove { section: Section },
    /// Adds a file that is not a section. It may be large, so the store is given it as a stream,
    /// and checks its hash.
    Copy { path: PathBuf, sha256: Digest },
    /// Adds a package to `exports/`. `files` is the hash of its entries' names and hashes.
    Export { files: Digest },
    /// Moves a file or a folder. `files` is the hash of the names and hashes of what moves.
    Move { from: PathBuf, to: PathBuf, files: Digest },
    /// Gives the memory these bytes.
    Remember(Hashed),
    /// Gives a file of the library a hidden name.
    Forget { name: String, sha256: Digest, kept_as: String },
    /// Removes files, and adds the tombstone that seals their history.
    Erase(super::Erasure),
}

/// Sections with their new bytes.
pub type Writes = Vec<(Section, Vec<u8>)>;

impl Writable {
    /// Refuses every write under `--read-only`.
    pub fn under(access: Access) -> Result<Self> {
        match access {
            Access::ReadWrite => Ok(Self(())),
            Access::ReadOnly => Err(Refusal::new(
                Code::WritesDisabled,
                "The server runs with --read-only, so nothing can be changed.",
                "Give the result in the chat, or ask the owner to restart it without --read-only.",
            )),
        }
    }
}

impl Permit {
    /// Uses the permit up, and gives its changes. It holds only in its own scope.
    pub fn redeem(self, scope: &Scope) -> Result<Vec<Change>> {
        if self.scope == *scope { Ok(self.changes) } else { Err(not_permitted(scope)) }
    }

    /// Whether everything is already as the caller wants it.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    pub(super) fn new(scope: Scope, writes: Writes) -> Self {
        let write = |(section, bytes)| Change::Write { section, content: Hashed::new(bytes) };
        Self { scope, changes: writes.into_iter().map(write).collect() }
    }

    /// Permits writing to `project` as it is now.
    pub(super) fn sections(project: &impl Facts, writes: Writes) -> Result<Self> {
        Ok(Self::new(Scope::Project(project.slug().clone(), project.revision()?.clone()), writes))
    }

    /// Permits writing a record. With `None` there is nothing to change, and the file keeps
    /// whatever formatting it has.
    pub(super) fn record<R: Record>(project: &impl Facts, record: Option<&R>) -> Result<Self> {
        let bytes = record.map(records::encode).transpose()?;
        Self::sections(project, bytes.map(|bytes| (R::SECTION, bytes)).into_iter().collect())
    }

    /// Permits changing `project` as it is now.
    pub(super) fn of(
        project: &impl Facts,
        changes: impl IntoIterator<Item = Change>,
    ) -> Result<Self> {
        Ok(Self { changes: Vec::from_iter(changes), ..Self::sections(project, Vec::new())? })
    }
}

/// The store's refusal of something that its permit does not name.
pub fn not_permitted(what: impl std::fmt::Debug) -> Refusal {
    Refusal::bug(format!("The policy did not permit {what:?}. Nothing was changed."))
}

/// Refuses a caller who has not seen the project as it now is. The refusal withholds the
/// current revision, so that the caller has to look again.
pub(crate) fn check_revision(expected: &Revision, current: &Revision) -> Result<()> {
    if expected == current {
        return Ok(());
    }
    Err(Refusal::new(
        Code::Conflict,
        "`expected_revision` is stale: the project has changed since it was read.",
        "Call read_project, see what changed, then call again with its `revision`.",
    ))
}
