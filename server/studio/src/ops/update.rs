//! `update_project`.

use hermes_studio_policy::TargetKind;
use hermes_studio_policy::authority::approval;
use hermes_studio_policy::gates::{self, Update};
use jiff::civil::Date;
use serde::Serializer;

use super::prelude::*;
use crate::dates;
use crate::forms;

/// The arguments of `update_project`. What is `None` stays as it is.
#[derive(Serialize)]
pub struct UpdateProject {
    pub slug: Slug,
    pub title: Option<String>,
    /// Here and below, `Some(None)` clears the value.
    #[serde(serialize_with = "or_none")]
    pub due: Option<Option<Date>>,
    pub target_kind: Option<TargetKind>,
    pub expected_revision: Revision,
    #[serde(serialize_with = "or_none", skip_serializing_if = "Option::is_none")]
    pub published: Option<Option<Date>>,
    #[serde(serialize_with = "or_none", skip_serializing_if = "Option::is_none")]
    pub url: Option<Option<String>>,
}

#[derive(Serialize)]
pub struct Updated {
    pub title: String,
    pub due: Option<String>,
    pub published: Option<Date>,
    pub url: Option<String>,
    pub target_kind: Option<TargetKind>,
    pub qa: qa::Status,
    pub approval: approval::Status,
}

pub fn update(studio: &Studio, args: &UpdateProject) -> Result<Committed<Updated>> {
    let new = Update {
        title: args.title.as_deref(),
        target_kind: args.target_kind,
        due: args.due,
        published: args.published,
        url: args.url.as_ref().map(Option::as_deref),
    };
    forms::check_update(&new)?;
    let call = Call::new("update_project").keyed("Update", args);
    let result = |project: &Transaction<'_>| {
        let manifest = project.manifest()?;
        Ok(Updated {
            title: manifest.title.clone(),
            due: dates::due(manifest).map(|day| day.to_string()),
            published: manifest.published(),
            url: manifest.url(),
            target_kind: manifest.target_kind,
            qa: project.qa_status()?,
            approval: approval::status(project.project())?,
        })
    };
    studio
        .begin(&args.slug, call, CachedHashes::All)?
        .run(|tx| gates::update(tx.project(), &new, &args.expected_revision), result)
}

fn or_none<S: Serializer>(new: &Option<Option<impl ToString>>, out: S) -> Result<S::Ok, S::Error> {
    new.as_ref().map(|new| new.as_ref().map_or("none".into(), ToString::to_string)).serialize(out)
}
