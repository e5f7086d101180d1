//! How a word becomes `confirmed`: the owner accepts the very question that a gate wrote.
//!
//! A gate never waits. It returns its [`Question`], the front end asks it, and the call runs
//! again with the answer. The gate then writes the question anew from the project as it is by
//! then, and goes on only if that is the one that was accepted.

use crate::prelude::*;

/// What the owner has to do with a call. No argument of a tool can make the last two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consent {
    /// The caller did not ask for confirmation.
    NotWanted,
    /// The caller wants confirmation, and the owner has not given it.
    Wanted,
    /// The owner accepted the question that has this [`Question::digest`].
    Accepted(QuestionHash),
    /// The owner runs the command themselves.
    CommandLine(Owner),
}

impl Consent {
    /// The authority of what `reviewer` says, once the gate has given its permit.
    pub fn authority(self, reviewer: &Reviewer) -> Authority {
        match self {
            Self::NotWanted => reviewer.authority(None),
            _ => reviewer.authority(Some(Authority::Confirmed)),
        }
    }

    /// The consent to something that the owner is asked about whether or not the caller wants it.
    pub(crate) fn always(self) -> Self {
        if self == Self::NotWanted { Self::Wanted } else { self }
    }

    /// Refuses a stale revision, unless the owner has accepted. The revision was checked before
    /// they were asked, and their answer holds for as long as what they were shown is unchanged.
    pub(crate) fn check_revision(self, project: &impl Facts, expected: &Revision) -> Result<()> {
        match self {
            Self::Accepted(_) => Ok(()),
            _ => check_revision(expected, project.revision()?),
        }
    }

    /// Gives `permit` if the owner has accepted `question`, or need not be asked. A gate calls this
    /// last, so that the owner is never asked about a call that would be refused anyway.
    pub(crate) fn require<T>(
        self,
        question: impl FnOnce() -> Result<Question>,
        permit: T,
    ) -> Result<Ruling<T>> {
        match self {
            Self::NotWanted | Self::CommandLine(_) => Ok(Ruling::Permit(permit)),
            Self::Wanted => question().map(Ruling::Ask),
            Self::Accepted(accepted) if self.explain(question())?.digest == accepted => {
                Ok(Ruling::Permit(permit))
            }
            Self::Accepted(_) => Err(changed()),
        }
    }

    /// Gives the outcome of a gate. The same call passed its checks before the owner was asked, so
    /// if it fails them after the answer, then what the owner was shown has changed.
    pub(crate) fn explain<T>(self, outcome: Result<T>) -> Result<T> {
        outcome.map_err(|refusal| match (self, refusal.code) {
            (
                Self::Accepted(_),
                Code::NotFound | Code::NotReady | Code::InvalidArgument | Code::TooLarge,
            ) => changed(),
            _ => refusal,
        })
    }
}

fn changed() -> Refusal {
    Refusal::new(
        Code::Conflict,
        "What the owner was shown changed while the question was open. Nothing was recorded.",
        "Call read_project, see what changed, and ask again with its `revision`.",
    )
}
