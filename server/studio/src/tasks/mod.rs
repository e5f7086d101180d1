//! Works out a project's new task list, and puts it to the gate.

mod edit;
mod graph;
mod ids;
mod record;

pub use self::edit::Edit;
pub use self::ids::startable;
pub use self::record::{Status, Task, TaskList};

use crate::prelude::*;

/// The permit to add tasks, and the id of each.
pub fn add(project: &impl Facts, edits: &[Edit]) -> Result<(Permit, Vec<String>)> {
    let mut list = project.list::<TaskList>()?;
    let before = list.tasks.clone();
    let positions = edit::add(&mut list.tasks, edits)?;
    let permit = gates::working_record(project, (list.tasks != before).then_some(&list), None)?;
    Ok((permit, ids_at(&list, positions)))
}

/// The permit to change tasks, and the id of each.
pub fn set(
    project: &impl Facts,
    edits: &[Edit],
    expected: &Revision,
) -> Result<(Permit, Vec<String>)> {
    let mut list = project.list::<TaskList>()?;
    let before = list.tasks.clone();
    let (positions, blockers) = edit::set(&mut list.tasks, edits)?;
    let permit =
        gates::working_record(project, (list.tasks != before).then_some(&list), Some(expected))?;
    Refusal::if_blocked(edit::CANNOT_START, blockers)?;
    Ok((permit, ids_at(&list, positions)))
}

/// The ids of the tasks that keep a project from `ready`.
pub fn open_ids(project: &impl Facts) -> Result<Vec<String>> {
    let list = project.shared_list::<TaskList>()?;
    Ok(list.tasks.iter().filter(|task| task.is_open()).map(|task| task.id.clone()).collect())
}

fn ids_at(list: &TaskList, positions: Vec<usize>) -> Vec<String> {
    positions.into_iter().map(|at| list.tasks[at].id.clone()).collect()
}
