//! `project_tasks`.

use std::collections::HashMap;

use hermes_studio_policy::gates::{self, Permitted};
use hermes_studio_policy::model::records::TaskList;
use hermes_studio_policy::model::tasks::{self, Edit, Task};

use super::prelude::*;
use crate::store::Call;

#[derive(Serialize)]
pub struct Tasks {
    /// The ids of the project's tasks that can start.
    pub next: Vec<String>,
    /// Every task for a list, and for a change the tasks that it named.
    pub tasks: Vec<Task>,
    /// What a receipt of the first release left out of both lists. It kept only a cut reply.
    #[serde(skip)]
    pub lost: usize,
}

/// What the receipt of a change keeps. The tasks themselves could be as large as their record.
#[derive(Serialize, Deserialize)]
struct Named {
    tasks: Vec<TaskId>,
    #[serde(default, skip_serializing)]
    omitted: usize,
}

#[derive(Serialize, Deserialize)]
struct TaskId {
    id: String,
}

pub fn list_tasks(studio: &Studio, slug: &Slug) -> Result<(Tasks, Revision)> {
    let project = studio.read(slug)?;
    let tasks = project.list::<TaskList>()?.tasks;
    Ok((Tasks { next: startable(&tasks), tasks, lost: 0 }, project.revision()?.clone()))
}

pub fn add_tasks(studio: &Studio, slug: &Slug, edits: &[Edit]) -> Result<Committed<Tasks>> {
    limits::not_empty("items", edits)?;
    edits.iter().try_for_each(|edit| edit.validate(true))?;
    let call = replay_key!("AddTasks", {"slug": slug, "items": edits}).of("project_tasks add");
    let added = change(studio, slug, call, |project| gates::add_tasks(project, edits))?;
    Ok(added.for_another("give it an `id` or a `title` of its own"))
}

pub fn set_tasks(
    studio: &Studio,
    slug: &Slug,
    edits: &[Edit],
    expected: &Revision,
) -> Result<Committed<Tasks>> {
    limits::not_empty("items", edits)?;
    edits.iter().try_for_each(|edit| edit.validate(false))?;
    let call =
        replay_key!("SetTasks", {"slug": slug, "items": edits, "expected_revision": expected})
            .of("project_tasks set");
    change(studio, slug, call, |project| gates::set_tasks(project, edits, expected))
}

fn change(
    studio: &Studio,
    slug: &Slug,
    call: Call,
    gate: impl FnOnce(&Project<'_>) -> Result<(Permitted, Vec<usize>)>,
) -> Result<Committed<Tasks>> {
    let mut tx = studio.begin(slug, call, CachedHashes::All)?;
    let (committed, all) = if let Some(earlier) = tx.replay() {
        (earlier, tx.list::<TaskList>()?.tasks)
    } else {
        let (permitted, positions) = gate(&tx)?;
        let (permit, all) = (tx.write(permitted)?, tx.list::<TaskList>()?.tasks);
        let tasks = positions.iter().map(|&at| TaskId { id: all[at].id.clone() }).collect();
        (tx.commit(permit, Named { tasks, omitted: 0 })?, all)
    };
    let by_id: HashMap<_, _> = all.iter().map(|task| (&task.id, task)).collect();
    Ok(committed.map(|named| {
        let tasks = named.tasks.iter().filter_map(|task| by_id.get(&task.id).copied().cloned());
        Tasks { next: startable(&all), tasks: tasks.collect(), lost: named.omitted }
    }))
}

fn startable(tasks: &[Task]) -> Vec<String> {
    tasks::startable(tasks).into_iter().map(String::from).collect()
}
