//! `studio_status`.

use hermes_studio_policy::stage::Stage;
use hermes_studio_policy::{Code, Refusal, Section, Word};
use serde_json::{Value, json};

use crate::store::records::{Budget, CostLog, FeedbackLog, TaskList};
use crate::store::{Project, Summary};
use crate::{Studio, clock, page, search};

pub(super) fn status(
    studio: &Studio,
    stage: Option<Stage>,
    query: Option<&str>,
    offset: usize,
) -> Result<Value, Refusal> {
    let (mut projects, damaged) =
        studio.store.each(|project| Ok((project.slug.clone(), summary(project)?)))?;
    let words: Vec<String> =
        query.unwrap_or_default().split_whitespace().map(search::fold).collect();
    projects.retain(|(slug, summary)| {
        let has = |word: &String| {
            slug.as_str().contains(word) || search::fold(&summary.title).contains(word)
        };
        stage.is_none_or(|stage| stage == summary.stage) && words.iter().all(has)
    });
    projects.sort_by(|a, b| b.1.updated_ns.cmp(&a.1.updated_ns).then(a.0.cmp(&b.0)));

    let knowledge = studio.knowledge.counts();
    let mut problems: Vec<Value> = damaged.iter().map(|problem| json!(problem)).collect();
    let file_problem = |file: &str, message: String| json!({"file": file, "code": Code::Corrupt, "message": message});
    problems.extend(studio.settings.unknown.iter().map(|key| {
        file_problem(
            "studio.toml",
            format!("studio.toml has the unknown key `{key}`, which is ignored."),
        )
    }));
    problems.extend(
        knowledge.problems.iter().map(|skipped| {
            file_problem(&skipped.file, format!("{} {}", skipped.file, skipped.cause))
        }),
    );
    let (kinds, read_only): (Vec<Section>, Vec<Section>) =
        Section::ALL.iter().partition(|section| section.is_document());
    let mut head = json!({
        "stages": Stage::ALL,
        "document_kinds": kinds,
        "read_only_sections": read_only,
        "guidance_modules": studio.guidance_modules(),
        "knowledge": knowledge.entries,
        "sandbox": studio.sandbox(),
        "problems": problems,
        "project_count": projects.len(),
    });
    page::fit(&mut head, page::BUDGET / 2);
    page::items(head, "projects", &projects, offset, |(slug, summary)| {
        Ok(json!({
            "slug": slug,
            "title": summary.title,
            "stage": summary.stage,
            "qa": summary.qa,
            "open_tasks": summary.open_tasks,
            "updated": clock::show(summary.updated_ns),
        }))
    })
}

/// Reads every record, so that a damaged one is found; and only once while no file changes.
fn summary(project: &Project<'_>) -> Result<Summary, Refusal> {
    let inventory = project.inventory()?;
    if let Some(summary) = inventory.summary.get() {
        return Ok(summary.clone());
    }
    let manifest = project.manifest()?;
    project.record::<Budget>()?;
    project.record::<CostLog>()?;
    project.record::<FeedbackLog>()?;
    let summary = Summary {
        title: manifest.title.clone(),
        stage: manifest.stage,
        qa: project.qa_status()?,
        open_tasks: project.list::<TaskList>()?.tasks.iter().filter(|task| task.is_open()).count(),
        updated_ns: inventory.files.iter().map(|file| file.modified_ns).max().unwrap_or_default(),
    };
    Ok(inventory.summary.get_or_init(|| summary).clone())
}
