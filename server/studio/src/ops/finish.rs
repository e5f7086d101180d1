//! The action `finish` of `project_delivery`: the QA, `ready` and the package in one commit.
//!
//! It has no gate of its own. Each of the usual gates sees what the one before it permitted, and
//! if any refuses or asks, nothing is recorded.

use hermes_studio_policy::authority::objections::State;
use hermes_studio_policy::gates::NewQa;

use super::delivery::{Packaged, pack, package, paths_of};
use super::inspect;
use super::prelude::*;

/// The arguments of `finish`.
#[derive(Serialize)]
pub struct Finish {
    pub slug: Slug,
    pub checks: qa::Checks,
    pub limitations: Vec<String>,
    pub as_is: Vec<String>,
    pub expected_revision: Revision,
}

pub fn finish(
    studio: &Studio,
    args: &Finish,
    consent: Consent,
) -> Result<Attempt<Committed<Packaged>>> {
    let Finish { slug, checks, limitations, as_is, expected_revision } = args;
    forms::check_qa(checks, limitations)?;
    let call = Call::new("project_delivery finish").keyed("Finish", args);
    let mut tx = studio.begin(slug, call, CachedHashes::None)?;
    if tx.is_repeat() {
        // Packing again finds the ZIP, or makes it anew if it has gone.
        let revision = tx.revision()?.clone();
        drop(tx);
        return Ok(package(studio, slug, &revision, as_is, consent)?.map(|it| match it.changed {
            true => it,
            false => Committed::replayed(it.result, it.revision),
        }));
    }
    let reviewer = &Reviewer::new(Provenance::AgentSelfReview, None)?;
    let new = NewQa { checks, limitations, reviewer };
    match gates::qa(&*tx, &new, Consent::NotWanted, expected_revision)? {
        Ruling::Permit(permit) => tx.accept(permit)?,
        Ruling::Ask(question) => return Ok(Attempt::Ask(question)),
    }
    if lacks_only_approval(&tx, as_is)? {
        match gates::approve(&*tx, consent, tx.revision()?)? {
            Ruling::Permit(permit) => tx.accept(permit)?,
            Ruling::Ask(question) => return Ok(Attempt::Ask(question)),
        }
    }
    let ready = gates::set_stage(&*tx, Stage::Ready, tx.revision()?).map_err(unrecorded)?;
    tx.accept(ready)?;
    let revision = tx.revision()?.clone();
    pack(studio, tx, &revision, as_is, consent).map_err(unrecorded)
}

/// Whether the owner's approval would let the package out. A call puts one question, so it would
/// not if `as_is` needs another.
fn lacks_only_approval(project: &Project<'_>, as_is: &[String]) -> Result<bool> {
    let mut blockers = gates::package_blockers(project)?;
    blockers.retain(|it| !matches!(it, Blocker::StageNotReady { .. }));
    let is_lifted = |blocker: &Blocker| match blocker {
        Blocker::OwnerObjection(objection) => objection.state == State::Changed,
        other => *other == Blocker::ApprovalMissing,
    };
    if blockers.is_empty() || !blockers.iter().all(is_lifted) {
        return Ok(false);
    }
    let (as_is, found) = (paths_of(project, as_is)?, inspect::leaving(project)?.found);
    let cleared = gates::clear(project, &found, &as_is, Consent::Wanted).map_err(unrecorded)?;
    Ok(matches!(cleared, Ruling::Permit(_)))
}

fn unrecorded(mut refusal: Refusal) -> Refusal {
    if refusal.code == Code::NotReady {
        refusal.hint += " Nothing was recorded, not even the QA.";
    }
    refusal
}
