//! Which verdicts still hold, and which of them travel to other projects as the owner's taste.

use std::collections::BTreeSet;

use crate::verdicts::{Provenance, Verdict};

/// The retractions of a whole studio, since any project may retract another's verdict.
#[derive(Default)]
pub struct Retractions(BTreeSet<(String, Provenance)>);

impl Retractions {
    pub fn among<'a>(verdicts: impl IntoIterator<Item = &'a Verdict>) -> Self {
        let retraction =
            |verdict: &Verdict| Some((verdict.item.retracts.clone()?, verdict.reviewer.provenance));
        Self(verdicts.into_iter().filter_map(retraction).collect())
    }

    /// The user can retract any verdict. A self-review can retract only another self-review.
    pub fn holds(&self, verdict: &Verdict) -> bool {
        let is_retracted_by = |who| self.0.contains(&(verdict.id.clone(), who));
        !is_retracted_by(Provenance::User) && !is_retracted_by(verdict.reviewer.provenance)
    }

    /// Whether other projects are shown the verdict. Only the user's own decisions travel, and
    /// only while they hold.
    pub fn travels(&self, verdict: &Verdict) -> bool {
        is_users(verdict) && verdict.item.decision.is_some() && self.holds(verdict)
    }
}

/// Whether the verdict is a rule for every project. Only the user can make one.
pub fn is_standing(verdict: &Verdict) -> bool {
    verdict.item.standing && is_users(verdict)
}

fn is_users(verdict: &Verdict) -> bool {
    verdict.reviewer.provenance == Provenance::User
}
