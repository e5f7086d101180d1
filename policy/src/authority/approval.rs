//! The owner's approval of a delivery. Like a QA, it holds only for the bytes that it was given for.

use crate::prelude::*;

keywords! {
    /// Where a project's approval stands.
    Status { None = "none", Current = "current", Stale = "stale" }
}

/// Whether there is an approval, and it is of the present files and title.
pub fn status(project: &impl Facts) -> Result<Status> {
    Ok(match project.record::<Approval>()? {
        None => Status::None,
        Some(approval) if project.is_retitled(approval.title.as_deref())? => Status::Stale,
        Some(approval) if approval.judged == project.inventory()?.judged() => Status::Current,
        Some(_) => Status::Stale,
    })
}

/// What keeps a project from being packaged in a studio that needs the owner's approval.
pub fn blocker(project: &impl Facts) -> Result<Option<Blocker>> {
    let is_missing = project.settings().owner_approval && status(project)? != Status::Current;
    Ok(is_missing.then_some(Blocker::ApprovalMissing))
}
