//! `read_project`, for every section but the overview.

use std::rc::Rc;

use hermes_studio_policy::{Digest, Refusal, Role, Section};
use serde::Serialize;
use serde_json::{Value, json};

use crate::store::records::{Budget, CostLog, FeedbackLog, QaRecord, TaskList};
use crate::store::{Content, Project};
use crate::text::outline::{Heading, outline};
use crate::{View, page, search};

pub(super) fn validate(section: Section, view: &View) -> Result<(), Refusal> {
    if section.role() != Role::Record
        || matches!(view, View::Content { version: None, heading: None })
    {
        return Ok(());
    }
    Err(Refusal::invalid(
        format!(
            "`section` is `{section}`, a record; `view`, `version` and `heading` work on texts."
        ),
        "Read it with `slug` and `section` alone.",
    ))
}

pub(super) fn read(
    project: &Project<'_>,
    section: Section,
    view: &View,
    offset: usize,
) -> Result<Value, Refusal> {
    let current = project.content(section)?;
    let sha256 = current.as_ref().map(|content| content.digest);
    let mut head = json!({"section": section, "exists": current.is_some(), "sha256": sha256, "revision": project.revision()?});
    let version = |sha: Digest| match &current {
        Some(content) if content.digest == sha => Ok(content.clone()),
        _ => project.history(section)?.read(sha).map(Rc::new),
    };
    let chosen = match view {
        _ if section.role() == Role::Record => return record(project, section, head, offset),
        View::History => {
            let history = project.history(section)?;
            return page::items(head, "versions", &history.earlier(sha256), offset, |version| {
                Ok(
                    json!({"sha256": version.sha256, "saved": version.saved, "bytes": history.size(version)?}),
                )
            });
        }
        View::Diff { version: from } => {
            head["version"] = json!(from);
            return page::text(head, &diff(&*version(*from)?, current.as_deref())?, offset);
        }
        View::Content { version: Some(sha), .. } | View::Outline { version: Some(sha) } => {
            // `sha256` is always that of the whole being paged; a save needs the other one.
            (head["exists"], head["sha256"]) = (true.into(), json!(sha));
            (head["version"], head["current_sha256"]) = (json!(sha), json!(sha256));
            Some(version(*sha)?)
        }
        _ => current.clone(),
    };
    let text = chosen.as_deref().map(Content::text).transpose()?.unwrap_or_default();
    match view {
        View::Outline { .. } => page::items(head, "headings", &outline(&text), offset, |heading| {
            let chars = text[heading.bytes.clone()].chars().count();
            Ok(
                json!({"level": heading.level, "title": heading.title, "offset": heading.offset, "chars": chars}),
            )
        }),
        View::Content { heading: Some(wanted), .. } if chosen.is_some() => {
            let headings = outline(&text);
            let (heading, others) = find_heading(&headings, wanted)?;
            head["heading"] = page::prefix(&heading.title, 1_000).into();
            if !others.is_empty() {
                head["same_heading_at"] = others.into();
            }
            page::text(head, &text[heading.bytes.clone()], offset)
        }
        _ => page::text(head, &text, offset),
    }
}

fn record(
    project: &Project<'_>,
    section: Section,
    mut head: Value,
    offset: usize,
) -> Result<Value, Refusal> {
    fn list<T: Serialize>(head: Value, items: &[T], offset: usize) -> Result<Value, Refusal> {
        page::items(head, "data", items, offset, |item| Ok(json!(item)))
    }
    head["next_offset"] = Value::Null;
    head["data"] = match section {
        Section::Tasks => return list(head, &project.list::<TaskList>()?.tasks, offset),
        Section::Costs => return list(head, &project.list::<CostLog>()?.costs, offset),
        Section::FeedbackLog => {
            return page::items(
                head,
                "data",
                &project.list::<FeedbackLog>()?.verdicts,
                offset,
                |verdict| super::review::show(project, verdict),
            );
        }
        Section::Budget => json!(project.record::<Budget>()?),
        Section::QaMetadata => {
            let mut data = json!(project.record::<QaRecord>()?);
            if data.is_object() {
                data["qa"] = json!(project.qa_status()?);
                data["identity_verified"] = false.into();
            }
            data
        }
        _ => json!(project.manifest()?),
    };
    Ok(head)
}

/// The first heading called `wanted`, or else the first that contains it, as whole words if any
/// does and never as part of a number; and the offsets of the others that match as well.
fn find_heading<'a>(
    headings: &'a [Heading],
    wanted: &str,
) -> Result<(&'a Heading, Vec<usize>), Refusal> {
    let key = |title: &str| search::fold(title.trim());
    let bare = key(wanted.trim().trim_start_matches('#'));
    let matching = |is_match: &dyn Fn(&str) -> bool| {
        let mut matches = headings.iter().filter(|heading| is_match(&key(&heading.title)));
        Some((matches.next()?, matches.take(20).map(|other| other.offset).collect()))
    };
    let exact = key(wanted);
    matching(&|title| title == exact || title == bare)
        .or_else(|| matching(&|title| contains_whole(title, &bare, char::is_alphanumeric)))
        .or_else(|| matching(&|title| contains_whole(title, &bare, char::is_numeric)))
        .ok_or_else(|| {
            let titles = headings.iter().map(|heading| page::prefix(&heading.title, 200));
            Refusal::not_found(
                "heading",
                wanted,
                titles,
                "The view \"outline\" lists the headings.",
            )
        })
}

/// Whether `part` is in `title` without splitting a run of the characters that `joins` accepts.
fn contains_whole(title: &str, part: &str, joins: fn(char) -> bool) -> bool {
    let splits = |at: usize| title[..at].ends_with(joins) && title[at..].starts_with(joins);
    !part.is_empty()
        && title.match_indices(part).any(|(at, _)| !splits(at) && !splits(at + part.len()))
}

fn diff(old: &Content, new: Option<&Content>) -> Result<String, Refusal> {
    let new_name = new.map_or("(none)".into(), |new| new.digest.to_string());
    let new_text = new.map(Content::text).transpose()?.unwrap_or_default();
    Ok(crate::unified_diff((&old.digest.to_string(), &old.text()?), (&new_name, &new_text)))
}
