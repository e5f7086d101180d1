//! The reply to `read_project`'s overview: the start of each list, and what to do next.

use hermes_studio_policy::findings::{Blocker, Warning};
use hermes_studio_policy::inventory::FileInfo;
use hermes_studio_policy::objections::{Objection, Subject};
use hermes_studio_policy::records::QaRecord;
use hermes_studio_policy::stage::Stage;
use hermes_studio_policy::{Finding, Result, Section, tasks};
use serde_json::{Value, json};

use super::page;
use crate::ops::{Overview, ProjectState};

/// How much of each list and text is shown. The sections themselves have the rest.
const TASKS: usize = 40;
const ARTIFACTS: usize = 100;
const VERDICTS: usize = 5;
const FILES: usize = 20;
const EXCERPT_CHARS: usize = 1_500;

pub fn overview(Overview { mut state, brief, journal }: Overview) -> Result<Value> {
    let next_steps = next_steps(&state);
    let artifact = |file: &FileInfo| {
        let name = file.path.split_once('/').map_or(file.path.as_str(), |(_, name)| name);
        json!({"name": name, "bytes": file.bytes, "sha256": file.sha256()})
    };
    let artifacts =
        state.check.deliverables.iter().filter(|file| Section::at(&file.path).is_none());
    let mut artifacts: Vec<_> = artifacts.map(artifact).collect();
    state.tasks.retain(|task| task.is_open());
    let omitted = page::keep_first(&mut artifacts, ARTIFACTS)
        + page::keep_first(&mut state.withheld, FILES)
        + page::keep_first(&mut state.tasks, TASKS)
        + page::keep_first(&mut state.exports, FILES);
    let data = json!({
        "slug": state.slug,
        "title": state.manifest.title,
        "stage": state.manifest.stage,
        "qa": state.check.qa,
        "qa_authority": state.review.as_ref().map(QaRecord::authority),
        "approval": state.check.approval,
        "target_kind": state.manifest.target_kind,
        "created": state.manifest.created,
        "next_steps": next_steps,
        "documents": state.documents,
        "artifacts": artifacts,
        "deliverables_path": state.check.deliverables_path,
        "withheld": state.withheld,
        "open_tasks": state.tasks,
        "recent_feedback": Vec::from_iter(state.verdicts.iter().rev().take(VERDICTS)),
        "budget": state.totals,
        "exports": state.exports,
        "brief_start": excerpt(brief, start_of),
        "journal_end": excerpt(journal, end_of),
    });
    let result = json!({"section": "overview", "exists": true, "sha256": null, "revision": state.check.revision, "next_offset": null, "data": data});
    // A list is cut at its end, so the verdicts stand newest first until the cutting is done.
    let mut result = page::fitted(page::with_omitted(result, omitted), page::BUDGET);
    if let Some(latest) = result["data"]["recent_feedback"].as_array_mut() {
        latest.reverse();
    }
    Ok(result)
}

/// What stands between the project and a package, in the order in which to do it.
fn next_steps(state: &ProjectState) -> Vec<String> {
    if state.manifest.stage == Stage::Archived {
        return vec![
            "The project is archived. To work on it again, call set_project_stage.".into(),
        ];
    }
    let in_words = |blocker: &Blocker| Finding::from(blocker.clone()).message;
    let is_blocker = |verdict: &String| {
        state.check.objections.iter().any(|blocker| {
            matches!(blocker, Blocker::OwnerObjection(Objection { subject: Subject::File { id, .. }, .. }) if id == verdict)
        })
    };
    let unanswered = state.check.structure.warnings.iter().filter_map(|warning| match warning {
        Warning::FeedbackUnresolved { id, target, reason, .. } if !is_blocker(id) => {
            Some(format!("Answer {id} on `{target}`: {}", page::prefix(reason, 200)))
        }
        _ => None,
    });
    let objections = state.check.objections.iter().take(5).map(in_words);
    let mut steps: Vec<_> = objections.chain(unanswered.take(3)).collect();
    let mut startable = tasks::startable(&state.tasks);
    startable.truncate(10);
    if !startable.is_empty() {
        steps.push(format!("These tasks can start: {}.", startable.join(", ")));
    }
    let blockers = state.check.structure.blockers.iter().take(5).chain(&state.unfinished);
    steps.extend(blockers.map(in_words));
    if state.blockers().next().is_none() {
        steps.push(String::from(match state.manifest.stage {
            Stage::Ready if state.is_packaged() => {
                "The current package is in `exports`. Give the owner its path."
            }
            Stage::Ready => "Call project_delivery with the action \"package\".",
            _ => "Call set_project_stage with `ready`, then package.",
        }));
    }
    steps
}

/// Part of a document, or in brackets why it cannot be read.
fn excerpt(text: Result<Option<String>>, cut: fn(&str) -> String) -> Option<String> {
    text.map_or_else(
        |refusal| Some(format!("[{}]", refusal.message)),
        |text| text.as_deref().map(cut),
    )
}

fn start_of(text: &str) -> String {
    let cut = text.char_indices().nth(EXCERPT_CHARS);
    cut.map_or(text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// The excerpt starts on a new line if that loses less than half of it.
fn end_of(text: &str) -> String {
    let Some((start, _)) = text.char_indices().nth_back(EXCERPT_CHARS) else {
        return text.into();
    };
    let end = &text[start..];
    let line = end.find('\n').filter(|line| *line < end.len() / 2);
    format!("…{}", &end[line.unwrap_or(0)..])
}
