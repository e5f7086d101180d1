//! `set_project_stage`.

use hermes_studio_policy::stage::{self, Stage};
use hermes_studio_policy::{Finding, Refusal, Revision};
use serde_json::{Value, json};

use crate::store::records::{Manifest, TaskList};
use crate::store::{Project, Transaction};

pub(super) fn set(
    mut tx: Transaction<'_>,
    stage: Stage,
    expected: &Revision,
) -> Result<Value, Refusal> {
    let permit = stage::set(stage, tx.claim(expected), || ready_blockers(&tx))?;
    if tx.manifest()?.stage != stage {
        let manifest = Manifest { stage, ..tx.manifest()?.clone() };
        tx.put(&manifest)?;
    }
    let result = json!({"stage": stage, "qa": tx.qa_status()?});
    tx.commit(permit, result)
}

pub(super) fn ready_blockers(project: &Project<'_>) -> Result<Vec<Finding>, Refusal> {
    Ok(stage::ready_blockers(project.qa_status()?, &project.list::<TaskList>()?.tasks))
}
