//! `update_project`.

use serde::Serializer;

use super::clients;
use super::prelude::*;
use crate::documents;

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

impl UpdateProject {
    /// Refuses an update that changes nothing, or that has a bad title or link.
    pub fn check(&self) -> Result<()> {
        let Self { title, target_kind, due, published, url, client, .. } = self;
        let has_text = title.is_some() || url.is_some() || client.is_some();
        if !has_text && target_kind.is_none() && due.or(*published).is_none() {
            let hint = "Pass `title`, `due`, `published`, `url`, `client` or `target_kind`.";
            return Err(Refusal::invalid("The call changes nothing.", hint));
        }
        if let Some(Some(url)) = url {
            limits::chars("url", url, limits::NOTE_CHARS)?;
            if !documents::is_web_address(url) {
                let message = format!("`url` is \"{url:.100}\"; it takes an HTTP(S) address.");
                return Err(Refusal::invalid(
                    message,
                    "Write it like \"https://t.me/channel/42\".",
                ));
            }
        }
        title.iter().try_for_each(|title| limits::filled("title", title, limits::TITLE_CHARS))
    }

    /// The manifest with these changes. `spelling` gives the form in which a client is stored.
    pub fn applied_to(&self, old: &Manifest, spelling: impl Fn(&Client) -> Client) -> Manifest {
        let mut new = old.clone();
        new.title = self.title.as_ref().map_or(new.title, |title| title.trim().into());
        new.target_kind = self.target_kind.or(new.target_kind);
        let day = |day: Option<Date>| day.map(|day| day.to_string());
        for (key, change) in [
            ("due", self.due.map(day)),
            ("published", self.published.map(day)),
            ("url", self.url.clone()),
            ("client", self.client.as_ref().map(|it| it.as_ref().map(|name| spelling(name).0))),
        ] {
            change.into_iter().for_each(|value| new.extra.set(key, value));
        }
        new
    }
}

pub fn update(studio: &Studio, args: &UpdateProject) -> Result<Committed<Updated>> {
    args.check()?;
    let client = args.client.clone().flatten();
    let known = clients::Known::outside(studio, Some(&args.slug), &client);
    let call = Call::new("update_project").keyed("Update", args);
    let result = |project: &Transaction<'_>| {
        let manifest = project.manifest()?;
        let mut warnings = known.similar(&client);
        if args.client.is_some() {
            warnings.extend(scoped(project)?);
        }
        Ok(Updated {
            title: manifest.title.clone(),
            due: dates::due(manifest).map(|day| day.to_string()),
            published: dates::published(manifest),
            url: manifest.text("url"),
            target_kind: manifest.target_kind,
            qa: project.qa_status()?,
            approval: approval::status(project.project())?,
            client: manifest.client(),
            warnings,
        })
    };
    let decide = |tx: &mut Transaction<'_>| {
        let new = args.applied_to(tx.manifest()?, |client| known.spelling(client));
        gates::update(tx.project(), new, &args.expected_revision)
    };
    studio.begin(&args.slug, call, CachedHashes::All)?.run(decide, result)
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
