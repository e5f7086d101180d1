//! The reply to `read_project`'s overview: the start of each list, and what to do next.

use super::page;
use crate::dates;
use crate::findings::Finding;
use crate::ops::Overview;
use crate::prelude::*;

/// How much of each list and text is shown. The sections themselves have the rest.
const TASKS: usize = 40;
const ARTIFACTS: usize = 100;
const VERDICTS: usize = 5;
const FILES: usize = 20;
const EXCERPT_CHARS: usize = 1_500;

pub fn overview(Overview { mut state, brief, journal }: Overview) -> Result<Value> {
    let next_steps = state.next_steps();
    let artifact = |file: &FileInfo| {
        let name = file.path.split_once('/').map_or(file.path.as_str(), |(_, name)| name);
        json!({"name": name, "bytes": file.bytes, "sha256": file.sha256()})
    };
    // The first release listed `image-prompts.md` here, before it had a kind.
    let is_artifact =
        |file: &&FileInfo| Section::at(&file.path).is_none_or(|kind| kind == Section::ImagePrompts);
    let artifacts = state.check.deliverables.iter().filter(is_artifact);
    let mut artifacts: Vec<_> = artifacts.map(artifact).collect();
    state.tasks.retain(|task| task.is_open());
    let omitted = page::keep_first(&mut artifacts, ARTIFACTS)
        + page::keep_first(&mut state.withheld, FILES)
        + page::keep_first(&mut state.tasks, TASKS)
        + page::keep_first(&mut state.exports, FILES);
    let mut data = json!({
        "slug": state.slug,
        "title": state.manifest.title,
        "stage": state.manifest.stage,
        "qa": state.check.qa,
        "qa_authority": state.review.as_ref().map(QaRecord::authority),
        "approval": state.check.approval,
        "target_kind": state.manifest.target_kind,
        "due": dates::due(&state.manifest).map(|day| day.to_string()),
        "published": dates::published(&state.manifest),
        "url": state.manifest.text("url"),
        "created": state.manifest.created,
        "next_steps": next_steps,
        "objections": Vec::from_iter(state.check.objections.iter().map(Finding::from)),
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
    if let Some(client) = state.manifest.client() {
        data["client"] = json!(client);
    }
    let result = json!({"section": "overview", "exists": true, "sha256": null, "revision": state.check.revision, "next_offset": null, "data": data});
    // A list is cut at its end, so the verdicts stand newest first until the cutting is done.
    let mut result = page::fitted(page::with_omitted(result, omitted), page::BUDGET);
    if let Some(latest) = result["data"]["recent_feedback"].as_array_mut() {
        latest.reverse();
    }
    Ok(result)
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
