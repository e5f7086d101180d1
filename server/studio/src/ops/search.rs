//! `search_knowledge`.

use std::collections::HashMap;

use hermes_studio_policy::{Area, Refusal, Section, Slug, Word};
use serde_json::{Value, json};

use crate::knowledge::{COLLECTIONS, Format, Matches, Skipped, Source, lock};
use crate::store::Project;
use crate::{Collection, Studio, hash, page};

const DEFAULT_LIMIT: usize = 5;
const MAX_LIMIT: usize = 10;

pub(super) fn search(
    studio: &Studio,
    query: &str,
    collection: Option<Collection>,
    limit: Option<usize>,
) -> Result<Value, Refusal> {
    let limit = limit.unwrap_or(DEFAULT_LIMIT).clamp(1, MAX_LIMIT);
    let matches = match collection {
        Some(Collection::Projects) => match search_projects(studio, query, limit)? {
            outdated if outdated.outdated => search_projects(studio, query, limit)?,
            matches => matches,
        },
        _ => studio.knowledge.search(query, collection, limit),
    };
    let results = matches.found.iter().map(|found| {
        let mut hit = head(&found.id, found.collection, &found.title);
        if found.collection == Collection::Projects {
            hit["offset"] = found.offset.into();
        }
        hit["snippet"] = found.text.as_str().into();
        // Three decimals, and never a 0 that would read as no match.
        hit["score"] = ((f64::from(found.score) * 1000.0).ceil() / 1000.0).into();
        hit
    });
    let mut result = json!({"results": results.collect::<Vec<_>>(), "skipped": matches.skipped});
    if matches.omitted > 0 {
        result["omitted"] = matches.omitted.into();
    }
    Ok(result)
}

pub(super) fn entry(studio: &Studio, id: &str, offset: usize) -> Result<Value, Refusal> {
    let Some((slug, kind)) = document_of(id.trim()) else {
        let found = studio.knowledge.entry(id)?;
        let mut head = head(&found.id, found.collection, &found.title);
        head["sha256"] = json!(hash::of(&found.text));
        return page::text(head, &found.text, offset);
    };
    let project = studio.store.read(&slug)?;
    let Some(content) = project.content(kind)? else {
        let known = project.inventory()?.documents().map(|(kind, _)| id_of(&slug, kind));
        return Err(Refusal::not_found("entry", id, known, "Pass the `id` of a result."));
    };
    let mut head = head(&id_of(&slug, kind), Collection::Projects, &project.manifest()?.title);
    head["sha256"] = json!(content.digest);
    page::text(head, &content.text()?, offset)
}

/// Looks at every project on every call: an edit to a project shows at once.
fn search_projects(studio: &Studio, query: &str, limit: usize) -> Result<Matches, Refusal> {
    let Some(dir) = studio.folder(Area::Projects) else {
        return Ok(Matches::default());
    };
    // Held from before the look, so that an older look never replaces a newer one.
    let mut catalog = lock(&studio.past_work);
    let (mut projects, problems) = studio.store.each(|project| {
        Ok((project.slug.clone(), project.manifest()?.title.clone(), documents(project)?))
    })?;
    projects.sort_by(|a, b| a.0.cmp(&b.0));
    let skipped = problems.into_iter().map(|problem| Skipped {
        file: format!("projects/{}", problem.slug),
        cause: format!("is left out: {}", problem.cause.message),
    });
    let (mut sources, mut titles) = (Vec::new(), HashMap::new());
    for (slug, title, documents) in projects {
        sources.extend(documents);
        titles.insert(slug, title);
    }
    catalog.index(dir, sources, skipped.collect());
    let mut matches = catalog.search(dir, query, None, limit);
    for found in &mut matches.found {
        let title = document_of(&found.id).and_then(|(slug, _)| titles.get(&slug));
        found.title = title.cloned().unwrap_or_default();
    }
    Ok(matches)
}

fn documents(project: &Project<'_>) -> Result<Vec<Source>, Refusal> {
    let (mut sources, title) = (Vec::new(), &project.manifest()?.title);
    for (kind, item) in project.inventory()?.documents() {
        sources.extend(project.stat(&item.raw)?.map(|meta| Source {
            id: id_of(&project.slug, kind),
            path: std::path::Path::new(project.slug.as_str()).join(&item.raw),
            collection: Collection::Projects,
            format: Format::Note,
            // On every document, one project's title would fill all the results.
            title: (kind == Section::Brief).then(|| title.clone()),
            meta,
        }));
    }
    Ok(sources)
}

/// The fields that a hit and a page of an entry have in common.
fn head(id: &str, collection: Collection, title: &str) -> Value {
    let folder = COLLECTIONS.iter().find(|(known, _)| *known == collection);
    let collection = folder.map_or("projects", |(_, name)| name);
    let mut head = json!({"id": id, "collection": collection, "title": title});
    if let Some((slug, kind)) = document_of(id) {
        head["slug"] = json!(slug);
        head["kind"] = json!(kind);
    }
    head
}

fn id_of(slug: &Slug, kind: Section) -> String {
    format!("projects/{slug}/{kind}")
}

fn document_of(id: &str) -> Option<(Slug, Section)> {
    let (slug, kind) = id.strip_prefix("projects/")?.split_once('/')?;
    Some((Slug::parse("id", slug).ok()?, Section::parse(kind).filter(|kind| kind.is_document())?))
}
