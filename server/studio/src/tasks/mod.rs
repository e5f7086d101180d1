//! Works out a project's new task list, and puts it to the gate.

mod edit;
mod graph;
mod ids;

use hermes_studio_policy::gates::facts::Facts;
use hermes_studio_policy::gates::{self, Permit};
use hermes_studio_policy::model::records::TaskList;
use hermes_studio_policy::{Refusal, Result, Revision};

pub use self::edit::Edit;
pub use self::ids::startable;

/// The permit to add tasks, and the id of each.
pub fn add(project: &impl Facts, edits: &[Edit]) -> Result<(Permit, Vec<String>)> {
    let mut list = project.list::<TaskList>()?;
    let before = list.tasks.clone();
    let positions = edit::add(&mut list.tasks, edits)?;
    let permit = gates::tasks(project, (list.tasks != before).then_some(&list), None)?;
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
    let permit = gates::tasks(project, (list.tasks != before).then_some(&list), Some(expected))?;
    Refusal::if_blocked(edit::CANNOT_START, blockers)?;
    Ok((permit, ids_at(&list, positions)))
}

fn ids_at(list: &TaskList, positions: Vec<usize>) -> Vec<String> {
    positions.into_iter().map(|at| list.tasks[at].id.clone()).collect()
}
