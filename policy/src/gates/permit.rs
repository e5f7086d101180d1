//! Permission as a value. Only this crate can make a [`Writable`] or a [`Permit`].

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::gates::facts::Facts;
use crate::{Access, Code, Digest, Refusal, Result, Revision, Section, Slug};

/// Proof that this process may write. The store asks for it before it locks for a change.
#[derive(Clone, Copy, Debug)]
pub struct Writable(());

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

/// One thing that a commit does, with the hash of the bytes that it does it to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// Gives a section these bytes.
    Write { section: Section, sha256: Digest },
    /// Removes a section. Only the owner's `restore` does.
    Remove { section: Section },
    /// Adds a file that is not a section: an upload, a file of an import, or a package's record.
    Copy { path: PathBuf, sha256: Digest },
    /// Adds a package to `exports/`. `files` is the hash of its entries' names and hashes.
    Export { files: Digest },
    /// Moves a file or a folder. `files` is the hash of the names and hashes of what moves.
    Move { from: PathBuf, to: PathBuf, files: Digest },
}

/// A gate's permission to make these changes to this project, as the gate saw it.
/// A commit consumes it.
#[derive(Debug)]
#[must_use]
pub struct Permit {
    pub(crate) slug: Slug,
    /// The revision that the gate looked at, or `None` for a project that is yet to be made.
    pub(crate) revision: Option<Revision>,
    pub(crate) changes: BTreeSet<Change>,
}

/// A change to what belongs to the whole studio, and to no project.
#[derive(Debug, PartialEq, Eq)]
pub enum StudioChange {
    /// Gives the memory these bytes.
    Memory {
        sha256: Digest,
    },
    AddToLibrary {
        name: String,
        sha256: Digest,
    },
    /// Gives a file of the library a hidden name.
    Forget {
        name: String,
        kept_as: String,
    },
}

/// A gate's permission to make one [`StudioChange`]. The change consumes it.
#[derive(Debug)]
#[must_use]
pub struct StudioPermit(pub(crate) StudioChange);

impl StudioPermit {
    /// Refuses any change but the one that the gate named.
    pub fn check(self, change: &StudioChange) -> Result<()> {
        if self.0 == *change { Ok(()) } else { Err(not_permitted(&format!("{change:?}"))) }
    }
}

impl Permit {
    /// A permit for this project as it is now, which names no change yet.
    pub(crate) fn empty(project: &impl Facts) -> Result<Self> {
        let (slug, revision) = (project.slug().clone(), Some(project.revision()?.clone()));
        Ok(Self { slug, revision, changes: BTreeSet::new() })
    }

    /// Refuses another project, another revision of it, and any change that the gate did not name.
    pub fn check(
        &self,
        slug: &Slug,
        revision: Option<&Revision>,
        changes: &[Change],
    ) -> Result<()> {
        let what = if (slug, revision) != (&self.slug, self.revision.as_ref()) {
            format!("a change to `{slug}` as it is now")
        } else if let Some(change) = changes.iter().find(|change| !self.changes.contains(change)) {
            format!("{change:?}")
        } else {
            return Ok(());
        };
        Err(not_permitted(&what))
    }
}

fn not_permitted(what: &str) -> Refusal {
    Refusal::bug(format!("The policy did not permit {what}. Nothing was changed."))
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
