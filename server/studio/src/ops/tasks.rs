//! `project_tasks`.

use hermes_studio_policy::tasks::{self, Edit, Task};
use hermes_studio_policy::{Permit, Refusal, Revision};
use serde_json::{Value, json};

use crate::page;
use crate::store::records::TaskList;
use crate::store::{Project, Transaction};

/// The most that the ids in `next` may cost, so that a page has room for the tasks.
const NEXT_COST: usize = 2_000;

pub(super) fn list(project: &Project<'_>, offset: usize) -> Result<Value, Refusal> {
    let tasks = project.list::<TaskList>()?.tasks;
    let mut head = next(&tasks);
    head["revision"] = json!(project.revision()?);
    page::items(head, "tasks", &tasks, offset, |task| Ok(json!(task)))
}

pub(super) fn add(tx: Transaction<'_>, edits: &[Edit]) -> Result<Value, Refusal> {
    let mut list = tx.list::<TaskList>()?;
    let before = list.tasks.clone();
    let approved = tasks::add(&mut list.tasks, edits)?;
    commit(tx, &before, &list, approved)
}

pub(super) fn set(
    tx: Transaction<'_>,
    edits: &[Edit],
    expected: &Revision,
) -> Result<Value, Refusal> {
    let mut list = tx.list::<TaskList>()?;
    let before = list.tasks.clone();
    let approved = tasks::set(&mut list.tasks, edits, tx.claim(expected))?;
    commit(tx, &before, &list, approved)
}

fn commit(
    mut tx: Transaction<'_>,
    before: &[Task],
    list: &TaskList,
    (permit, places): (Permit, Vec<usize>),
) -> Result<Value, Refusal> {
    if before != list.tasks {
        tx.put(list)?;
    }
    let mut result = next(&list.tasks);
    result["tasks"] = places.iter().map(|place| json!(list.tasks[*place])).collect();
    tx.commit(permit, result)
}

/// `next`, and `omitted` if that list had to be cut.
fn next(tasks: &[Task]) -> Value {
    let (ids, mut spent) = (tasks::startable(tasks), 0);
    let fits = |id: &&&str| {
        spent += page::text_cost(id) + 5;
        spent <= NEXT_COST
    };
    let shown: Vec<_> = ids.iter().take_while(fits).collect();
    let mut head = json!({"next": shown});
    if shown.len() < ids.len() {
        head["omitted"] = (ids.len() - shown.len()).into();
    }
    head
}
