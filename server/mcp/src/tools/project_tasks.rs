//! The tool `project_tasks`.

use hermes_studio_policy::model::tasks;

use super::prelude::*;

pub(crate) const TOOL: Tool = Tool {
    name: "project_tasks",
    description: "List, add or update a project's tasks. list is the default. add needs title; set \
            needs id and expected_revision. Use items for several at once, all or none. Tasks \
            are optional, but open ones block the stage ready.",
    effect: Effect::Changes,
    fields: &[
        SLUG,
        Field::optional("action", Choice(|| vec!["list", "add", "set"])),
        TASK[0].used_by(ADD_OR_SET),
        TASK[1].used_by(ADD_OR_SET),
        TASK[2].used_by(ADD_OR_SET),
        TASK[3].used_by(ADD_OR_SET),
        TASK[4].used_by(ADD_OR_SET),
        Field::optional("items", List(&Object(&TASK))).used_by(ADD_OR_SET),
        Field::optional("expected_revision", Hash),
        OFFSET,
    ],
    selector: Some("action"),
    call: Call::Text(call),
};

const ADD_OR_SET: &[&str] = &["add", "set"];

const TASK: [Field; 5] = [
    Field::optional("id", Name),
    Field::optional("title", Name),
    Field::optional("status", Choice(keywords::<tasks::Status>)),
    Field::optional("depends_on", List(&Name)).never_none(),
    Field::optional("note", Text),
];

fn call(studio: &Studio, args: &Args<'_>) -> Outcome {
    let slug = args.need("slug")?;
    match args.need("action")? {
        "add" => reply::task_change(ops::add_tasks(
            studio,
            &ops::AddTasks { slug, items: edits(args, "title")? },
        )?),
        "set" => {
            let expected_revision = args.need("expected_revision")?;
            reply::task_change(ops::set_tasks(
                studio,
                &ops::SetTasks { slug, items: edits(args, "id")?, expected_revision },
            )?)
        }
        _ => reply::task_list(ops::list_tasks(studio, &slug)?, args.offset()?),
    }
}

/// The tasks in `items`, or else the one that the call's own fields describe. Each needs `key`.
fn edits(args: &Args<'_>, key: &str) -> Result<Vec<tasks::Edit>> {
    let read = |task: &Args<'_>| {
        if !task.has(key) {
            return Err(task.missing(key));
        }
        Ok(tasks::Edit {
            // A stored task may have any id, but nobody means to call a new one "None".
            id: task.get("id")?.filter(|_| key == "id" || task.has_real("id")),
            title: task.get("title")?,
            status: task.keyword("status")?,
            depends_on: task.get("depends_on")?,
            note: task.get("note")?,
        })
    };
    if !args.has("items") {
        return Ok(vec![read(args)?]);
    }
    let hint = "Put each task's fields inside its own item.";
    args.exclude("items", &TASK.map(|field| field.name), hint)?;
    args.each("items", read)
}
