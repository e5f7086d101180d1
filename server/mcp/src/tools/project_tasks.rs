//! The tool `project_tasks`.

use hermes_studio_core::tasks;
use hermes_studio_core::tasks::Status as TaskStatus;

use super::prelude::*;

pub(crate) const TOOL: Tool = Tool {
    name: "project_tasks",
    description: "List, add or update a project's tasks. list is the default. add needs title; set \
            needs id and expected_revision. Use items for several at once, all or none. Tasks \
            are optional, but open ones block the stage ready.",
    effect: Effect::Changes,
    takes: Args::FIELD.schema,
    call: Call::Text(call),
};

arguments! {
    struct Args<'a> {
        slug: Slug,
        action: &'a str => selects(|| vec!["list", "add", "set"]).optional(),
        id: Lazy<'a, String> => used_by(&["add", "set"]),
        title: Lazy<'a, String> => used_by(&["add", "set"]),
        status: Lazy<'a, TaskStatus> => used_by(&["add", "set"]),
        depends_on: Lazy<'a, Vec<String>> => never_none().used_by(&["add", "set"]),
        note: Lazy<'a, Text> => used_by(&["add", "set"]),
        items: Lazy<'a, Vec<Task<'a>>> => used_by(&["add", "set"]),
        expected_revision: Lazy<'a, Revision>,
        offset: usize,
    }

    struct Task<'a> {
        id: Lazy<'a, String>,
        title: Lazy<'a, String>,
        status: Option<TaskStatus>,
        depends_on: Option<Vec<String>> => never_none(),
        note: Option<Text>,
    }
}

fn call(studio: &Studio, given: &Given<'_>) -> Outcome {
    let args: Args<'_> = given.parse()?;
    let Args { slug, action, id, title, status, depends_on, note, items, .. } = args;
    // The tasks in `items`, or else the one that the call's own fields describe.
    let edits = || -> Result<Vec<_>> {
        let hint = "Put each task's fields inside its own item.";
        items.exclude(&[&id, &title, &status, &depends_on, &note], hint)?;
        let tasks = if items.is_filled_in() { items.need()? } else { vec![given.parse()?] };
        tasks.into_iter().map(|task| edit(task, action == "add")).collect()
    };
    match action {
        "add" => {
            let add = ops::AddTasks { slug, items: edits()? };
            reply::task_change(ops::add_tasks(studio, &add)?)
        }
        "set" => {
            let expected_revision = args.expected_revision.need()?;
            let set = ops::SetTasks { slug, items: edits()?, expected_revision };
            reply::task_change(ops::set_tasks(studio, &set)?)
        }
        _ => reply::task_list(ops::list_tasks(studio, &slug)?, args.offset),
    }
}

/// A new task needs a title, and any other an id.
fn edit(task: Task<'_>, is_new: bool) -> Result<tasks::Edit> {
    let key = if is_new { &task.title } else { &task.id };
    key.need()?;
    Ok(tasks::Edit {
        // A stored task may have any id, but nobody means to call a new one "None".
        id: task.id.get()?.filter(|_| !is_new || task.id.is_meant()),
        title: task.title.get()?,
        status: task.status,
        depends_on: task.depends_on,
        note: task.note.map(|note| note.0),
    })
}
