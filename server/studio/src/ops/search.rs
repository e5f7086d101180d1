//! `search_knowledge`.

use std::sync::Arc;

use hermes_studio_policy::Area;
use hermes_studio_sandbox::Dir;
use serde_json::Map;

use super::prelude::*;
use super::published::knowledge;
use crate::hash;
use crate::knowledge::{Collection, Format, Match, Matches, Numbers, Scope, Skipped, Source, lock};
pub use crate::search::Unmatched;
use crate::search::fold;

const DEFAULT_LIMIT: usize = 5;
const MAX_LIMIT: usize = 10;
const MAX_ALSO: usize = 4;
/// The most numbers that a hit shows.
const MAX_NUMBERS: usize = 12;

/// What to look for. It needs a `query`, or one of `by`, `since` and `until`.
#[derive(Default)]
pub struct SearchFor<'a> {
    pub query: Option<&'a str>,
    /// Other phrasings of the query.
    pub also: &'a [&'a str],
    /// `None` means the four of the knowledge folder, and the library.
    pub collection: Option<Collection>,
    pub limit: Option<usize>,
    /// `date`, or the name of a number.
    pub by: Option<&'a str>,
    /// Each is a day or a month, and is included.
    pub since: Option<&'a str>,
    pub until: Option<&'a str>,
}

pub struct Search {
    /// Best first.
    pub results: Vec<Hit>,
    /// The words of the query that no entry has.
    pub unmatched: Vec<Unmatched>,
    /// The files that could not be searched.
    pub skipped: Vec<Skipped>,
}

#[derive(Serialize)]
pub struct Hit {
    #[serde(flatten)]
    pub name: EntryName,
    /// In a project's document, the Unicode scalar at which the snippet starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<usize>,
    pub snippet: String,
    /// A listing has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub numbers: Map<String, Value>,
}

#[derive(Serialize)]
pub struct Entry {
    #[serde(flatten)]
    pub name: EntryName,
    pub sha256: Digest,
    #[serde(skip)]
    pub text: String,
}

#[derive(Serialize)]
pub struct EntryName {
    pub id: String,
    pub collection: &'static str,
    pub title: String,
    #[serde(flatten)]
    pub document: Option<ProjectDocument>,
}

#[derive(Serialize)]
pub struct ProjectDocument {
    pub slug: Slug,
    pub kind: Section,
}

pub fn search(studio: &Studio, wanted: SearchFor<'_>) -> Result<Search> {
    let SearchFor { query, also, collection, limit, by, since, until } = wanted;
    limits::note("query", query)?;
    limits::note("by", by)?;
    let since = since.map(|text| dates::days("since", text)).transpose()?.map(|days| days.0);
    let until = until.map(|text| dates::days("until", text)).transpose()?.map(|days| days.1);
    if since.zip(until).is_some_and(|(since, until)| since > until) {
        return Err(Refusal::invalid("`since` is after `until`.", "Swap them."));
    }
    if collection == Some(Collection::Projects) && (by.is_some() || since.or(until).is_some()) {
        let message = "`by`, `since` and `until` do not apply to the collection \"projects\".";
        return Err(Refusal::invalid(message, "Published projects are in \"posts\"."));
    }
    if also.len() > MAX_ALSO {
        let message = format!("`also` has {} phrasings; the limit is {MAX_ALSO}.", also.len());
        return Err(Refusal::invalid(message, "Keep those that differ most."));
    }
    also.iter().try_for_each(|text| limits::note("also", Some(text)))?;
    let phrasings = &[query.as_slice(), also].concat();
    studio.check_folders()?;
    let limit = limit.unwrap_or(DEFAULT_LIMIT).clamp(1, MAX_LIMIT);
    let matches = match collection {
        Some(Collection::Projects) => match search_projects(studio, phrasings, limit)? {
            outdated if outdated.outdated => search_projects(studio, phrasings, limit)?,
            matches => matches,
        },
        _ => knowledge(studio)?.search(phrasings, Scope { collection, by, since, until }, limit)?,
    };
    let hit = |Match { id, collection, title, text, score, offset, date, numbers }| Hit {
        name: name(id, collection, title),
        offset: (collection == Collection::Projects).then_some(offset),
        snippet: text,
        // Three decimals, and never a 0 that would read as no match.
        score: (score > 0.0).then(|| (f64::from(score) * 1000.0).ceil() / 1000.0),
        date: date.map(|day| day.to_string()),
        numbers: shown_numbers(numbers, by),
    };
    let Matches { found, unmatched, skipped, .. } = matches;
    Ok(Search { results: found.into_iter().map(hit).collect(), unmatched, skipped })
}

/// Of too many numbers, the one that ranks the hits stays. A whole number has no `.0`.
fn shown_numbers(mut numbers: Numbers, by: Option<&str>) -> Map<String, Value> {
    if let Some(by) = by.filter(|_| numbers.len() > MAX_NUMBERS) {
        numbers.sort_by_cached_key(|(name, _)| fold(name) != fold(by.trim()));
    }
    let json = |it: f64| if it as i64 as f64 == it { Value::from(it as i64) } else { it.into() };
    numbers.iter().take(MAX_NUMBERS).map(|(name, it)| (name.to_string(), json(*it))).collect()
}

/// The whole of the entry that a hit names.
pub fn entry(studio: &Studio, id: &str) -> Result<Entry> {
    studio.check_folders()?;
    let Some(ProjectDocument { slug, kind }) = document_of(id.trim()) else {
        let Match { id, collection, title, text, .. } = knowledge(studio)?.entry(id)?;
        return Ok(Entry { name: name(id, collection, title), sha256: hash::of(&text), text });
    };
    let project = studio.read(&slug)?;
    let Some(content) = project.content(kind)? else {
        let known = project.inventory()?.documents().map(|(kind, _)| id_of(&slug, kind));
        return Err(not_found("entry", id, known, "Pass the `id` of a result."));
    };
    let name = name(id_of(&slug, kind), Collection::Projects, project.manifest()?.title.clone());
    Ok(Entry { name, sha256: content.digest, text: content.text()?.into_owned() })
}

/// Looks at every project on every call: an edit to a project shows at once.
fn search_projects(studio: &Studio, phrasings: &[&str], limit: usize) -> Result<Matches> {
    let Some(dir) = studio.folder(Area::Projects) else {
        return Ok(Matches::default());
    };
    let dir = Arc::new(dir.reopen().at(Area::Projects)?);
    // Locked before the projects are listed, so that an older listing never replaces a newer one.
    let mut catalog = lock(&studio.past_work);
    let (mut projects, problems) = studio.store.each(|project| {
        Ok((project.slug.clone(), project.manifest()?.title.clone(), documents(project, &dir)?))
    })?;
    projects.sort_by(|a, b| a.0.cmp(&b.0));
    let skipped = problems.into_iter().map(|problem| {
        let cause = format!("is left out: {}", problem.cause.message);
        Skipped::at(format!("projects/{}", problem.slug), cause)
    });
    let (mut sources, mut titles) = (Vec::new(), HashMap::new());
    for (slug, title, documents) in projects {
        sources.extend(documents);
        titles.insert(slug, title);
    }
    catalog.index(sources, skipped.collect());
    let mut matches = catalog.search(phrasings, Scope::default(), limit)?;
    for found in &mut matches.found {
        let title = document_of(&found.id).and_then(|document| titles.get(&document.slug));
        found.title = title.cloned().unwrap_or_default();
    }
    Ok(matches)
}

fn documents(project: &Project<'_>, projects: &Arc<Dir>) -> Result<Vec<Source>> {
    let (mut sources, title) = (Vec::new(), &project.manifest()?.title);
    for (kind, file) in project.inventory()?.documents() {
        sources.extend(project.stat(&file.on_disk)?.map(|meta| Source {
            id: id_of(&project.slug, kind),
            dir: Arc::clone(projects),
            path: std::path::Path::new(project.slug.as_str()).join(&file.on_disk),
            collection: Collection::Projects,
            format: Format::Document,
            // Only the brief gets the title. Otherwise a match on it would fill all the results.
            title: (kind == Section::Brief).then(|| title.clone()),
            facts: None,
            meta,
        }));
    }
    Ok(sources)
}

fn name(id: String, collection: Collection, title: String) -> EntryName {
    EntryName { document: document_of(&id), id, collection: collection.name(), title }
}

pub(super) fn id_of(slug: &Slug, kind: Section) -> String {
    format!("projects/{slug}/{kind}")
}

fn document_of(id: &str) -> Option<ProjectDocument> {
    let (slug, kind) = id.strip_prefix("projects/")?.split_once('/')?;
    let kind = Section::parse(kind).filter(|kind| kind.is_document())?;
    Some(ProjectDocument { slug: Slug::parse("id", slug).ok()?, kind })
}
