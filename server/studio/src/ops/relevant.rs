//! Orders verdicts by how much they matter to a draft. The policy says which may be shown.

use std::cmp::Reverse;
use std::collections::HashSet;

use hermes_studio_policy::authority::Authority;
use hermes_studio_policy::authority::taste::{Retractions, is_standing};
use hermes_studio_policy::authority::verdicts::{Decision, Provenance, Verdict};
use hermes_studio_policy::{Keyword, Section, Slug};
use serde::Serialize;

use super::review::DatedVerdict;
use crate::search::rank;

/// How many verdicts are worth a look at their projects. A context shows fewer than this.
const CHECKED: usize = 20;

/// A verdict as a context shows it, without its `source_ref`.
#[derive(Serialize)]
pub struct ContextVerdict {
    pub id: String,
    pub target: Option<String>,
    pub decision: Option<Decision>,
    pub reason: String,
    pub provenance: Provenance,
    pub authority: Authority,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub standing: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retracts: Option<String>,
    /// Given for the project's own verdicts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outdated: Option<bool>,
    /// Given for the verdicts of other projects.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slug: Option<Slug>,
}

/// The project's standing verdicts, the confirmed ones first, then its others. Each group has the
/// newest first.
pub(super) fn own(log: &[DatedVerdict], retractions: &Retractions) -> Vec<ContextVerdict> {
    let holding = log.iter().rev().filter(|dated| retractions.holds(&dated.verdict));
    let mut verdicts: Vec<_> = holding
        .map(|dated| ContextVerdict { outdated: Some(dated.outdated), ..show(&dated.verdict) })
        .collect();
    verdicts.sort_by_key(|verdict| Reverse(verdict.standing.then_some(verdict.authority)));
    verdicts
}

/// The verdicts that travel from other projects: the standing ones, then those nearest to `subject`,
/// and in both groups the confirmed ones first.
/// Unless it is standing, a verdict is left out if it shares no word with `subject`, or if it is a
/// `revise` whose target has changed since. Between equal matches, a verdict on one of `drafts` comes first, then the newer.
pub(super) fn others(
    logs: &[(Slug, Vec<Verdict>)],
    retractions: &Retractions,
    subject: &str,
    drafts: &[Section],
    is_outdated: impl Fn(&Slug, &Verdict) -> bool,
) -> Vec<ContextVerdict> {
    let mut verdicts: Vec<(&Slug, &Verdict)> = logs
        .iter()
        .flat_map(|(slug, log)| log.iter().rev().map(move |verdict| (slug, verdict)))
        .filter(|(_, verdict)| retractions.travels(verdict))
        .collect();
    // Projects share no sequence, so between them only the clock can break a tie.
    verdicts.sort_by_cached_key(|&(_, verdict)| {
        let on_a_draft =
            drafts.iter().any(|draft| verdict.item.target.as_deref() == Some(draft.name()));
        Reverse((is_standing(verdict), verdict.authority(), on_a_draft, &verdict.recorded))
    });
    // Each authority is ranked by itself, so that lower words cannot reorder or hide higher ones.
    let (mut said, mut ranked) = (HashSet::new(), Vec::new());
    for authority in Authority::ALL.iter().rev() {
        let mut group = verdicts.clone();
        group.retain(|&(_, verdict)| {
            let words = |standing| (standing, verdict.item.decision, verdict.item.reason.as_str());
            verdict.authority() == *authority
                && !said.contains(&words(true))
                && said.insert(words(is_standing(verdict)))
        });
        let reasons: Vec<_> =
            group.iter().map(|(_, verdict)| verdict.item.reason.as_str()).collect();
        ranked.extend(rank(subject, &reasons).into_iter().zip(group));
    }
    ranked.retain(|(score, (_, verdict))| *score > 0.0 || is_standing(verdict));
    let class = |(_, verdict): (&Slug, &Verdict)| (is_standing(verdict), verdict.authority());
    ranked.sort_by(|a, b| class(b.1).cmp(&class(a.1)).then(b.0.total_cmp(&a.0)));
    let (mut shown, mut kept) = (Vec::new(), 0);
    for (_, (slug, verdict)) in ranked {
        let is_remark = !is_standing(verdict);
        let may_be_done =
            is_remark && verdict.item.decision == Some(Decision::Revise) && kept < CHECKED;
        if !(may_be_done && is_outdated(slug, verdict)) {
            kept += usize::from(is_remark);
            shown.push(ContextVerdict { slug: Some(slug.clone()), ..show(verdict) });
        }
    }
    shown
}

fn show(verdict: &Verdict) -> ContextVerdict {
    ContextVerdict {
        id: verdict.id.clone(),
        target: verdict.item.target.clone(),
        decision: verdict.item.decision,
        reason: verdict.item.reason.clone(),
        provenance: verdict.reviewer.provenance,
        authority: verdict.authority(),
        standing: is_standing(verdict),
        retracts: verdict.item.retracts.clone(),
        outdated: None,
        slug: None,
    }
}
