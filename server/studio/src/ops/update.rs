//! `update_project`.

use hermes_studio_policy::TargetKind;
use hermes_studio_policy::authority::approval;
use hermes_studio_policy::gates::{self, Update};
use hermes_studio_policy::model::records::FeedbackLog;
use jiff::civil::Date;
use serde::Serializer;

use super::clients;
use super::prelude::*;
use crate::dates;
use crate::findings::Finding;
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client: Option<Option<Client>>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client: Option<Client>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Finding>,
}

pub fn update(studio: &Studio, args: &UpdateProject) -> Result<Committed<Updated>> {
    let new = Update {
        title: args.title.as_deref(),
        target_kind: args.target_kind,
        due: args.due,
        published: args.published,
        url: args.url.as_ref().map(Option::as_deref),
        client: args.client.as_ref().map(Option::as_ref),
    };
    forms::check_update(&new)?;
    let call = Call::new("update_project").keyed("Update", args);
    let result = |project: &Transaction<'_>| {
        let manifest = project.manifest()?;
        let mut warnings = clients::similar(studio, new.client.flatten(), Some(&args.slug));
        if new.client.is_some() {
            warnings.extend(scoped(project)?);
        }
        Ok(Updated {
            title: manifest.title.clone(),
            due: dates::due(manifest).map(|day| day.to_string()),
            published: manifest.published(),
            url: manifest.url(),
            target_kind: manifest.target_kind,
            qa: project.qa_status()?,
            approval: approval::status(project.project())?,
            client: manifest.client(),
            warnings,
        })
    };
    studio
        .begin(&args.slug, call, CachedHashes::All)?
        .run(|tx| gates::update(tx.project(), &new, &args.expected_revision), result)
}

/// Says so if the project's verdicts reach fewer projects than the owner may think.
fn scoped(project: &Project<'_>) -> Result<Option<Finding>> {
    let (log, client) = (project.list::<FeedbackLog>()?.verdicts, project.client()?);
    let left = log.iter().rfind(|it| !it.is_for(client.as_ref()));
    let named = left.or_else(|| log.iter().rfind(|it| it.item.standing));
    Ok(named.and_then(|verdict| {
        let message = format!(
            "Verdicts given here, such as {}, guide only the projects of \"{}\". Tell the owner. \
             Record again any that should reach further.",
            verdict.id,
            verdict.client.as_ref()?.0
        );
        Some(Finding::new("verdicts_scoped", message))
    }))
}

fn or_none<S: Serializer>(new: &Option<Option<impl ToString>>, out: S) -> Result<S::Ok, S::Error> {
    new.as_ref().map(|new| new.as_ref().map_or("none".into(), ToString::to_string)).serialize(out)
}
