//! The stage `ready`, the package, and moves in and out of the deliverables.

use super::permit::{Change, Permit, check_revision};
use std::path::Path;

use crate::authority::objections::{self, StudioVerdicts};
use crate::authority::{approval, rules};
use crate::egress::delivery::{CANNOT_PACKAGE, structure, unfinished};
use crate::egress::package::{Package, record_path};
use crate::gates::facts::Facts;
use crate::model::blocker::Blocker;
use crate::model::inventory::{DELIVERABLES, WITHHELD, display_name, hash_of_files};
use crate::model::records::{Manifest, TaskList};
use crate::model::stage::Stage;
use crate::{Code, Refusal, Result, Revision, hash};

const NOT_READY: &str = "The project is not ready";

/// Permits a move to any stage, but to `ready` only with a current QA, no open task, and no
/// objection of the owner's.
pub fn set_stage(project: &impl Facts, stage: Stage, expected: &Revision) -> Result<Permit> {
    check_revision(expected, project.revision()?)?;
    if stage == Stage::Ready {
        Refusal::if_blocked(NOT_READY, ready_blockers(project)?)?;
    }
    let before = project.manifest()?;
    let manifest = Manifest { stage, ..before.clone() };
    Permit::record(project, (stage != before.stage).then_some(&manifest))
}

/// Permits a package, and says what it holds. The stage `ready` shows only that its conditions
/// held once, so they are checked again.
pub fn package(project: &impl Facts, expected: &Revision) -> Result<(Permit, Package)> {
    let blockers = package_blockers(project)?;
    check_revision(expected, project.revision()?)?;
    Refusal::if_blocked(CANNOT_PACKAGE, blockers)?;
    let package = Package::of(project)?;
    let files = package.digest();
    Ok((Permit::of(project, [Change::Export { files }])?, package))
}

/// All that would refuse a package now.
pub fn package_blockers(project: &impl Facts) -> Result<Vec<Blocker>> {
    let (structure, unfinished) = (structure(project)?.blockers, ready_blockers(project)?);
    let stage = stage_blocker(project.manifest()?.stage);
    let blockers = unfinished.into_iter().chain(stage).chain(structure);
    Ok(blockers.chain(approval::blocker(project)?).collect())
}

/// Extends a package's permit to its record, which says what it held and never leaves.
pub fn record_package(permit: &mut Permit, number: u32, record: &[u8]) {
    permit.changes.push(Change::Copy { path: record_path(number), sha256: hash::of(record) });
}

/// Permits a move between `deliverables/` and `withheld/` that overwrites nothing.
pub fn relocate(
    project: &impl Facts,
    from: &Path,
    to: &Path,
    expected: &Revision,
) -> Result<Permit> {
    // A name that differs only in Unicode form is the same name to callers.
    let (name, inventory) = (display_name(to), project.inventory()?);
    let is_taken = project.exists(to)? || inventory.get(&name).is_some();
    check_revision(expected, &inventory.revision)?;
    check_not_overwritten(&name, is_taken)?;
    let files = if from.starts_with(DELIVERABLES) && to.starts_with(WITHHELD) {
        inventory.under(from)
    } else if from.starts_with(WITHHELD) && to.starts_with(DELIVERABLES) {
        project.withheld_files(from, to)?
    } else {
        return Err(Refusal::bug("A file moves only between deliverables/ and withheld/."));
    };
    Permit::of(
        project,
        [Change::Move { from: from.into(), to: to.into(), files: hash_of_files(&files) }],
    )
}

fn stage_blocker(stage: Stage) -> Option<Blocker> {
    (stage != Stage::Ready).then_some(Blocker::StageNotReady { stage })
}

fn check_not_overwritten(name: &str, is_taken: bool) -> Result<()> {
    if !is_taken {
        return Ok(());
    }
    let hint =
        "Nothing is ever overwritten. Withdraw that one first, or reinstate a folder file by file.";
    Err(Refusal::new(Code::AlreadyExists, format!("{name} already exists."), hint))
}

fn ready_blockers(project: &impl Facts) -> Result<Vec<Blocker>> {
    let studio = StudioVerdicts::beside(project)?;
    let objections = objections::standing(project, &studio)?;
    let unfinished = unfinished(project.qa_status()?, &project.list::<TaskList>()?.tasks);
    Ok(objections
        .into_iter()
        .map(Blocker::OwnerObjection)
        .chain(rules::blockers(project, &studio)?)
        .chain(studio.unreadable)
        .chain(unfinished)
        .collect())
}
