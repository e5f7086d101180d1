//! `project_tasks`.

use super::prelude::*;
use crate::tasks;
use crate::tasks::{Edit, Task, TaskList};

/// The arguments of `add`.
#[derive(Serialize)]
pub struct AddTasks {
    pub slug: Slug,
    pub items: Vec<Edit>,
}

/// The arguments of `set`.
#[derive(Serialize)]
pub struct SetTasks {
    pub slug: Slug,
    pub items: Vec<Edit>,
    pub expected_revision: Revision,
}

#[derive(Serialize)]
pub struct Tasks {
    /// The ids of the project's tasks that can start.
    pub next: Vec<String>,
    /// Every task for a list, and for a change the tasks that it named.
    pub tasks: Vec<Task>,
}

/// What the receipt of a change keeps. The tasks themselves could be as large as their record.
#[derive(Default, Serialize, Deserialize)]
struct Named {
    tasks: Vec<TaskId>,
}

#[derive(Serialize, Deserialize)]
struct TaskId {
    id: String,
}

pub fn list_tasks(studio: &Studio, slug: &Slug) -> Result<(Tasks, Revision)> {
    let project = studio.read(slug)?;
    let tasks = project.list::<TaskList>()?.tasks;
    Ok((Tasks { next: tasks::startable(&tasks), tasks }, project.revision()?.clone()))
}

pub fn add_tasks(studio: &Studio, args: &AddTasks) -> Result<Committed<Tasks>> {
    let AddTasks { slug, items: edits } = args;
    limits::not_empty("items", edits)?;
    edits.iter().try_for_each(|edit| edit.validate(true))?;
    let call = Call::new("project_tasks add").keyed("AddTasks", args);
    let added = change(studio, slug, call, |project| tasks::add(project, edits))?;
    Ok(added.for_another("give it an `id` or a `title` of its own"))
}

pub fn set_tasks(studio: &Studio, args: &SetTasks) -> Result<Committed<Tasks>> {
    let SetTasks { slug, items: edits, expected_revision: expected } = args;
    limits::not_empty("items", edits)?;
    edits.iter().try_for_each(|edit| edit.validate(false))?;
    let call = Call::new("project_tasks set").keyed("SetTasks", args);
    change(studio, slug, call, |project| tasks::set(project, edits, expected))
}

fn change(
    studio: &Studio,
    slug: &Slug,
    call: Call,
    gate: impl FnOnce(&Project<'_>) -> Result<(Permit, Vec<String>)>,
) -> Result<Committed<Tasks>> {
    let decide = |tx: &mut Transaction<'_>| {
        let (permit, ids) = gate(tx)?;
        tx.keep(Named { tasks: ids.into_iter().map(|id| TaskId { id }).collect() });
        Ok(permit)
    };
    studio.begin(slug, call, CachedHashes::All)?.run(decide, |tx| {
        let (named, all) = (tx.kept::<Named>().tasks, tx.list::<TaskList>()?.tasks);
        let by_id: HashMap<_, _> = all.iter().map(|task| (&task.id, task)).collect();
        let tasks = named.iter().filter_map(|task| by_id.get(&task.id).copied().cloned());
        Ok(Tasks { next: tasks::startable(&all), tasks: tasks.collect() })
    })
}
