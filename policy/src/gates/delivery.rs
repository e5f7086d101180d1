//! The stage `ready`, the package, and moves in and out of the deliverables.

use crate::authority::objections::StudioVerdicts;
use crate::authority::{approval, objections, rules};
use crate::egress::delivery::{CANNOT_PACKAGE, structure, unfinished};
use crate::egress::package::{Package, record_path};
use crate::prelude::*;

/// Permits a move to any stage, but to `ready` only with a current QA, no open task, and no
/// objection of the owner's.
pub fn set_stage(project: &impl Facts, stage: Stage, expected: &Revision) -> Result<Permit> {
    check_revision(expected, project.revision()?)?;
    if stage == Stage::Ready {
        Refusal::if_blocked("The project is not ready", ready_blockers(project)?)?;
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
    let stage = project.manifest()?.stage;
    let stage = (stage != Stage::Ready).then_some(Blocker::StageNotReady { stage });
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
    if is_taken {
        let hint = "Nothing is ever overwritten. Withdraw that one first, or reinstate a folder file by file.";
        return Err(Refusal::new(Code::AlreadyExists, format!("{name} already exists."), hint));
    }
    let files = if from.starts_with(DELIVERABLES) && to.starts_with(WITHHELD) {
        inventory.under(from)
    } else if from.starts_with(WITHHELD) && to.starts_with(DELIVERABLES) {
        project.withheld_files(from, to)?
    } else {
        return Err(Refusal::bug("A file moves only between deliverables/ and withheld/."));
    };
    let (from, to, files) = (from.into(), to.into(), hash_of_files(&files));
    Permit::of(project, [Change::Move { from, to, files }])
}

fn ready_blockers(project: &impl Facts) -> Result<Vec<Blocker>> {
    let studio = StudioVerdicts::beside(project)?;
    let objections = objections::standing(project, &studio)?.into_iter();
    let broken = objections.map(Blocker::OwnerObjection).chain(rules::blockers(project, &studio)?);
    Ok(broken.chain(studio.unreadable).chain(unfinished(project)?).collect())
}
