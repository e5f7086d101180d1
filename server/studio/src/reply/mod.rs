//! Turns the typed results of `ops` into the JSON of a reply, in pages that fit the reply limit.
//! Only this layer knows of that limit.

mod context;
mod envelope;
mod files;
mod overview;
mod page;
mod read;

pub use self::context::context;
pub use self::envelope::{render, shorten};
pub use self::files::{file_list, viewed, viewed_upload};
pub use self::overview::overview;
pub use self::read::read;
use crate::findings::{Explained, Finding};
use crate::ops::{
    Attempt, Check, Committed, Entry, LogEntries, Module, Search, ShownNote, Status, Tasks,
};
use crate::prelude::*;

/// The `result` of a reply, or its `error`.
pub type Outcome = Result<Value>;

/// The most that the list of modules may cost in a page of the module `start`.
const MODULES_COST: usize = 3_000;
/// The most that the list of a skill's files may cost in a page of that skill.
const FILES_COST: usize = 6_000;
/// The most that the notes may cost there.
const NOTES_COST: usize = 14_000;
/// The most that the ids in `next` may cost, so that a page has room for the tasks.
const NEXT_COST: usize = 2_000;
/// `skipped` comes with every search, so it is kept short.
const SKIPPED_FILES: usize = 20;

/// A result that has no pages. If it is too long, its lists and texts are cut.
pub fn whole(result: impl Serialize) -> Outcome {
    Ok(page::fitted(json!(result), page::BUDGET))
}

/// The same for a call that may need the owner's answer.
pub fn or_question(attempt: Attempt<impl Serialize>) -> Result<Attempt<Value>> {
    Ok(attempt.map(|result| page::fitted(json!(result), page::BUDGET)))
}

pub fn status(status: Status, sandbox: &Value, offset: usize) -> Outcome {
    let (kinds, read_only): (Vec<Section>, Vec<Section>) =
        Section::ALL.iter().partition(|section| section.is_document());
    let head = json!({
        "stages": Stage::ALL,
        "document_kinds": kinds,
        "read_only_sections": read_only,
        "guidance_modules": status.guidance_modules,
        "knowledge": Value::from_iter(status.knowledge),
        "sandbox": sandbox,
        "clients": status.clients,
        "problems": status.problems,
        "project_count": status.projects.len(),
    });
    page::items(page::fitted(head, page::BUDGET / 2), "projects", &status.projects, offset)
}

pub fn log((log, revision): (LogEntries, Revision), offset: usize) -> Outcome {
    let mut head =
        json!({"section": "log", "revision": revision, "entry_count": log.entries.len()});
    if !log.damaged.is_empty() {
        head["damaged"] = log.damaged.into();
    }
    page::items(head, "entries", &log.entries, offset)
}

pub fn search(mut search: Search) -> Outcome {
    let omitted = page::keep_first(&mut search.skipped, SKIPPED_FILES);
    whole(page::with_omitted(
        json!({"results": search.results, "unmatched": search.unmatched, "skipped": search.skipped}),
        omitted,
    ))
}

pub fn entry(entry: Entry, offset: usize) -> Outcome {
    page::text(json!(entry), &entry.text, offset)
}

pub fn notes(notes: &[ShownNote], offset: usize) -> Outcome {
    page::items(json!({"note_count": notes.len()}), "notes", notes, offset)
}

pub fn guidance((module, notes): (Module, Option<Vec<ShownNote>>), offset: usize) -> Outcome {
    let mut head = json!({"module": module.name});
    if let Some(names) = module.all_modules {
        head["guidance_modules"] = names.into();
        head = page::fitted(head, MODULES_COST);
    }
    if !module.files.is_empty() {
        head["files"] = module.files.into();
        head = page::fitted(head, FILES_COST);
    }
    // The notes come once, with the first page.
    if let Some(notes) = notes.filter(|_| offset == 0) {
        let (shown, omitted) = context::notes_within(&notes, NOTES_COST);
        head["memory"] = shown.into();
        let omitted = omitted + head["omitted"].as_u64().unwrap_or(0) as usize;
        head = page::with_omitted(head, omitted);
    }
    if !module.problems.is_empty() {
        head["problems"] =
            json!(Vec::from_iter(module.problems.iter().cloned().map(Explained::from)));
    }
    head["origin"] = if module.from_studio { "studio" } else { "built_in" }.into();
    head["sha256"] = json!(module.sha256);
    page::text(head, &module.text, offset)
}

pub fn task_list((mut list, revision): (Tasks, Revision), offset: usize) -> Outcome {
    let omitted = cut_next(&mut list);
    let head = page::with_omitted(json!({"next": list.next, "revision": revision}), omitted);
    page::items(head, "tasks", &list.tasks, offset)
}

pub fn task_change(mut change: Committed<Tasks>) -> Outcome {
    let omitted = cut_next(&mut change.result);
    whole(page::with_omitted(json!(change), omitted))
}

pub fn check(check: Check, offset: usize) -> Outcome {
    let head = json!({
        "passed": check.structure.blockers.is_empty(),
        "can_package": check.package_blockers.is_empty(),
        "package_blockers": Vec::from_iter(check.package_blockers.iter().map(Finding::from)),
        "revision": check.revision,
        "qa": check.qa,
        "approval": check.approval,
        "objections": Vec::from_iter(check.objections.iter().map(Finding::from)),
        "leaves": check.leaves(),
        "video_generated": check.structure.video_generated,
        "deliverables_path": check.deliverables_path,
        "blockers": Vec::from_iter(check.structure.blockers.iter().map(Finding::from)),
        "warnings": check.structure.warnings,
        "skipped": check.skipped,
        "cleaned": check.cleaned,
    });
    page::items(head, "files", &Vec::from_iter(check.deliverables.iter().map(file)), offset)
}

/// A deliverable as the check and `status` list it.
pub fn file(file: &FileInfo) -> Value {
    json!({"path": file.path, "bytes": file.bytes, "sha256": file.sha256()})
}

/// Cuts `next` to its share of a reply, and gives the number of ids that went.
fn cut_next(tasks: &mut Tasks) -> usize {
    let mut spent = 0;
    let fitting = tasks.next.iter().take_while(|id| {
        spent += page::text_cost(id) + 5;
        spent <= NEXT_COST
    });
    let count = fitting.count();
    page::keep_first(&mut tasks.next, count)
}
