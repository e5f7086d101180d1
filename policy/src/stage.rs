//! Stages, and the gate in front of `ready`.

use crate::tasks::Task;
use crate::{Claim, Finding, Permit, Refusal, Section, qa};

words! {
    /// Where a project stands. Stages come in any order, and only `ready` has a gate.
    Stage {
        Brief = "brief", Research = "research", Concept = "concept", Production = "production",
        Review = "review", Ready = "ready", Archived = "archived",
    }
}

/// Why a project is not ready: a QA that is not current, and any open task.
pub fn ready_blockers(qa: qa::Status, tasks: &[Task]) -> Vec<Finding> {
    let mut blockers = match qa {
        qa::Status::Current => vec![],
        qa::Status::None => {
            vec![Finding::new("qa_missing", "There is no QA. Record one with review_project.")]
        }
        qa::Status::Failed => vec![Finding::new(
            "qa_failed",
            "The QA failed. Mend what it found, then record a new one.",
        )],
        qa::Status::Stale => vec![Finding::new(
            "qa_stale",
            "The work changed, or was objected to, after the QA. Review it and record a new QA.",
        )],
    };
    let open: Vec<&str> =
        tasks.iter().filter(|task| task.is_open()).map(|task| &*task.id).collect();
    if !open.is_empty() {
        let (count, first) = (open.len(), open[..open.len().min(20)].join(", "));
        let message = format!("Open tasks: {count} ({first}). Set each to done or cancelled.");
        blockers.push(Finding::new("tasks_open", message));
    }
    blockers
}

/// Approves a move to `stage`. `blockers` is asked only for `ready`.
pub fn set(
    stage: Stage,
    claim: Claim<'_>,
    blockers: impl FnOnce() -> Result<Vec<Finding>, Refusal>,
) -> Result<Permit, Refusal> {
    claim.verify()?;
    if stage == Stage::Ready {
        Refusal::unless_clear("The project is not ready", blockers()?)?;
    }
    Ok(Permit::write(Section::Project))
}
