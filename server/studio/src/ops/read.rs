//! `read_project`, for every section but the overview.

use std::rc::Rc;

use hermes_studio_policy::Role;

use super::prelude::*;
use super::review::{DatedVerdict, dated_verdicts};
use crate::store::Content;
use crate::takes::{Take, TakeLog};
use crate::tasks::{Task, TaskList};
use crate::text::diff::unified_diff;
use crate::text::heading;
use crate::text::outline::outline;

/// How a section is shown. `version` picks a text from history instead of the present one.
#[derive(Clone, Debug, Serialize)]
pub enum View {
    /// The text or the record; with `heading`, that part of the text.
    Content { version: Option<Digest>, heading: Option<String> },
    /// The headings, with their offsets.
    Outline { version: Option<Digest> },
    /// The earlier versions, newest first.
    History,
    /// A unified diff from `version` to the present text.
    Diff { version: Digest },
}

pub struct Read {
    pub section: Section,
    pub revision: Revision,
    /// The section as it is now, if it has been written: its hash and its size.
    pub current: Option<(Digest, u64)>,
    /// The version from history that was read in its place, if one was asked for.
    pub version: Option<Digest>,
    /// Whether the document is missing because it was withdrawn.
    pub withheld: bool,
    pub body: Body,
}

pub enum Body {
    Text(String),
    /// The part under one heading, and the offsets of other headings that match as well.
    Part {
        heading: String,
        others: Vec<usize>,
        text: String,
    },
    Outline(Vec<OutlineEntry>),
    History(Vec<Version>),
    Diff {
        from: Digest,
        text: String,
    },
    Manifest(Manifest),
    Tasks(Vec<Task>),
    Budget(Option<Budget>),
    Costs(Vec<Cost>),
    Takes(Vec<Take>),
    Verdicts(Vec<DatedVerdict>),
    Qa(Option<(QaRecord, qa::Status)>),
    Approval(Option<(Approval, approval::Status)>),
}

#[derive(Serialize)]
pub struct OutlineEntry {
    pub level: usize,
    pub title: String,
    /// Where the heading starts, in Unicode scalars.
    pub offset: usize,
    /// The length of the part under it.
    pub chars: usize,
}

#[derive(Serialize)]
pub struct Version {
    pub sha256: Digest,
    pub saved: Option<String>,
    pub bytes: Option<u64>,
}

pub fn read(studio: &Studio, slug: &Slug, section: Section, view: &View) -> Result<Read> {
    let is_record = section.role() == Role::Record;
    if is_record && matches!(view, View::Outline { .. } | View::Content { heading: Some(_), .. }) {
        let message = format!("`section` is `{section}`, a record, which has no headings.");
        return Err(Refusal::invalid(message, "Read it with `slug` and `section` alone."));
    }
    let project = studio.read(slug)?;
    let (current, revision) = (project.content(section)?, project.revision()?.clone());
    let version = match view {
        View::Content { version, .. } | View::Outline { version } => *version,
        _ => None,
    };
    let chosen = version
        .map(|sha256| version_of(&project, section, sha256))
        .transpose()?
        .or(current.clone());
    let text = || chosen.as_deref().map(Content::text).transpose().map(Option::unwrap_or_default);
    let body = match view {
        View::Content { version: None, .. } if is_record => record(&project, section)?,
        View::History => Body::History(earlier_versions(&project, section)?),
        View::Diff { version: from } => {
            let old = version_of(&project, section, *from)?;
            let new_name = current.as_ref().map_or("(none)".into(), |new| new.digest.to_string());
            let new_text = text()?;
            Body::Diff {
                from: *from,
                text: unified_diff((&from.to_string(), &old.text()?), (&new_name, &new_text)),
            }
        }
        View::Outline { .. } => Body::Outline(outline_entries(&text()?)),
        View::Content { heading: Some(wanted), .. } if chosen.is_some() => {
            let text = text()?;
            let headings = outline(&text);
            let (heading, others) = heading::find(&headings, wanted)?;
            Body::Part {
                heading: heading.title.clone(),
                others,
                text: text[heading.bytes.clone()].into(),
            }
        }
        View::Content { .. } => Body::Text(text()?.into_owned()),
    };
    let current = current.map(|content| (content.digest, content.bytes.len() as u64));
    let withheld = super::withhold::is_withdrawn(&project, section)?;
    Ok(Read { section, revision, current, version, withheld, body })
}

/// Gives `visit` the hash and the text of each version, from the oldest to the present one.
/// The project is locked only while its history is listed.
pub fn each_version(
    studio: &Studio,
    slug: &Slug,
    section: Section,
    mut visit: impl FnMut(Digest, Result<String>),
) -> Result<()> {
    let project = studio.read(slug)?;
    let (history, current) = (project.history(section)?, project.content(section)?);
    drop(project);
    for version in history.earlier(current.as_ref().map(|it| it.digest)).into_iter().rev() {
        let intact = history.intact(version).ok().flatten();
        let content = intact.map_or_else(|| history.read(version.sha256), Ok);
        visit(version.sha256, content.and_then(|content| Ok(content.text()?.into_owned())));
    }
    current.into_iter().for_each(|it| visit(it.digest, it.text().map(Into::into)));
    Ok(())
}

/// The section's text with this hash: the present one, or one from history.
pub(super) fn version_of(
    project: &Project<'_>,
    section: Section,
    sha256: Digest,
) -> Result<Rc<Content>> {
    match project.content(section)? {
        Some(current) if current.digest == sha256 => Ok(current),
        _ => project.history(section)?.read(sha256).map(Rc::new),
    }
}

fn earlier_versions(project: &Project<'_>, section: Section) -> Result<Vec<Version>> {
    let (history, mut versions) = (project.history(section)?, Vec::new());
    for version in history.earlier(project.sha256(section)?) {
        let (saved, bytes) = (Some(version.saved.clone()), history.size(version)?);
        versions.push(Version { sha256: version.sha256, saved, bytes });
    }
    Ok(versions)
}

fn outline_entries(text: &str) -> Vec<OutlineEntry> {
    let entries = outline(text).into_iter().map(|heading| OutlineEntry {
        level: heading.level.into(),
        title: heading.title,
        offset: heading.offset,
        chars: text[heading.bytes].chars().count(),
    });
    entries.collect()
}

fn record(project: &Project<'_>, section: Section) -> Result<Body> {
    Ok(match section {
        Section::Tasks => Body::Tasks(project.list::<TaskList>()?.tasks),
        Section::Costs => Body::Costs(project.list::<CostLog>()?.costs),
        Section::Takes => Body::Takes(project.list::<TakeLog>()?.takes),
        Section::FeedbackLog => Body::Verdicts(dated_verdicts(project)?),
        Section::Budget => Body::Budget(project.record()?),
        Section::QaMetadata => Body::Qa(project.record()?.zip(Some(project.qa_status()?))),
        Section::Approval => {
            Body::Approval(project.record()?.zip(Some(approval::status(project)?)))
        }
        _ => Body::Manifest(project.manifest()?.clone()),
    })
}
