//! Which verdicts still hold, and which of them travel to other projects as the owner's taste.

use crate::authority::Highest;
use crate::authority::verdicts::Verdict;

/// The retractions of a whole studio, since any project may retract another's verdict.
#[derive(Default)]
pub struct Retractions(Highest<String>);

impl Retractions {
    /// Gathers the retractions in these verdicts, each with its highest authority.
    pub fn among<'a>(verdicts: impl IntoIterator<Item = &'a Verdict>) -> Self {
        let mut retracted = Highest::default();
        for verdict in verdicts {
            verdict.item.retracts.iter().for_each(|id| retracted.add(id.clone(), verdict.rank()));
        }
        Self(retracted)
    }

    /// A verdict holds until a word of equal or higher authority retracts it.
    pub fn holds(&self, verdict: &Verdict) -> bool {
        !self.0.undoes(&verdict.id, verdict.rank())
    }

    /// Whether the projects in its reach are shown the verdict. The agent's own decisions never
    /// travel, and others only while they hold.
    pub fn travels(&self, verdict: &Verdict) -> bool {
        verdict.authority().is_owners() && verdict.item.decision.is_some() && self.holds(verdict)
    }
}

/// Whether the verdict is a rule for every project in its reach. The agent cannot make one.
pub fn is_standing(verdict: &Verdict) -> bool {
    verdict.item.standing && verdict.authority().is_owners()
}
