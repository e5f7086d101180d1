//! Chooses the verdicts that a context shows.

use std::{cmp::Reverse, collections::HashSet};

use hermes_studio_policy::{
    Section, Slug, Word,
    verdicts::{Provenance, Verdict},
};
use serde_json::{Value, json};

use super::List;
use crate::search::rank;

/// How many of the project's own verdicts are shown besides the standing ones.
const RECENT: usize = 20;
/// How many verdicts of other projects are shown besides the standing ones.
const RELEVANT: usize = 10;

/// The feedback logs of a whole studio, seen from one project.
pub(crate) struct Logs<'a> {
    own: &'a [Verdict],
    others: &'a [(Slug, Vec<Verdict>)],
    /// Each retracted id, with who retracted it.
    retracted: HashSet<(&'a str, Provenance)>,
}

impl<'a> Logs<'a> {
    pub(crate) fn new(own: &'a [Verdict], others: &'a [(Slug, Vec<Verdict>)]) -> Self {
        let all = own.iter().chain(others.iter().flat_map(|(_, log)| log));
        let retracted = all
            .filter_map(|verdict| {
                Some((verdict.item.retracts.as_deref()?, verdict.reviewer.provenance))
            })
            .collect();
        Self { own, others, retracted }
    }

    /// The project's standing verdicts, then its latest, each group newest first.
    /// `outdated` has a flag for each verdict of the project's log.
    pub(crate) fn recent(&self, outdated: &[bool]) -> List {
        let mut verdicts: Vec<_> = self
            .own
            .iter()
            .zip(outdated)
            .rev()
            .filter(|(verdict, _)| self.holds(verdict))
            .collect();
        verdicts.sort_by_key(|(verdict, _)| !stands(verdict));
        let standing = verdicts.partition_point(|(verdict, _)| stands(verdict));
        let entries = verdicts.into_iter().map(|(verdict, &outdated)| {
            let mut entry = entry(verdict);
            entry["outdated"] = outdated.into();
            entry
        });
        List::of(entries, "reason", standing, RECENT)
    }

    /// The owner's verdicts in other projects: the standing ones, then those nearest to `subject`.
    /// Where the words decide nothing, a verdict on one of `drafts` comes first, then the newer.
    pub(crate) fn studio(&self, subject: &str, drafts: &[Section]) -> List {
        let mut verdicts: Vec<(&Slug, &Verdict)> = self
            .others
            .iter()
            .flat_map(|(slug, log)| log.iter().rev().map(move |verdict| (slug, verdict)))
            .filter(|(_, verdict)| {
                is_users(verdict) && verdict.item.decision.is_some() && self.holds(verdict)
            })
            .collect();
        // Projects share no sequence, so between them only the clock can break a tie.
        verdicts.sort_by_cached_key(|&(_, verdict)| {
            let on_a_draft =
                drafts.iter().any(|draft| verdict.item.target.as_deref() == Some(draft.name()));
            Reverse((stands(verdict), on_a_draft, &verdict.recorded))
        });
        let mut said = HashSet::new();
        verdicts.retain(|(_, verdict)| {
            said.insert((verdict.item.decision, verdict.item.reason.as_str()))
        });

        let reasons: Vec<&str> =
            verdicts.iter().map(|(_, verdict)| verdict.item.reason.as_str()).collect();
        let mut ranked: Vec<_> = rank(subject, &reasons).into_iter().zip(verdicts).collect();
        let standing = ranked.partition_point(|(_, (_, verdict))| stands(verdict));
        let (pinned, rest) = ranked.split_at_mut(standing);
        for group in [pinned, rest] {
            group.sort_by(|a, b| b.0.total_cmp(&a.0));
        }
        let entries = ranked.into_iter().map(|(_, (slug, verdict))| {
            let mut entry = entry(verdict);
            entry["slug"] = slug.as_str().into();
            entry
        });
        List::of(entries, "reason", standing, RELEVANT)
    }

    /// The user can retract any verdict, and a self-review only its like.
    fn holds(&self, verdict: &Verdict) -> bool {
        let retracted_by = |who| self.retracted.contains(&(verdict.id.as_str(), who));
        !retracted_by(Provenance::User) && !retracted_by(verdict.reviewer.provenance)
    }
}

fn is_users(verdict: &Verdict) -> bool {
    verdict.reviewer.provenance == Provenance::User
}

fn stands(verdict: &Verdict) -> bool {
    verdict.item.standing && is_users(verdict)
}

fn entry(verdict: &Verdict) -> Value {
    let mut entry = json!({
        "id": verdict.id,
        "target": verdict.item.target,
        "decision": verdict.item.decision,
        "reason": verdict.item.reason,
        "provenance": verdict.reviewer.provenance,
    });
    if stands(verdict) {
        entry["standing"] = true.into();
    }
    if let Some(id) = &verdict.item.retracts {
        entry["retracts"] = id.as_str().into();
    }
    entry
}
