//! `studio_status`.

use super::clients;
use super::prelude::*;
use crate::knowledge::Skipped;
use crate::search;
use crate::spending::Totals;
use crate::store::{MEMORY_FILE, SkippedProject};

pub struct Status {
    /// The most recently changed first.
    pub projects: Vec<ProjectRow>,
    /// Of the whole studio, whatever the filters.
    pub clients: Vec<Client>,
    pub problems: Vec<Problem>,
    /// The name of each collection, with its number of entries.
    pub knowledge: Vec<(&'static str, usize)>,
    pub guidance_modules: Vec<String>,
}

#[derive(Serialize)]
pub struct ProjectRow {
    pub slug: Slug,
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client: Option<Client>,
    pub stage: Stage,
    pub qa: qa::Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub qa_authority: Option<Authority>,
    pub open_tasks: usize,
    pub due: Option<String>,
    pub updated: String,
    #[serde(skip)]
    created: String,
    #[serde(skip)]
    updated_ns: i128,
    #[serde(skip)]
    pub budget: Totals,
    #[serde(skip)]
    missing: Vec<Warning>,
}

/// Something in the studio that the owner has to fix.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Problem {
    Project(SkippedProject),
    File {
        file: String,
        code: Code,
        message: String,
    },
    /// A file that is missing, or of a format that is not searched. No call is refused with its `code`.
    Notice {
        file: String,
        code: &'static str,
        message: String,
    },
}

impl Problem {
    pub fn message(&self) -> &str {
        match self {
            Self::Project(skipped) => &skipped.cause.message,
            Self::File { message, .. } | Self::Notice { message, .. } => message,
        }
    }

    pub(super) fn in_memory(Refusal { code, message, .. }: Refusal) -> Self {
        Self::File { file: MEMORY_FILE.into(), code, message }
    }

    fn in_knowledge(Skipped { file, cause, is_unsupported }: Skipped) -> Self {
        if !is_unsupported {
            return Self::in_file(&file, &cause);
        }
        Self::Notice { message: format!("{file} {cause}"), file, code: "unsupported" }
    }

    fn in_file(file: &str, cause: &str) -> Self {
        Self::File { file: file.into(), code: Code::Corrupt, message: format!("{file} {cause}") }
    }
}

/// `query` keeps the projects that have each of its words in their slug or title, and `whose` those
/// that it includes.
pub fn status(
    studio: &Studio,
    stage: Option<Stage>,
    query: Option<&str>,
    whose: Reach<'_>,
) -> Result<Status> {
    limits::note("query", query)?;
    studio.check_folders()?;
    clients::check_client(studio, whose)?;
    let (mut projects, skipped) = studio.store.each(row)?;
    let named = projects.iter().filter_map(|row| Some((row.created.clone(), row.client.clone()?)));
    let clients = clients::Known::with(studio, named).0.into_values().collect();
    let words: Vec<_> = query.unwrap_or_default().split_whitespace().map(search::fold).collect();
    projects.retain(|row| {
        let has = |word: &String| {
            row.slug.as_str().contains(word) || search::fold(&row.title).contains(word)
        };
        stage.is_none_or(|stage| stage == row.stage)
            && words.iter().all(has)
            && whose.includes(row.client.as_ref())
    });
    projects.sort_by(|a, b| b.updated_ns.cmp(&a.updated_ns).then(a.slug.cmp(&b.slug)));

    let knowledge = studio.knowledge.counts();
    let mut problems: Vec<_> = skipped.into_iter().map(Problem::Project).collect();
    problems.extend(studio.unknown_settings.iter().map(|key| {
        Problem::in_file("studio.toml", &format!("has the unknown key `{key}`, which is ignored."))
    }));
    for warning in projects.iter().flat_map(|row| &row.missing) {
        let Warning::FileMissing { slug, path } = warning else { continue };
        let Finding { code, message, .. } = warning.clone().into();
        problems.push(Problem::Notice { file: format!("projects/{slug}/{path}"), code, message });
    }
    let guidance = studio.guidance();
    problems.extend(guidance.problems().iter().map(|it| Problem::File {
        file: it.file.clone(),
        code: it.cause.code,
        message: it.cause.message.clone(),
    }));
    problems.extend(knowledge.problems.into_iter().map(Problem::in_knowledge));
    problems.extend(studio.store.shared.memory().err().map(Problem::in_memory));
    Ok(Status {
        projects,
        clients,
        problems,
        knowledge: knowledge.entries,
        guidance_modules: guidance.modules(),
    })
}

/// Reads every record, so that a damaged one is found.
fn row(project: &Project<'_>) -> Result<ProjectRow> {
    let (updated_ns, manifest) = (project.inventory()?.updated_ns(), project.manifest()?);
    let budget = spending::totals(project)?;
    project.record::<FeedbackLog>()?;
    project.record::<Approval>()?;
    Ok(ProjectRow {
        slug: project.slug.clone(),
        title: manifest.title.clone(),
        client: manifest.client(),
        stage: manifest.stage,
        qa: project.qa_status()?,
        qa_authority: project.record()?.as_ref().map(QaRecord::authority),
        open_tasks: project.open_tasks()?.len(),
        due: dates::due(manifest).map(|day| day.to_string()),
        updated: clock::show(updated_ns),
        created: manifest.created.clone(),
        updated_ns,
        budget,
        // A log that cannot be read is no reason to leave the project out.
        missing: project.missing_warnings().unwrap_or_default(),
    })
}
