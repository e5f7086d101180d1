//! The task graph: it has no cycle, and nothing starts before its dependencies finish.

use super::permitted::Permitted;
use crate::facts::Facts;
use crate::findings::Blocker;
use crate::permit::check_revision;
use crate::records::TaskList;
use crate::tasks::{Edit, Index, Status, Task, index, open_dependencies};
use crate::{Extra, Refusal, Result, Revision, limits};

/// Permits adding tasks, and gives the position of each in the list.
pub fn add_tasks(project: &impl Facts, edits: &[Edit]) -> Result<(Permitted, Vec<usize>)> {
    let before = project.list::<TaskList>()?;
    let mut list = before.clone();
    let positions = add(&mut list.tasks, edits)?;
    Ok((Permitted::record(project, (list.tasks != before.tasks).then_some(&list))?, positions))
}

/// Permits changing tasks, and gives the position of each in the list.
pub fn set_tasks(
    project: &impl Facts,
    edits: &[Edit],
    expected: &Revision,
) -> Result<(Permitted, Vec<usize>)> {
    let before = project.list::<TaskList>()?;
    let mut list = before.clone();
    let (positions, blockers) = set(&mut list.tasks, edits)?;
    check_revision(expected, project.revision()?)?;
    Refusal::if_blocked(CANNOT_START, blockers)?;
    Ok((Permitted::record(project, (list.tasks != before.tasks).then_some(&list))?, positions))
}

pub(crate) const CANNOT_START: &str = "The task cannot start";

/// Adds tasks in order, and gives the position of each.
///
/// A task that equals an open one is not added again, unless the caller gives it another id. One
/// that comes with a status is not added beside a finished one either: that one gets the status.
pub(crate) fn add(tasks: &mut Vec<Task>, edits: &[Edit]) -> Result<Vec<usize>> {
    let (mut index, mut positions) = (index(tasks), Vec::new());
    let number = |task: &Task| task.id.strip_prefix('T')?.parse::<u32>().ok().map(u64::from);
    let mut next = tasks.iter().filter_map(number).max().unwrap_or(0);
    for edit in edits {
        let (id, title, note) = Default::default();
        let (status, depends_on, extra) = (Status::Todo, Vec::new(), Extra::new());
        let mut task = Task { id, title, status, depends_on, note, extra };
        apply(&mut task, edit);
        let is_same = |old: &Task| {
            (&old.title, &old.note) == (&task.title, &task.note)
                && old.depends_on.len() == task.depends_on.len()
                && old.depends_on.iter().all(|id| task.depends_on.contains(id))
                && edit.id.as_ref().is_none_or(|id| *id == old.id)
        };
        let open = tasks.iter().position(|old| old.is_open() && is_same(old));
        if let Some(position) = open.or_else(|| edit.status.and(tasks.iter().rposition(is_same))) {
            if let Some(status) = edit.status.filter(|status| *status != tasks[position].status) {
                tasks[position].status = status;
                Refusal::if_blocked(CANNOT_START, start_blockers(tasks, &index, position))?;
            }
            positions.push(position);
            continue;
        }
        task.id = edit.id.clone().unwrap_or_else(|| {
            loop {
                next += 1;
                if !index.contains_key(&format!("T{next}")) {
                    break format!("T{next}");
                }
            }
        });
        let position = tasks.len();
        if index.insert(task.id.clone(), position).is_some() {
            let message = format!("`id` is {:?}, which another task has.", task.id);
            return Err(Refusal::invalid(message, "Leave `id` out, or use the action \"set\"."));
        }
        let hint = "Reuse a finished task with the action \"set\", or start another project.";
        limits::within("The project", position as u64 + 1, limits::TASKS as u64, "tasks", hint)?;
        tasks.push(task);
        check_dependencies(tasks, &index, position)?;
        Refusal::if_blocked(CANNOT_START, start_blockers(tasks, &index, position))?;
        positions.push(position);
    }
    Ok(positions)
}

/// Changes tasks in order. Gives the position of each, and what keeps any of them from starting.
pub(crate) fn set(tasks: &mut [Task], edits: &[Edit]) -> Result<(Vec<usize>, Vec<Blocker>)> {
    let (index, mut positions, mut blockers) = (index(tasks), Vec::new(), Vec::new());
    for edit in edits {
        let id = edit.id.as_deref().unwrap_or_default();
        let hint = "project_tasks with the action \"list\" gives the ids.";
        let position =
            *index.get(id).ok_or_else(|| Refusal::not_found("task", id, index.keys(), hint))?;
        apply(&mut tasks[position], edit);
        if edit.depends_on.is_some() {
            check_dependencies(tasks, &index, position)?;
        }
        if edit.depends_on.is_some() || edit.status.is_some() {
            blockers.extend(start_blockers(tasks, &index, position));
        }
        if !positions.contains(&position) {
            positions.push(position);
        }
    }
    Ok((positions, blockers))
}

fn apply(task: &mut Task, edit: &Edit) {
    task.title = edit.title.clone().unwrap_or_else(|| task.title.clone());
    task.note = edit.note.clone().unwrap_or_else(|| task.note.clone());
    task.status = edit.status.unwrap_or(task.status);
    if let Some(ids) = &edit.depends_on {
        let mut seen = std::collections::BTreeSet::new();
        task.depends_on = ids.iter().filter(|id| seen.insert(*id)).cloned().collect();
    }
}

fn start_blockers(tasks: &[Task], index: &Index, position: usize) -> Vec<Blocker> {
    let task = &tasks[position];
    if !matches!(task.status, Status::Doing | Status::Done) {
        return Vec::new();
    }
    let blocker = |other: &Task| Blocker::DependencyOpen {
        task: task.id.clone(),
        dependency: other.id.clone(),
        status: other.status,
    };
    open_dependencies(tasks, index, task).into_iter().map(blocker).collect()
}

/// Refuses an unknown dependency of the task at `start`, or a way back to it.
fn check_dependencies(tasks: &[Task], index: &Index, start: usize) -> Result<()> {
    if let Some(id) = tasks[start].depends_on.iter().find(|id| !index.contains_key(*id)) {
        let message = format!("`depends_on` has {id:?}, which is not the id of a task.");
        return Err(Refusal::invalid(message, "Add that task first, or earlier in `items`."));
    }
    let (mut came_from, mut unvisited) = (vec![None; tasks.len()], vec![start]);
    while let Some(position) = unvisited.pop() {
        for &next in tasks[position].depends_on.iter().filter_map(|id| index.get(id)) {
            if came_from[next].is_none() {
                came_from[next] = Some(position);
                unvisited.push(next);
            }
        }
    }
    let back = |position: &usize| came_from[*position].filter(|_| *position != start);
    let path = std::iter::successors(came_from[start], back);
    let mut cycle: Vec<&str> = path.map(|position| tasks[position].id.as_str()).collect();
    if cycle.is_empty() {
        return Ok(());
    }
    cycle.reverse();
    let message = format!("`depends_on` makes a cycle: {} -> {}.", cycle.join(" -> "), cycle[0]);
    Err(Refusal::invalid(message, "Drop one of these dependencies."))
}
