//! The bytes that the owner rejected. They are barred under any name and in any project, until a
//! `keep` on them or a retraction. Those that a client rejected are barred in that client's projects.

use std::cmp::Reverse;

use crate::authority::Highest;
use crate::authority::taste::Retractions;
use crate::prelude::*;

/// What the logs of a studio say that bears on other projects than their own.
#[derive(Default)]
pub struct StudioVerdicts {
    pub retractions: Retractions,
    /// A blocker for each log that cannot be read, even from history. It may bar any bytes.
    pub unreadable: Vec<Blocker>,
    /// The owner's objections that stand in their own project, by the hash of their target.
    objections: BTreeMap<Digest, Vec<(Slug, Verdict)>>,
}

impl StudioVerdicts {
    /// Gathers the retractions and the owner's objections from every project's log.
    pub fn of(logs: &[OtherLog]) -> Self {
        let retractions = Retractions::among(logs.iter().flat_map(|(_, log)| log).flatten());
        let mut studio = Self { retractions, ..Self::default() };
        for (slug, log) in logs {
            studio.unreadable.extend(log.as_ref().err().cloned().map(Blocker::Unreadable));
            let log = log.as_deref().unwrap_or_default();
            for (bytes, verdict) in unlifted(log, &|verdict| studio.retractions.holds(verdict)) {
                studio.objections.entry(bytes).or_default().push((slug.clone(), verdict.clone()));
            }
        }
        studio
    }

    /// The verdicts of this project's studio.
    pub fn beside(project: &impl Facts) -> Result<Self> {
        let mut logs = project.other_logs()?;
        logs.push((project.slug().clone(), Ok(project.list::<FeedbackLog>()?.verdicts)));
        Ok(Self::of(&logs))
    }

    /// The verdict that stands on each of `wanted` in the project: an objection of the owner's, or
    /// else the latest of the highest authority.
    pub fn on(
        &self,
        project: &impl Facts,
        wanted: &BTreeSet<Digest>,
    ) -> Result<BTreeMap<Digest, Verdict>> {
        let log = &project.shared_list::<FeedbackLog>()?.verdicts;
        let own = Retractions::among(log);
        let holds = |verdict: &&Verdict| own.holds(verdict) && self.retractions.holds(verdict);
        let mut decided =
            Vec::from_iter(log.iter().filter(holds).filter(|it| it.item.decision.is_some()));
        decided.sort_by_key(|verdict| verdict.rank());
        let bytes = |verdict: &Verdict| verdict.target_sha256.filter(|it| wanted.contains(it));
        let decided = decided.into_iter().filter_map(|it| Some((bytes(it)?, it.clone())));
        // Of the entries for one hash, the last stays.
        let mut found = BTreeMap::new();
        found.extend(decided.chain(self.against(project, wanted)?.into_iter().rev()));
        Ok(found)
    }

    /// The owner's verdicts that object to any of `wanted` in the project, each with the hash of its
    /// target. The highest authority comes first.
    pub fn against(
        &self,
        project: &impl Facts,
        wanted: &BTreeSet<Digest>,
    ) -> Result<Vec<(Digest, Verdict)>> {
        let (log, client) = (&project.shared_list::<FeedbackLog>()?.verdicts, project.client()?);
        let own = Retractions::among(log);
        let holds = |verdict: &Verdict| own.holds(verdict) && self.retractions.holds(verdict);
        let mut found = unlifted(log, &holds);
        found.retain(|(bytes, _)| wanted.contains(bytes));
        // Projects share no order, so a `keep` names the objections of others that it came after.
        let mut lifted = Highest::default();
        for keep in log.iter().filter(|verdict| holds(verdict)) {
            keep.lifts.iter().for_each(|id| lifted.add((id, keep.target_sha256), keep.rank()));
        }
        // A renamed folder leaves a copy of its log in history. The project's own has the say.
        let here =
            BTreeSet::from_iter(log.iter().map(|it| (&it.id, it.target_sha256, it.authority())));
        for bytes in wanted {
            let elsewhere = self.objections.get(bytes).into_iter().flatten();
            let standing = elsewhere.filter(|(home, verdict)| {
                home != project.slug()
                    && !here.contains(&(&verdict.id, Some(*bytes), verdict.authority()))
                    && holds(verdict)
                    && (verdict.rank() != Rank::Client || verdict.is_for(client.as_ref()))
                    && !lifted.undoes(&(&verdict.id, Some(*bytes)), verdict.rank())
            });
            found.extend(standing.map(|(_, verdict)| (*bytes, verdict)));
        }
        found.sort_by_key(|(_, verdict)| Reverse(verdict.rank()));
        Ok(found.into_iter().map(|(bytes, verdict)| (bytes, verdict.clone())).collect())
    }
}

/// The owner's objections in one log that hold, and whose bytes no later verdict of enough
/// authority keeps. The newest comes first.
pub(super) fn unlifted<'a>(
    log: &'a [Verdict],
    holds: &dyn Fn(&Verdict) -> bool,
) -> Vec<(Digest, &'a Verdict)> {
    let (mut kept, mut found) = (Highest::default(), Vec::new());
    for verdict in log.iter().rev().filter(|verdict| holds(verdict)) {
        let (Some(bytes), rank) = (verdict.target_sha256, verdict.rank()) else {
            continue;
        };
        if verdict.item.decision == Some(Decision::Keep) {
            kept.add(bytes, rank);
        } else if verdict.objects() && rank > Rank::Agent && !kept.undoes(&bytes, rank) {
            found.push((bytes, verdict));
        }
    }
    found
}
