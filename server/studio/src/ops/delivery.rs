//! `set_project_stage`, and the check and the package of `project_delivery`.

use std::path::Path;

use hermes_studio_policy::delivery::{self, Structure};
use hermes_studio_policy::findings::Blocker;
use hermes_studio_policy::inventory::{DELIVERABLES, EXPORTS, FileInfo};
use hermes_studio_policy::objections::{self, StudioVerdicts};
use hermes_studio_policy::stage::Stage;
use hermes_studio_policy::{approval, gates};

use super::prelude::*;
use crate::disk::At;
use crate::hash;

#[derive(Serialize)]
pub struct StageSet {
    pub stage: Stage,
    pub qa: qa::Status,
}

pub struct Check {
    pub revision: Revision,
    pub qa: qa::Status,
    pub approval: approval::Status,
    pub structure: Structure,
    /// The owner's objections to what would leave.
    pub objections: Vec<Blocker>,
    pub deliverables_path: String,
    pub deliverables: Vec<FileInfo>,
    /// What file managers left among the deliverables.
    pub skipped: Vec<String>,
}

#[derive(Serialize)]
pub struct Packaged {
    pub path: String,
    pub sha256: Digest,
    pub bytes: u64,
    /// The number of entries, including the list of hashes.
    pub file_count: usize,
}

pub fn set_stage(
    studio: &Studio,
    slug: &Slug,
    stage: Stage,
    expected: &Revision,
) -> Result<Committed<StageSet>> {
    let key =
        replay_key!("SetStage", {"slug": slug, "stage": stage, "expected_revision": expected});
    let tx = studio.begin(slug, key, CachedHashes::All)?;
    let result = |project: &Project<'_>| Ok(StageSet { stage, qa: project.qa_status()? });
    tx.run(|project| gates::set_stage(project, stage, expected), result)
}

pub fn check(studio: &Studio, slug: &Slug) -> Result<Check> {
    let project = studio.read(slug)?;
    Check::of(studio, &project, &StudioVerdicts::beside(&project)?)
}

/// A repeat packs again and finds the same file there, so it never relies on a receipt.
pub fn package(studio: &Studio, slug: &Slug, expected: &Revision) -> Result<Committed<Packaged>> {
    let key = replay_key!("Package", {"slug": slug, "expected_revision": expected});
    let mut tx = studio.begin(slug, key, CachedHashes::OfDeliverables)?;
    let (permit, package) = gates::package(&*tx, expected)?;
    // Listing refuses a link in the folder's place while the call can still be refused.
    tx.files_in(EXPORTS)?;
    let (archive, file) = tx.pack(&package)?;
    let (sha256, bytes, file_count) = (archive.sha256, archive.bytes, package.entries.len() + 1);

    // An export that was altered is not ours to overwrite: the package takes a longer name.
    for name in [format!("{slug}-{sha256:.12}.zip"), format!("{slug}-{sha256}.zip")] {
        let rel = format!("{EXPORTS}/{name}");
        if !tx.exists(Path::new(&rel))? {
            tx.export(&archive, &file, name)?;
        } else if hash::of_stream(tx.open(Path::new(&rel))?).at(tx.display(&rel))? != sha256 {
            continue;
        }
        return tx.commit(
            permit,
            Packaged { path: studio.absolute(slug, &rel), sha256, bytes, file_count },
        );
    }
    let message = format!("{} holds altered copies of this package.", tx.display(EXPORTS));
    Err(Refusal::new(Code::Corrupt, message, "Ask the owner to move them away, then call again."))
}

impl Check {
    pub(super) fn of(
        studio: &Studio,
        project: &Project<'_>,
        verdicts: &StudioVerdicts,
    ) -> Result<Self> {
        let (inventory, objections) =
            (project.inventory()?, objections::standing(project, verdicts)?);
        Ok(Self {
            revision: inventory.revision.clone(),
            structure: delivery::full_check(project, verdicts)?,
            objections: objections.into_iter().map(Blocker::OwnerObjection).collect(),
            approval: approval::status(project)?,
            qa: project.qa_status()?,
            deliverables_path: studio.absolute(&project.slug, DELIVERABLES),
            deliverables: inventory.deliverables().cloned().collect(),
            skipped: inventory.skipped.clone(),
        })
    }
}
