//! The check of a delivery: the policy's blockers, and the warnings that close no gate.

use hermes_studio_policy::authority::Highest;
use hermes_studio_policy::authority::rules;
use hermes_studio_policy::authority::verdicts::Item;
use hermes_studio_policy::egress::delivery;
use hermes_studio_policy::egress::notice::VideoNotice;

use crate::findings::{Finding, Warning};
use crate::prelude::*;
use crate::{completeness, spending, stray};

/// What the check found. It passes when there is no blocker.
pub struct Structure {
    pub blockers: Vec<Blocker>,
    pub warnings: Vec<Warning>,
    pub video_generated: bool,
    pub video_notice: Option<VideoNotice>,
}

/// The policy's structural check, with warnings of video notices that cannot all be true.
pub fn structure(project: &impl Facts) -> Result<Structure> {
    let (found, warnings) = completeness::check(project)?;
    let delivery::Structure { mut blockers, video_generated, video_notice } = found;
    blockers.extend(delivery::file_blockers(project)?);
    Ok(Structure { blockers, warnings, video_generated, video_notice })
}

/// The structural check and the broken rules, with warnings of spending over the cap, conflict copies and
/// unanswered objections.
pub fn full_check(project: &impl Facts, studio: &StudioVerdicts) -> Result<Structure> {
    let (mut found, totals) = (structure(project)?, spending::totals(project)?);
    found.blockers.extend(rules::blockers(project, studio)?);
    found.warnings.extend(totals.over_cap.then_some(Warning::OverCap(totals)));
    let (log, inventory) = (project.shared_list::<FeedbackLog>()?, project.inventory()?);
    found.warnings.extend(conflict_copies(&inventory.skipped));
    let mut objections = unanswered(&log.verdicts, |target| inventory.hash_of(target));
    objections.retain(|verdict| studio.retractions.holds(verdict));
    found.warnings.extend(objections.into_iter().filter_map(|verdict| {
        let Item { target, decision, reason, .. } = verdict.item.clone();
        let id = verdict.id.clone();
        Some(Warning::FeedbackUnresolved { id, target: target?, decision: decision?, reason })
    }));
    Ok(found)
}

/// What the check will say of the banned words in a document, told as soon as it is saved.
pub(crate) fn broken_rules(project: &impl Facts, saved: Section) -> Vec<Finding> {
    if !rules::CHECKED.contains(&saved) || project.breaches(saved).is_ok_and(|it| it.is_empty()) {
        return Vec::new();
    }
    // The save is done, so a failure here is only one more warning.
    let found = StudioVerdicts::beside(project).and_then(|all| rules::blockers(project, &all));
    let mut found = found.unwrap_or_else(|cause| vec![Blocker::Unreadable(cause)]);
    found.retain(|it| !matches!(it, Blocker::RuleBroken { document, .. } if *document != saved));
    found.iter().map(Finding::from).collect()
}

/// A warning for each conflict copy among what is skipped.
pub fn conflict_copies(skipped: &[String]) -> impl Iterator<Item = Warning> {
    // An editor's lock or backup of a conflict copy holds no work of its own.
    let is_copy = |name: &str| stray::is_conflict_copy(name) && !stray::is_stray(name);
    let copies = skipped.iter().filter(move |path| path.rsplit('/').next().is_some_and(is_copy));
    copies.map(|path| Warning::ConflictCopy { path: path.clone() })
}

/// The objections that still stand: the target is unchanged, and no later verdict of equal or
/// higher authority keeps the target or retracts the objection. `hash_of` gives a target's
/// present hash.
pub fn unanswered(log: &[Verdict], hash_of: impl Fn(&str) -> Option<Digest>) -> Vec<&Verdict> {
    let (mut kept, mut retracted) = (Highest::default(), Highest::default());
    let mut objections = Vec::new();
    for verdict in log.iter().rev() {
        let rank = verdict.rank();
        verdict.item.retracts.iter().for_each(|id| retracted.add(id, rank));
        let Some(target) = &verdict.item.target else {
            continue;
        };
        // A document may be named by its kind or by its path.
        let file = Section::at(target).map_or(target.as_str(), |section| section.name());
        if retracted.undoes(&&verdict.id, rank) {
            continue;
        } else if verdict.item.decision == Some(Decision::Keep) {
            kept.add(file, rank);
        } else if verdict.objects() && !kept.undoes(&file, rank) {
            objections.extend((hash_of(target) == verdict.target_sha256).then_some(verdict));
        }
    }
    objections
}
