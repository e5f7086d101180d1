//! The objections that a package answers, for its cover message.

use hermes_studio_policy::authority::objections::failed_qas;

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

/// The objections that hold: the verdicts, oldest first, and then the owner's failed QAs. Once the
/// gate permits a package, none of them is in its way.
///
/// Left out are those that a package of an earlier release may have answered. It lists none.
pub(super) fn objections(project: &Project<'_>, packages: &Packages) -> Result<Vec<Answered>> {
    let (mut log, client) = (project.list::<FeedbackLog>()?.verdicts, project.client()?);
    let unlisted = packages.records.iter().filter(|it| it.answered.is_none());
    let (since, inventory) = (unlisted.map(|it| &it.recorded).max(), project.inventory()?);
    log.retain(|it| it.objects() && it.authority().is_owners() && it.path().is_some_and(leaves));
    log.retain(|it| it.is_for(client.as_ref()) && Some(&it.recorded) > since);
    let mut takes = Vec::new();
    if !log.is_empty() {
        let studio = StudioVerdicts::beside(project)?;
        log.retain(|it| studio.retractions.holds(it));
        takes = known_takes(project).unwrap_or_default();
    }
    let is_redone = |bytes: Option<Digest>| {
        let shot = takes.iter().find(|it| Some(it.take.sha256) == bytes).map(KnownTake::shot);
        takes.iter().any(|it| it.shown.chosen && Some(it.shot()) == shot)
    };
    let verdicts = log.into_iter().map(|verdict| Answered {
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
    });
    let leaving = BTreeSet::from_iter(inventory.leaving().map(|file| file.digest));
    let failed = failed_qas(project)?.into_iter().filter(|_| since.is_none()).map(|qa| Answered {
        outcome: if qa.files == leaving { Remedy::Unchanged } else { Remedy::Changed },
        id: qa.id,
        target: None,
        decision: None,
        reason: qa.reason,
        provenance: Provenance::User,
        round: None,
    });
    Ok(verdicts.chain(failed).collect())
}

/// The ids of those that no package has answered yet.
pub(super) fn new_ids(objections: &[Answered], packages: &Packages) -> Vec<String> {
    let listed = BTreeSet::from_iter(packages.records.iter().flat_map(|it| &it.answered).flatten());
    objections.iter().filter(|it| !listed.contains(&it.id)).map(|it| it.id.clone()).collect()
}
