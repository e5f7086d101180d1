//! `read_project`'s overview: all that resuming work needs, in one call.

use hermes_studio_policy::stage::Stage;
use hermes_studio_policy::tasks::{self, Task};
use hermes_studio_policy::{Code, Refusal, Section, qa, verdicts};
use serde_json::{Map, Value, json};

use super::{budget, delivery, review};
use crate::package::Plan;
use crate::store::records::{FeedbackLog, TaskList};
use crate::store::{DELIVERABLES, EXPORTS, Project, WITHHELD, shown};
use crate::{Studio, page};

/// How much of each list and text is shown. The sections themselves have the rest.
const TASKS: usize = 40;
const ARTIFACTS: usize = 100;
const VERDICTS: usize = 5;
const FILES: usize = 20;
const EXCERPT_CHARS: usize = 1_500;

pub(super) fn overview(studio: &Studio, project: &Project<'_>) -> Result<Value, Refusal> {
    let (manifest, inventory, qa) =
        (project.manifest()?, project.inventory()?, project.qa_status()?);
    let (tasks, log) = (project.list::<TaskList>()?.tasks, project.list::<FeedbackLog>()?);
    let documents: Map<_, _> = inventory
        .documents()
        .map(|(kind, item)| {
            (kind.to_string(), json!({"sha256": item.sha256(), "bytes": item.bytes}))
        })
        .collect();
    let artifacts =
        inventory.deliverables().filter(|item| Section::at(&item.path).is_none()).map(|item| {
            let name = item.path.split_once('/').map_or(item.path.as_str(), |(_, name)| name);
            json!({"name": name, "bytes": item.bytes, "sha256": item.sha256()})
        });
    let open_tasks = tasks.iter().filter(|task| task.is_open()).map(|task| json!(task));
    let withheld = project.entries(WITHHELD)?.into_iter().map(|path| shown(&path).into());
    let latest = &log.verdicts[log.verdicts.len().saturating_sub(VERDICTS)..];
    let exports = exports(studio, project, qa)?;
    let is_packaged = exports.iter().any(|export| export["current"] == true);

    let mut omitted = 0;
    let mut first = |limit: usize, items: &mut dyn Iterator<Item = Value>| {
        let shown: Value = items.take(limit).collect();
        omitted += items.count();
        shown
    };
    let data = json!({
        "slug": project.slug,
        "title": manifest.title,
        "stage": manifest.stage,
        "qa": qa,
        "target_kind": manifest.target_kind,
        "created": manifest.created,
        "next_steps": next_steps(project, &tasks, &log, is_packaged)?,
        "documents": documents,
        "artifacts": first(ARTIFACTS, &mut { artifacts }),
        "deliverables_path": studio.absolute(&project.slug, DELIVERABLES),
        "withheld": first(FILES, &mut { withheld }),
        "open_tasks": first(TASKS, &mut { open_tasks }),
        "recent_feedback": latest.iter().rev().map(|verdict| review::show(project, verdict)).collect::<Result<Value, _>>()?,
        "budget": budget::totals(&studio.settings, project)?,
        "exports": first(FILES, &mut exports.into_iter()),
        "brief_start": excerpt(project, Section::Brief, start_of)?,
        "journal_end": excerpt(project, Section::Journal, end_of)?,
    });
    let mut result = json!({"section": "overview", "exists": true, "sha256": null, "revision": inventory.revision, "next_offset": null, "data": data});
    if omitted > 0 {
        result["omitted"] = omitted.into();
    }
    // A list is cut at its end, so the verdicts stand newest first until the cutting is done.
    page::fit(&mut result, page::BUDGET);
    if let Some(latest) = result["data"]["recent_feedback"].as_array_mut() {
        latest.reverse();
    }
    Ok(result)
}

/// The packages, newest first. One is current while packaging would give the same content.
pub(super) fn exports(
    studio: &Studio,
    project: &Project<'_>,
    qa: qa::Status,
) -> Result<Vec<Value>, Refusal> {
    let mut files = match project.files_in(EXPORTS) {
        Err(refusal) if refusal.code == Code::UnsafePath => Vec::new(),
        files => files?,
    };
    files.retain(|(name, _)| name.ends_with(".zip") && !name.starts_with('.'));
    files.sort_by_key(|(name, meta)| std::cmp::Reverse((meta.mtime_ns, name.clone())));
    let plan =
        (qa == qa::Status::Current && !files.is_empty()).then(|| Plan::new(project)).transpose()?;
    let show = |(name, meta): (String, hermes_studio_sandbox::Meta)| {
        let rel = format!("{EXPORTS}/{name}");
        let current = plan
            .as_ref()
            .is_some_and(|plan| project.open(rel.as_ref()).is_ok_and(|file| plan.made(file)));
        json!({"path": studio.absolute(&project.slug, &rel), "bytes": meta.size, "current": current})
    };
    Ok(files.into_iter().map(show).collect())
}

/// What stands between the project and a package, in the order in which to do it.
fn next_steps(
    project: &Project<'_>,
    tasks: &[Task],
    log: &FeedbackLog,
    is_packaged: bool,
) -> Result<Vec<String>, Refusal> {
    let (stage, inventory) = (project.manifest()?.stage, project.inventory()?);
    if stage == Stage::Archived {
        return Ok(vec![
            "The project is archived. To work on it again, call set_project_stage.".into(),
        ]);
    }
    let mut steps = Vec::new();
    let objections = verdicts::unanswered(&log.verdicts, |target| inventory.hash_of(target));
    steps.extend(objections.iter().take(3).map(|verdict| {
        let target = verdict.item.target.as_deref().unwrap_or_default();
        format!("Answer {} on `{target}`: {}", verdict.id, page::prefix(&verdict.item.reason, 200))
    }));
    let startable = tasks::startable(tasks);
    if !startable.is_empty() {
        steps.push(format!(
            "These tasks can start: {}.",
            startable[..startable.len().min(10)].join(", ")
        ));
    }
    let blockers = delivery::structure(project)?.blockers.into_iter().take(5);
    let gate = hermes_studio_policy::stage::ready_blockers(project.qa_status()?, tasks);
    let blockers: Vec<_> = blockers.chain(gate).map(|blocker| blocker.message).collect();
    steps.extend(match (blockers.is_empty(), stage, is_packaged) {
        (false, ..) => blockers,
        (_, Stage::Ready, true) => {
            vec!["The current package is in `exports`. Give the owner its path.".into()]
        }
        (_, Stage::Ready, false) => {
            vec!["Call project_delivery with the action \"package\".".into()]
        }
        _ => vec!["Call set_project_stage with `ready`, then package.".into()],
    });
    Ok(steps)
}

/// Part of a document. One that cannot be read says why, instead of failing the overview.
fn excerpt(
    project: &Project<'_>,
    section: Section,
    cut: fn(&str) -> String,
) -> Result<Value, Refusal> {
    match project.text(section) {
        Ok(text) => Ok(text.as_deref().map(cut).into()),
        Err(refusal) if refusal.code == Code::Io => Err(refusal),
        Err(refusal) => Ok(format!("[{}]", refusal.message).into()),
    }
}

fn start_of(text: &str) -> String {
    text.char_indices()
        .nth(EXCERPT_CHARS)
        .map_or(text.into(), |(end, _)| format!("{}…", &text[..end]))
}

fn end_of(text: &str) -> String {
    let Some((start, _)) = text.char_indices().nth_back(EXCERPT_CHARS) else {
        return text.into();
    };
    let end = &text[start..];
    format!(
        "…{}",
        end.find('\n').filter(|line| *line < end.len() / 2).map_or(end, |line| &end[line..])
    )
}
