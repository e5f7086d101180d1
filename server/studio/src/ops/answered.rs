//! The objections that a package answers, for its cover message.

use std::collections::BTreeSet;

use hermes_studio_policy::authority::objections::StudioVerdicts;
use hermes_studio_policy::authority::verdicts::{Decision, Provenance, Verdict};
use hermes_studio_policy::keywords;
use hermes_studio_policy::model::inventory::leaves;
use hermes_studio_policy::model::records::FeedbackLog;

use super::prelude::*;
use super::takes::{KnownTake, known_takes};
use crate::numbering::Packages;

keywords! {
    /// What became of an objection's target. One that is unchanged was kept after all.
    Remedy { Changed = "changed", Withdrawn = "withdrawn", Unchanged = "unchanged" }
}

#[derive(Serialize)]
pub struct Answered {
    pub id: String,
    pub target: Option<String>,
    pub decision: Option<Decision>,
    pub reason: String,
    pub provenance: Provenance,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round: Option<u32>,
    pub outcome: Remedy,
}

/// The objections to the project's files that hold, oldest first. Once the gate permits a package,
/// none of them is in its way.
pub(super) fn objections(project: &Project<'_>) -> Result<Vec<Verdict>> {
    let (mut log, client) = (project.list::<FeedbackLog>()?.verdicts, project.client()?);
    log.retain(|it| it.objects() && it.authority().is_owners() && it.path().is_some_and(leaves));
    log.retain(|it| it.is_for(client.as_ref()));
    if !log.is_empty() {
        let studio = StudioVerdicts::beside(project)?;
        log.retain(|it| studio.retractions.holds(it));
    }
    Ok(log)
}

/// The ids of those that no package has answered yet. One of an earlier release lists none, and
/// answered all that came before it.
pub(super) fn new_ids(objections: &[Verdict], packages: &Packages) -> Vec<String> {
    let records = || packages.records.iter();
    let listed = BTreeSet::from_iter(records().flat_map(|it| it.answered.iter().flatten()));
    let since = records().filter(|it| it.answered.is_none()).map(|it| &it.recorded).max();
    let new = objections.iter().filter(|it| !listed.contains(&it.id) && Some(&it.recorded) > since);
    new.map(|verdict| verdict.id.clone()).collect()
}

/// Those of `objections` that have these ids.
pub(super) fn shown(
    project: &Project<'_>,
    objections: Vec<Verdict>,
    ids: &[String],
) -> Result<Vec<Answered>> {
    let (inventory, ids) = (project.inventory()?, BTreeSet::from_iter(ids));
    let takes = if ids.is_empty() { Vec::new() } else { known_takes(project).unwrap_or_default() };
    let is_redone = |bytes: Option<Digest>| {
        let shot = takes.iter().find(|it| Some(it.take.sha256) == bytes).map(KnownTake::shot);
        takes.iter().any(|it| it.shown.chosen && Some(it.shot()) == shot)
    };
    let answered = |verdict: Verdict| Answered {
        outcome: match verdict.path().and_then(|path| inventory.get(path)) {
            None if is_redone(verdict.target_sha256) => Remedy::Changed,
            None => Remedy::Withdrawn,
            Some(file) if Some(file.digest) == verdict.target_sha256 => Remedy::Unchanged,
            Some(_) => Remedy::Changed,
        },
        id: verdict.id,
        target: verdict.item.target,
        decision: verdict.item.decision,
        reason: verdict.item.reason,
        provenance: verdict.reviewer.provenance,
        round: verdict.round,
    };
    Ok(objections.into_iter().filter(|it| ids.contains(&it.id)).map(answered).collect())
}
