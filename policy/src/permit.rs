//! Approval as a value. Only this crate can make a [`Writable`] or a [`Permit`].

use crate::{Access, Code, Refusal, Revision, Section};

/// Proof that this process may write. The store asks for it before it locks for a change.
#[derive(Clone, Copy, Debug)]
pub struct Writable(());

impl Writable {
    /// Refuses every write under `--read-only`.
    pub fn under(access: Access) -> Result<Self, Refusal> {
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

/// One thing that a commit does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// Makes the project's folder.
    Create,
    /// Copies files that are no section into a project that is being made.
    Copy,
    /// Writes this section.
    Write(Section),
    /// Adds a package to `exports/`.
    Export,
    /// Moves an entry between `deliverables/` and `withheld/`.
    Move,
}

/// A gate's approval of exactly these changes. A commit consumes it.
#[derive(Debug)]
#[must_use]
pub struct Permit(Vec<Change>);

impl Permit {
    pub(crate) fn new(changes: impl IntoIterator<Item = Change>) -> Self {
        Self(changes.into_iter().collect())
    }

    pub(crate) fn write(section: Section) -> Self {
        Self::new([Change::Write(section)])
    }

    /// Whether the gate approved `change`.
    pub fn allows(&self, change: Change) -> bool {
        self.0.contains(&change)
    }
}

/// The caller's claim to have seen the project as it now is.
#[derive(Clone, Copy, Debug)]
pub struct Claim<'a> {
    /// The revision that the caller sent.
    pub expected: &'a Revision,
    /// The revision found under the lock.
    pub current: &'a Revision,
}

impl Claim<'_> {
    /// The refusal withholds the current revision, so that the caller has to look again.
    pub(crate) fn verify(self) -> Result<(), Refusal> {
        if self.expected == self.current {
            return Ok(());
        }
        Err(Refusal::new(
            Code::Conflict,
            "`expected_revision` is stale: the project has changed since it was read.",
            "Call read_project, see what changed, then call again with its `revision`.",
        ))
    }
}
