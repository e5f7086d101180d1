//! `create_project`.

use hermes_studio_policy::TargetKind;
use jiff::civil::Date;
use std::collections::BTreeMap;

use hermes_studio_policy::gates::{self, NewProject, Writes};
use hermes_studio_policy::model::inventory::DELIVERABLES;

use super::prelude::*;
use super::save::{SaveMode, saved};
use super::{clients, plan};
use crate::findings::Finding;
use crate::{clock, damage, forms, text};

/// The arguments of `create_project`.
#[derive(Serialize)]
pub struct Create {
    pub title: String,
    pub brief: String,
    /// Without one, it is made from the title.
    pub slug: Option<Slug>,
    pub target_kind: Option<TargetKind>,
    pub world_from: Option<Slug>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due: Option<Date>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub post: Option<String>,
    /// The id of the idea that it is made from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from_note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client: Option<Client>,
}

#[derive(Serialize)]
pub struct Created {
    pub slug: Slug,
    #[serde(flatten)]
    pub committed: Committed<FirstDocuments>,
    pub deliverables_path: String,
}

#[derive(Serialize)]
pub struct FirstDocuments {
    /// The hash of the brief.
    pub sha256: Option<Digest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client: Option<Client>,
    /// With `world_from`, the documents that were copied.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copied: Option<BTreeMap<Section, Digest>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub post_sha256: Option<Digest>,
    /// The length of the post.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chars: Option<usize>,
    /// What seems wrong with the brief and the post.
    pub warnings: Vec<Finding>,
}

pub fn create(studio: &Studio, args: &Create) -> Result<Created> {
    let Create { title, brief, slug, target_kind, world_from, due, post, from_note, client } = args;
    let mut new = NewProject {
        title,
        brief,
        target_kind: *target_kind,
        due: *due,
        post: post.as_deref(),
        from_note: None,
        client: client.clone(),
    };
    forms::check_project(&new)?;
    studio.check_folders()?;
    let slug = slug.clone().map_or_else(|| text::slug::derive(title), Ok)?;
    let call = Call::new("create_project").keyed("Create", args);
    let (writable, shared) = (studio.writable()?, &studio.store.shared);
    // A project gets its folder before its history, so they are looked for in the other order.
    let (has_history, is_taken) = (shared.has_history(&slug)?, shared.is_taken(&slug)?);
    if has_history && !is_taken {
        return Err(deleted(&slug, args.slug.is_none()));
    }
    // The other project is read before this one is locked: no call holds two locks.
    let source = world_from.as_ref().filter(|_| !is_taken);
    let world = source.map_or(Ok(Vec::new()), |source| world(studio, source, &mut new))?;
    if let Some(id) = from_note.as_ref().filter(|_| !is_taken) {
        let idea = plan::idea(studio, id, &slug)?;
        new.client = idea.statement.reach().client_of_copy("from_note", new.client)?;
        (new.due, new.from_note) = (due.or(idea.due), Some(idea.mark));
    }
    let similar = clients::similar(studio, client, Some(&slug));
    let tx = match is_taken {
        false => studio.store.begin_new(writable, &slug, call)?,
        // The call may be a repeat of the one that made it.
        true => {
            studio.begin(&slug, call, CachedHashes::All).map_err(|refusal| match refusal.code {
                Code::Busy | Code::Io => refusal,
                _ => gates::check_free(&slug, is_taken).err().unwrap_or(refusal),
            })?
        }
    };
    let documents = |tx: &Transaction<'_>| {
        let mut copied = BTreeMap::new();
        for section in Section::WORLD {
            copied.extend(tx.sha256(section)?.map(|sha256| (section, sha256)));
        }
        let copied = world_from.as_ref().map(|_| copied);
        // A title that stands in for the brief is no sentence, and would look cut short.
        let written = if brief == title { "" } else { brief };
        let damage = damage::warnings(Section::Brief.path(), written, None);
        let mut warnings = Vec::from_iter(damage.into_iter().map(Finding::from));
        warnings.extend(similar.iter().cloned());
        let (mut post_sha256, mut chars) = (None, None);
        if let Some(text) = post {
            let post = saved(tx, Section::Post, &SaveMode::Replace(text.clone()))?;
            (post_sha256, chars) = (post.sha256, post.chars);
            warnings.extend(post.warnings);
        }
        Ok(FirstDocuments {
            sha256: tx.sha256(Section::Brief)?,
            client: tx.client()?,
            copied,
            post_sha256,
            chars,
            warnings,
        })
    };
    let budget = &studio.settings().budget;
    let committed =
        tx.run(|_| gates::create(&slug, is_taken, &new, budget, world, &clock::now()), documents)?;
    Ok(Created { deliverables_path: studio.absolute(&slug, DELIVERABLES), slug, committed })
}

/// A new project would inherit the history of the deleted one.
fn deleted(slug: &Slug, is_derived: bool) -> Refusal {
    let origin = if is_derived { ", made from the title," } else { "" };
    Refusal::new(
        Code::AlreadyExists,
        format!("The slug `{slug}`{origin} belongs to a deleted project whose history is kept."),
        format!(
            "Keep the title, and pass another `slug`. The owner can bring the old project back \
             with `hermes-studio restore {slug}`."
        ),
    )
}

/// The world of the project `slug`. If that is a client's, so is the `new` one.
fn world(studio: &Studio, slug: &Slug, new: &mut NewProject<'_>) -> Result<Writes> {
    let (project, mut world) = (studio.read(slug)?, Vec::new());
    new.client = Reach::of(project.client()?.as_ref(), false)
        .client_of_copy("world_from", new.client.take())?;
    for section in Section::WORLD {
        world.extend(project.content(section)?.map(|content| (section, content.bytes.clone())));
    }
    Ok(world)
}
