//! `update_project`.

use hermes_studio_policy::TargetKind;
use hermes_studio_policy::authority::approval;
use hermes_studio_policy::gates::{self, Update};

use super::prelude::*;

#[derive(Serialize)]
pub struct Updated {
    pub title: String,
    pub due: Option<String>,
    pub target_kind: Option<TargetKind>,
    pub qa: qa::Status,
    pub approval: approval::Status,
}

pub fn update(
    studio: &Studio,
    slug: &Slug,
    new: &Update<'_>,
    expected: &Revision,
) -> Result<Committed<Updated>> {
    new.validate()?;
    let due = new.due.map(|due| due.map_or("none".into(), |day| day.to_string()));
    let call = replay_key!("Update", {"slug": slug, "title": new.title, "due": due, "target_kind": new.target_kind, "expected_revision": expected}).of("update_project");
    let result = |project: &Project<'_>| {
        let manifest = project.manifest()?;
        Ok(Updated {
            title: manifest.title.clone(),
            due: manifest.due().map(|day| day.to_string()),
            target_kind: manifest.target_kind,
            qa: project.qa_status()?,
            approval: approval::status(project)?,
        })
    };
    studio
        .begin(slug, call, CachedHashes::All)?
        .run(|project| gates::update(project, new, expected), result)
}
