//! Orders verdicts by how much they matter to a draft. The policy says which may be shown.

use std::cmp::Reverse;
use std::sync::{Arc, OnceLock};

use hermes_studio_policy::authority::taste::{Retractions, is_standing};

use super::clients::client_of;
use super::prelude::*;
use super::review::DatedVerdict;
use crate::search::{Document, Index};

/// How many verdicts are worth a look at their projects. A context shows fewer than this.
const CHECKED: usize = 20;
/// This many reasons of each authority are put in order. Other matches follow, the newest first.
const RANKED: usize = 40;
/// With no more projects than this, their logs are read for every context.
const FEW_PROJECTS: usize = 50;

/// The verdicts of every project, as they were a moment ago. They are only for showing.
pub(crate) struct AllVerdicts {
    projects: usize,
    pub(super) unreadable: Vec<(Slug, Refusal)>,
    pub(super) retractions: Retractions,
    /// Those that travel, the newest first.
    travelling: Vec<Travelling>,
    /// For each of [`Authority::ALL`], its distinct reasons. Each authority is ranked by itself, so
    /// that lower words cannot reorder or hide higher ones.
    reasons: Vec<Index>,
    objections: OnceLock<Result<StudioVerdicts>>,
}

struct Travelling {
    slug: Slug,
    verdict: Verdict,
    /// The number of the index that has its reason, and that of the document there.
    reason: (usize, u32),
    /// The same for verdicts that have the same decision and reason.
    saying: usize,
    is_outdated: OnceLock<bool>,
}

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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round: Option<u32>,
    /// Given for the project's own verdicts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outdated: Option<bool>,
    /// Given for the verdicts of other projects.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slug: Option<Slug>,
}

/// The project's standing verdicts, the confirmed ones first, then its others. Each group has the
/// newest first. Those that were given while it was another client's are left out.
pub(super) fn own(
    log: &[DatedVerdict],
    client: Option<&Client>,
    retractions: &Retractions,
) -> Vec<ContextVerdict> {
    let own = Retractions::among(log.iter().map(|dated| &dated.verdict));
    let holding =
        log.iter().rev().filter(|it| own.holds(&it.verdict) && retractions.holds(&it.verdict));
    let mut verdicts: Vec<_> = holding
        .filter(|dated| dated.verdict.is_for(client))
        .map(|dated| ContextVerdict { outdated: Some(dated.outdated), ..show(&dated.verdict) })
        .collect();
    verdicts.sort_by_key(|verdict| Reverse(verdict.standing.then_some(verdict.authority)));
    verdicts
}

impl AllVerdicts {
    pub(super) fn recent(studio: &Studio) -> Result<Arc<Self>> {
        let all = studio.recent.verdicts.get(&studio.store, || Self::read(studio).map(Arc::new))?;
        if all.projects <= FEW_PROJECTS {
            studio.recent.verdicts.forget();
        }
        Ok(all)
    }

    fn read(studio: &Studio) -> Result<Self> {
        let logs = studio.store.shared.logs(None)?;
        let (projects, mut unreadable, mut verdicts) = (logs.len(), Vec::new(), Vec::new());
        for (slug, log) in logs {
            match log {
                Ok(mut log) => {
                    // The owner may have named the client by hand, which marks no verdict.
                    let client = log.first().and_then(|_| client_of(studio, &slug));
                    log.iter_mut().for_each(|it| it.client = it.client.take().or(client.clone()));
                    verdicts.extend(log.into_iter().rev().map(|it| (slug.clone(), it)));
                }
                Err(cause) => unreadable.push((slug, cause)),
            }
        }
        let retractions = Retractions::among(verdicts.iter().map(|(_, verdict)| verdict));
        verdicts.retain(|(_, verdict)| retractions.travels(verdict));
        // Projects share no sequence, so between them only the clock can break a tie.
        verdicts.sort_by(|a, b| b.1.recorded.cmp(&a.1.recorded));
        let mut reasons = Vec::from_iter(Authority::ALL.iter().map(|_| Index::default()));
        let (mut documents, mut sayings, mut numbers) =
            (BTreeMap::new(), BTreeMap::new(), Vec::new());
        for (place, (_, verdict)) in verdicts.iter().enumerate() {
            let at = Authority::ALL.iter().position(|it| *it == verdict.authority()).unwrap_or(0);
            let body = verdict.item.reason.as_str();
            let add = || reasons[at].add(&Document { body, ..Document::default() });
            let document = *documents.entry((at, body)).or_insert_with(add);
            let saying = (verdict.item.decision.map(Keyword::name), body);
            numbers.push(((at, document), *sayings.entry(saying).or_insert(place)));
        }
        let travelling =
            verdicts.into_iter().zip(numbers).map(|((slug, verdict), (reason, saying))| {
                Travelling { slug, verdict, reason, saying, is_outdated: OnceLock::new() }
            });
        let (travelling, objections) = (travelling.collect(), OnceLock::new());
        Ok(Self { projects, unreadable, retractions, travelling, reasons, objections })
    }

    /// What the whole studio objects to. A gate reads its own.
    pub(super) fn objections(&self, studio: &Studio) -> Result<&StudioVerdicts> {
        self.objections.get_or_init(|| studio.verdicts()).as_ref().map_err(Clone::clone)
    }

    /// The verdicts that travel to this client from the projects but `own`: the standing ones, then those nearest
    /// to `subject`, and in both groups the confirmed ones first.
    /// Unless it is standing, a verdict is left out if it shares no word with `subject`, or if it
    /// is a `revise` whose target has changed since. Between equal matches, a verdict on one of
    /// `drafts` comes first, then the newer. Of the others it makes only the first [`CHECKED`], and
    /// counts the rest.
    pub(super) fn others(
        &self,
        own: Option<&Slug>,
        client: Option<&Client>,
        subject: &str,
        drafts: &[Section],
        is_outdated: impl Fn(&Slug, &Verdict) -> bool,
    ) -> (Vec<ContextVerdict>, usize) {
        let scores = Vec::from_iter(self.reasons.iter().map(|index| scores(index, subject)));
        let mut ranked = Vec::new();
        for it in &self.travelling {
            let (score, verdict) = (scores[it.reason.0][it.reason.1 as usize], &it.verdict);
            if (score > 0.0 || is_standing(verdict))
                && Some(&it.slug) != own
                && verdict.reach().includes(client)
            {
                let target = verdict.item.target.as_deref();
                let on_a_draft = drafts.iter().any(|draft| target == Some(draft.name()));
                // No score is negative, so their bits are in their order.
                let order =
                    (is_standing(verdict), verdict.authority(), score.to_bits(), on_a_draft);
                ranked.push((order, it));
            }
        }
        ranked.sort_by_key(|(order, _)| Reverse(*order));
        let (mut said, mut shown, mut kept) = (vec![None; self.travelling.len()], Vec::new(), 0);
        for ((standing, authority, ..), it) in ranked {
            // Words are said once, unless a rule repeats a remark of a higher authority.
            if said[it.saying].is_some_and(|by| by >= authority) {
                continue;
            }
            said[it.saying] = Some(authority);
            let Travelling { slug, verdict, .. } = it;
            if !standing && kept >= CHECKED {
                kept += 1;
                continue;
            }
            let may_be_done = !standing && verdict.item.decision == Some(Decision::Revise);
            if !(may_be_done && *it.is_outdated.get_or_init(|| is_outdated(slug, verdict))) {
                kept += usize::from(!standing);
                shown.push(ContextVerdict { slug: Some(slug.clone()), ..show(verdict) });
            }
        }
        (shown, kept.saturating_sub(CHECKED))
    }
}

/// Each document's score, which is 0 only if it does not match.
fn scores(index: &Index, subject: &str) -> Vec<f32> {
    if index.is_empty() {
        return Vec::new();
    }
    let (best, matched) = index.search_all(&[subject], RANKED);
    let mut scores =
        Vec::from_iter(matched.into_iter().map(|it| if it { f32::MIN_POSITIVE } else { 0.0 }));
    best.into_iter().for_each(|hit| scores[hit.document as usize] = hit.score);
    scores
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
        round: verdict.round,
        outdated: None,
        slug: None,
    }
}
