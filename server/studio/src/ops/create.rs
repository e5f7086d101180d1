//! `create_project`.

use std::collections::BTreeMap;

use hermes_studio_policy::damage;
use hermes_studio_policy::gates::{self, NewProject, Writes};
use hermes_studio_policy::model::findings::Warning;
use hermes_studio_policy::model::inventory::DELIVERABLES;

use super::prelude::*;
use crate::store::{self, Call};
use crate::{clock, hash, text};

#[derive(Serialize)]
pub struct Created {
    pub slug: Slug,
    #[serde(flatten)]
    pub committed: Committed<CreatedHashes>,
    /// This is not kept in the receipt, because the studio may have moved before a repeat.
    pub deliverables_path: String,
    /// What seems wrong with the brief.
    pub warnings: Vec<Warning>,
}

#[derive(Serialize, Deserialize)]
pub struct CreatedHashes {
    /// The hash of the brief.
    pub sha256: Digest,
    /// With `world_from`, the documents that were copied.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub copied: Option<BTreeMap<Section, Digest>>,
}

/// Without a `slug`, one is made from the title.
pub fn create(
    studio: &Studio,
    new: &NewProject<'_>,
    slug: Option<&Slug>,
    world_from: Option<&Slug>,
) -> Result<Created> {
    new.validate()?;
    studio.check_folders()?;
    let key = match new.due.map(|day| day.to_string()) {
        None => {
            replay_key!("Create", {"title": new.title, "brief": new.brief, "slug": slug, "target_kind": new.target_kind, "world_from": world_from})
        }
        due => {
            replay_key!("Create", {"title": new.title, "brief": new.brief, "slug": slug, "target_kind": new.target_kind, "world_from": world_from, "due": due})
        }
    };
    let slug = slug.cloned().map_or_else(|| text::slug::derive(new.title), Ok)?;
    let committed = create_or_replay(studio, &slug, key.of("create_project"), new, world_from)?;
    let warnings = damage::warnings(Section::Brief.path(), new.brief, None);
    Ok(Created {
        deliverables_path: studio.absolute(&slug, DELIVERABLES),
        slug,
        committed,
        warnings,
    })
}

fn create_or_replay(
    studio: &Studio,
    slug: &Slug,
    call: Call,
    new: &NewProject<'_>,
    world_from: Option<&Slug>,
) -> Result<Committed<CreatedHashes>> {
    let (writable, is_taken) = (studio.writable()?, studio.store.shared.is_taken(slug)?);
    if is_taken {
        match studio.begin(slug, call, CachedHashes::All).map(|existing| existing.replay()) {
            Ok(Some(committed)) => return Ok(committed),
            Err(refusal) if matches!(refusal.code, Code::Busy | Code::Io) => return Err(refusal),
            _ => {}
        }
    }
    let world = world_from.filter(|_| !is_taken).map(|source| world(studio, source)).transpose()?;
    let hashes =
        |world: &Writes| world.iter().map(|(kind, bytes)| (*kind, hash::of(bytes))).collect();
    let result = CreatedHashes { sha256: hash::of(new.brief), copied: world.as_ref().map(hashes) };
    let (budget, world) = (&studio.settings().budget, world.unwrap_or_default());
    let permitted = gates::create(slug, is_taken, new, budget, world, &clock::now())?;
    store::create(
        &studio.store.shared,
        writable,
        slug,
        call,
        permitted,
        &mut std::iter::empty(),
        result,
    )
}

fn world(studio: &Studio, slug: &Slug) -> Result<Writes> {
    let (project, mut world) = (studio.read(slug)?, Vec::new());
    for section in Section::WORLD {
        world.extend(project.content(section)?.map(|content| (section, content.bytes.clone())));
    }
    Ok(world)
}
