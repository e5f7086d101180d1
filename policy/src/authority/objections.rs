//! The owner's objections. Each is bound to bytes, and stands until a word of equal or higher
//! authority ends it. A verdict follows its bytes under any name and into any project. A failed QA
//! holds in its own project, for as long as all that it would have let out is still there.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::authority::taste::Retractions;
use crate::authority::verdicts::{Decision, Verdict};
use crate::authority::{Authority, Highest};
use crate::egress::qa;
use crate::gates::facts::{Facts, OtherLog};
use crate::model::inventory::leaves;
use crate::model::records::{FailedQa, FeedbackLog, QaRecord};
use crate::{Digest, Result, Slug};

/// How much of a failed QA's evidence is kept as the reason of its objection.
const REASON_CHARS: usize = 500;

/// A word of the owner's that keeps a project from `ready` and from being packaged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Objection {
    pub subject: Subject,
    pub authority: Authority,
    pub reason: String,
}

/// What an objection is to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The verdict `id` objects to the bytes that the file at `path` has.
    File { id: String, decision: Decision, path: String },
    /// The owner failed a QA of the files that would leave.
    Qa,
}

/// What the logs of a studio say that bears on other projects than their own.
#[derive(Default)]
pub struct StudioVerdicts {
    pub retractions: Retractions,
    /// The owner's objections that stand in their own project, by the hash of their target.
    objections: BTreeMap<Digest, Vec<(Slug, Verdict)>>,
}

impl StudioVerdicts {
    /// Gathers the retractions and the owner's objections from every project's log.
    pub fn among(logs: &[(Slug, Vec<Verdict>)]) -> Self {
        let retractions = Retractions::among(logs.iter().flat_map(|(_, log)| log));
        let mut objections = BTreeMap::<_, Vec<_>>::new();
        for (slug, log) in logs {
            for (bytes, verdict) in unlifted(log, &|verdict| retractions.holds(verdict)) {
                objections.entry(bytes).or_default().push((slug.clone(), verdict.clone()));
            }
        }
        Self { retractions, objections }
    }

    /// A damaged log is left out, so that one project cannot stop the others. `studio_status`
    /// reports it.
    pub fn of(logs: Vec<OtherLog>) -> Self {
        Self::among(&Vec::from_iter(
            logs.into_iter().filter_map(|(slug, log)| Some((slug, log.ok()?))),
        ))
    }

    /// The verdicts of this project's studio.
    pub fn beside(project: &impl Facts) -> Result<Self> {
        let mut logs = project.other_logs()?;
        logs.push((project.slug().clone(), Ok(project.list::<FeedbackLog>()?.verdicts)));
        Ok(Self::of(logs))
    }

    /// The verdict that stands on each of `wanted` in the project `slug`, whose log is `log`: an
    /// objection of the owner's, or else the latest of the highest authority.
    pub fn on<'a>(
        &'a self,
        slug: &Slug,
        log: &'a [Verdict],
        wanted: &BTreeSet<Digest>,
    ) -> BTreeMap<Digest, &'a Verdict> {
        let own = Retractions::among(log);
        let holds = |verdict: &&Verdict| own.holds(verdict) && self.retractions.holds(verdict);
        let mut decided: Vec<_> =
            log.iter().filter(holds).filter(|it| it.item.decision.is_some()).collect();
        decided.sort_by_key(|verdict| verdict.authority());
        let decided =
            decided.into_iter().filter_map(|verdict| Some((verdict.target_sha256?, verdict)));
        // Of the entries for one hash, the last stays.
        let mut found = BTreeMap::new();
        found.extend(decided.chain(self.against(slug, log, wanted).into_iter().rev()));
        found
    }

    /// The owner's verdicts that object to any of `wanted` in the project `slug`, whose log is
    /// `log`, each with the hash of its target. The highest authority comes first.
    pub fn against<'a>(
        &'a self,
        slug: &Slug,
        log: &'a [Verdict],
        wanted: &BTreeSet<Digest>,
    ) -> Vec<(Digest, &'a Verdict)> {
        let own = Retractions::among(log);
        let holds = |verdict: &Verdict| own.holds(verdict) && self.retractions.holds(verdict);
        let mut found = unlifted(log, &holds);
        found.retain(|(bytes, _)| wanted.contains(bytes));
        // Projects share no order, so a `keep` names the objections of others that it came after.
        let mut lifted = Highest::default();
        for keep in log.iter().filter(|verdict| holds(verdict)) {
            keep.lifts.iter().for_each(|id| lifted.add((id, keep.target_sha256), keep.authority()));
        }
        for bytes in wanted {
            let elsewhere = self.objections.get(bytes).into_iter().flatten();
            let standing = elsewhere.filter(|(home, verdict)| {
                home != slug
                    && holds(verdict)
                    && !lifted.undoes(&(&verdict.id, Some(*bytes)), verdict.authority())
            });
            found.extend(standing.map(|(_, verdict)| (*bytes, verdict)));
        }
        found.sort_by_key(|(_, verdict)| Reverse(verdict.authority()));
        found
    }
}

/// The objections to what the project's package would hold, the highest authority first.
pub fn standing(project: &impl Facts, studio: &StudioVerdicts) -> Result<Vec<Objection>> {
    let (inventory, log) = (project.inventory()?, project.list::<FeedbackLog>()?.verdicts);
    let paths: BTreeMap<_, _> = inventory.leaving().map(|file| (file.digest, &file.path)).collect();
    let verdicts = studio.against(project.slug(), &log, &paths.keys().copied().collect());
    let to_files = verdicts.into_iter().filter_map(|(bytes, verdict)| {
        let (id, path) = (verdict.id.clone(), paths[&bytes].clone());
        let subject = Subject::File { id, decision: verdict.item.decision?, path };
        Some(Objection {
            subject,
            authority: verdict.authority(),
            reason: verdict.item.reason.clone(),
        })
    });
    let leaving = leaving_hashes(&inventory.judged());
    let failed = project.record::<QaRecord>()?.map(failed_qas).unwrap_or_default();
    let to_all = failed.into_iter().filter(|failed| failed.files.is_subset(&leaving)).map(
        |FailedQa { authority, reason, .. }| Objection { subject: Subject::Qa, authority, reason },
    );
    let mut objections: Vec<_> = to_all.chain(to_files).collect();
    objections.sort_by_key(|objection| Reverse(objection.authority));
    Ok(objections)
}

/// The owner's failed QAs that still stand: those that a QA record carries, and the record itself
/// if it is one.
pub(crate) fn failed_qas(record: QaRecord) -> Vec<FailedQa> {
    let authority = record.authority();
    let is_objection = authority.is_owners() && !qa::passed(&record.checks);
    let failures = record.checks.iter().filter(|(_, answer)| answer.status == qa::Outcome::Fail);
    let failures = failures.map(|(check, answer)| format!("{check}: {}", answer.evidence));
    let reason = format!("{:.REASON_CHARS$}", Vec::from_iter(failures).join("; "));
    let own = FailedQa { authority, files: leaving_hashes(&record.judged), reason };
    record.earlier_failures.into_iter().chain(is_objection.then_some(own)).collect()
}

/// The hashes of the files that would leave. Names and working documents do not count, so changing
/// those does not get the same delivery past the owner.
pub(crate) fn leaving_hashes(judged: &qa::Fingerprint) -> BTreeSet<Digest> {
    judged.iter().filter(|(path, _)| leaves(path)).map(|(_, bytes)| *bytes).collect()
}

/// The owner's objections in one log that hold, and whose bytes no later verdict of enough
/// authority keeps. The newest comes first.
fn unlifted<'a>(
    log: &'a [Verdict],
    holds: &dyn Fn(&Verdict) -> bool,
) -> Vec<(Digest, &'a Verdict)> {
    let (mut kept, mut found) = (Highest::default(), Vec::new());
    for verdict in log.iter().rev().filter(|verdict| holds(verdict)) {
        let (Some(bytes), authority) = (verdict.target_sha256, verdict.authority()) else {
            continue;
        };
        if verdict.item.decision == Some(Decision::Keep) {
            kept.add(bytes, authority);
        } else if verdict.objects() && authority.is_owners() && !kept.undoes(&bytes, authority) {
            found.push((bytes, verdict));
        }
    }
    found
}
