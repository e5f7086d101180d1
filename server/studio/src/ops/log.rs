//! The log of commits, for `read_project` and for the owner's `log`.

use jiff::Timestamp;

use super::prelude::*;
use crate::store::LogEntry;

#[derive(Default, Serialize)]
pub struct LogEntries {
    /// The newest first.
    pub entries: Vec<LogEntry>,
    /// The files of the entries that cannot be read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub damaged: Vec<String>,
}

/// The commits of one project, or of every project and the memory. A project whose folder is gone
/// still has its log.
pub fn log(studio: &Studio, slug: Option<&Slug>, since: Option<&str>) -> Result<LogEntries> {
    let since = since.map(|text| dates::period("since", text, &studio.zone())).transpose()?;
    studio.check_folders()?;
    let subjects = match slug {
        Some(slug) => vec![Subject::Project(slug.clone())],
        None => studio.store.subjects()?,
    };
    let (mut dated, mut damaged) = (Vec::new(), Vec::new());
    for subject in subjects.iter().filter(|subject| **subject != Subject::Library) {
        let (mut log, mut latest) = (studio.store.log(subject)?, Timestamp::MIN);
        damaged.append(&mut log.damaged);
        for entry in log.entries {
            // A clock can be set back, and a project's commits must stay in their order.
            let time = entry.time.parse().unwrap_or(latest);
            latest = latest.max(time);
            dated.push((latest, time, entry));
        }
    }
    if let Some(slug) = slug.filter(|_| dated.is_empty() && damaged.is_empty()) {
        studio.store.read_unchecked(slug)?;
    }
    dated.retain(|(_, time, _)| since.is_none_or(|(first, _)| *time >= first));
    dated.sort_by_key(|(place, ..)| *place);
    Ok(LogEntries { entries: dated.into_iter().rev().map(|(.., entry)| entry).collect(), damaged })
}

/// A project's log and its revision.
pub fn project_log(studio: &Studio, slug: &Slug) -> Result<(LogEntries, Revision)> {
    let project = studio.read(slug)?;
    Ok((log(studio, Some(slug), None)?, project.revision()?.clone()))
}
