//! The published projects and how they did, as entries of the collection `posts`.

use std::sync::Arc;

use hermes_studio_policy::Area;
use hermes_studio_sandbox::Dir;
use serde_json::Number;

use super::prelude::*;
use super::search::id_of;
use crate::knowledge::{self, Collection, Format, Knowledge, Origin, OwnWork, Source, Time};
use crate::search::fold;

/// A project's entry is the first of these that it has.
const SHOWN: [Section; 3] = [Section::Post, Section::Script, Section::Brief];

/// What was measured of one project, such as its `views`.
pub type Numbers = BTreeMap<String, Number>;

/// The knowledge base, with the projects that are published by now.
pub(super) fn knowledge(studio: &Studio) -> Result<&Knowledge> {
    let read = || own_work(studio).map(|own| studio.knowledge.set_own_work(own));
    studio.recent.own_work.get(&studio.store, read).map(|()| &studio.knowledge)
}

/// For each project, the latest value of each number. The notes come oldest first.
pub fn latest_numbers<'a>(notes: impl Iterator<Item = &'a Statement>) -> BTreeMap<String, Numbers> {
    let mut projects = BTreeMap::<_, Numbers>::new();
    for note in notes {
        for (name, value) in &note.numbers {
            let latest = projects.entry(note.slug.clone().unwrap_or_default()).or_default();
            latest.retain(|other, _| fold(other) != fold(name));
            latest.insert(name.clone(), value.clone());
        }
    }
    projects
}

/// A damaged project or memory is left out here: the status and the digest name it.
fn own_work(studio: &Studio) -> Result<OwnWork> {
    let memory = studio.store.shared.memory().unwrap_or_default();
    let notes = || memory.standing().map(|note| &note.statement);
    let channels = notes().filter_map(|note| note.channel.clone()).collect();
    let mut own = OwnWork { published: Vec::new(), channels, zone: studio.zone_in(&memory) };
    if let Some(dir) = studio.folder(Area::Projects) {
        let (dir, numbers) = (Arc::new(dir.reopen().at(Area::Projects)?), latest_numbers(notes()));
        for name in studio.store.shared.folder_names()? {
            let project = Slug::parse("slug", &name).and_then(|slug| studio.store.peek(&slug));
            own.published.extend(project.ok().and_then(|it| source(&it, &dir, numbers.get(&name))));
        }
    }
    Ok(own)
}

fn source(project: &Project<'_>, dir: &Arc<Dir>, numbers: Option<&Numbers>) -> Option<Source> {
    let manifest = project.manifest().ok()?;
    let day = dates::published(manifest)?;
    let (kind, meta) = SHOWN.into_iter().find_map(|kind| {
        Some((kind, project.stat(kind.path().as_ref()).ok()?.filter(|meta| meta.size > 0)?))
    })?;
    // Whether the post is an example of the owner's voice.
    let is_own = kind == Section::Post && manifest.client().is_none();
    let numbers = numbers.into_iter().flatten();
    let facts = knowledge::Facts {
        time: Some(Time::Local(day.into())),
        numbers: numbers
            .filter_map(|(name, it)| Some((name.as_str().into(), it.as_f64()?)))
            .collect(),
        origin: Origin::Project { is_own },
    };
    Some(Source {
        id: id_of(&project.slug, kind),
        dir: Arc::clone(dir),
        path: Path::new(project.slug.as_str()).join(kind.path()),
        collection: Collection::Posts,
        format: Format::Document,
        title: Some(manifest.title.clone()),
        facts: Some(facts.into()),
        meta,
    })
}
