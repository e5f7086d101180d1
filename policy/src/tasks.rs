//! The task graph: it has no cycle, and nothing starts before its dependencies finish.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Claim, Extra, Finding, Permit, Refusal, Section, limits};

words! {
    /// Where a task stands.
    Status { Todo = "todo", Doing = "doing", Blocked = "blocked", Done = "done", Cancelled = "cancelled" }
}

/// A task as it is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Task {
    /// Unique in its project.
    pub id: String,
    /// What is to be done.
    pub title: String,
    /// Where it stands.
    pub status: Status,
    /// Ids that must finish first.
    #[serde(default)]
    pub depends_on: Vec<String>,
    /// Free text.
    #[serde(default)]
    pub note: String,
    #[serde(flatten)]
    extra: Extra,
}

impl Task {
    /// Whether it is neither done nor cancelled.
    pub fn is_open(&self) -> bool {
        !matches!(self.status, Status::Done | Status::Cancelled)
    }
}

/// One add or set. A field that is `None` takes its default, or stays as it is.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Edit {
    /// Required for a set.
    pub id: Option<String>,
    /// Required for an add.
    pub title: Option<String>,
    /// The new status.
    pub status: Option<Status>,
    /// The whole new list of dependencies.
    pub depends_on: Option<Vec<String>>,
    /// The new note.
    pub note: Option<String>,
}

impl Edit {
    /// Checks what can be checked without the project.
    pub fn validate(&self, adding: bool) -> Result<(), Refusal> {
        if self.id.is_some() || !adding {
            limits::filled("id", self.id.as_deref().unwrap_or_default(), 64)?;
        }
        if self.title.is_some() || adding {
            let title = self.title.as_deref().unwrap_or_default();
            limits::filled("title", title, limits::TITLE_CHARS)?;
        }
        limits::chars("note", self.note.as_deref().unwrap_or_default(), limits::NOTE_CHARS)
    }
}

/// The ids of the `todo` tasks whose dependencies have all finished.
pub fn startable(tasks: &[Task]) -> Vec<&str> {
    let index = index(tasks);
    let free =
        |task: &&Task| task.status == Status::Todo && awaited(tasks, &index, task).is_empty();
    tasks.iter().filter(free).map(|task| task.id.as_str()).collect()
}

/// Adds tasks in order, and gives the place of each. One equal to an open task is not added
/// again, unless the caller names it otherwise. After a refusal, discard `tasks`.
pub fn add(tasks: &mut Vec<Task>, edits: &[Edit]) -> Result<(Permit, Vec<usize>), Refusal> {
    let (mut index, mut places) = (index(tasks), Vec::new());
    let number = |task: &Task| task.id.strip_prefix('T')?.parse::<u32>().ok().map(u64::from);
    let mut next = tasks.iter().filter_map(number).max().unwrap_or(0);
    for edit in edits {
        let (id, title, note) = Default::default();
        let (status, depends_on, extra) = (Status::Todo, Vec::new(), Extra::new());
        let mut task = Task { id, title, status, depends_on, note, extra };
        fill(&mut task, edit);
        let is_twin = |old: &Task| {
            (&old.title, &old.note) == (&task.title, &task.note)
                && old.depends_on.len() == task.depends_on.len()
                && old.depends_on.iter().all(|id| task.depends_on.contains(id))
                && edit.id.as_ref().is_none_or(|id| *id == old.id)
        };
        if let Some(place) = tasks.iter().position(|old| old.is_open() && is_twin(old)) {
            places.push(place);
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
        let place = tasks.len();
        if index.insert(task.id.clone(), place).is_some() {
            let message = format!("`id` is {:?}, which another task has.", task.id);
            return Err(Refusal::invalid(message, "Leave `id` out, or use the action \"set\"."));
        }
        let hint = "Reuse a finished task with the action \"set\", or start another project.";
        limits::within("The project", place as u64 + 1, limits::TASKS as u64, "tasks", hint)?;
        tasks.push(task);
        check_dependencies(tasks, &index, place)?;
        Refusal::unless_clear("The task cannot start", start_blockers(tasks, &index, place))?;
        places.push(place);
    }
    Ok((Permit::write(Section::Tasks), places))
}

/// Changes tasks in order, and gives the place of each. After a refusal, discard `tasks`.
pub fn set(
    tasks: &mut [Task],
    edits: &[Edit],
    claim: Claim<'_>,
) -> Result<(Permit, Vec<usize>), Refusal> {
    let (index, mut places, mut blockers) = (index(tasks), Vec::new(), Vec::new());
    for edit in edits {
        let id = edit.id.as_deref().unwrap_or_default();
        let hint = "project_tasks with the action \"list\" gives the ids.";
        let place =
            *index.get(id).ok_or_else(|| Refusal::not_found("task", id, index.keys(), hint))?;
        fill(&mut tasks[place], edit);
        if edit.depends_on.is_some() {
            check_dependencies(tasks, &index, place)?;
        }
        if edit.depends_on.is_some() || edit.status.is_some() {
            blockers.extend(start_blockers(tasks, &index, place));
        }
        if !places.contains(&place) {
            places.push(place);
        }
    }
    claim.verify()?;
    Refusal::unless_clear("The task cannot start", blockers)?;
    Ok((Permit::write(Section::Tasks), places))
}

type Index = BTreeMap<String, usize>;

fn index(tasks: &[Task]) -> Index {
    tasks.iter().enumerate().map(|(place, task)| (task.id.clone(), place)).collect()
}

fn fill(task: &mut Task, edit: &Edit) {
    task.title = edit.title.clone().unwrap_or_else(|| task.title.clone());
    task.note = edit.note.clone().unwrap_or_else(|| task.note.clone());
    task.status = edit.status.unwrap_or(task.status);
    if let Some(ids) = &edit.depends_on {
        let mut seen = std::collections::BTreeSet::new();
        task.depends_on = ids.iter().filter(|id| seen.insert(*id)).cloned().collect();
    }
}

fn awaited<'a>(tasks: &'a [Task], index: &Index, task: &Task) -> Vec<&'a Task> {
    let dependencies = task.depends_on.iter().filter_map(|id| tasks.get(*index.get(id)?));
    dependencies.filter(|dependency| dependency.is_open()).collect()
}

fn start_blockers(tasks: &[Task], index: &Index, place: usize) -> Vec<Finding> {
    let task = &tasks[place];
    if !matches!(task.status, Status::Doing | Status::Done) {
        return Vec::new();
    }
    let blocker = |first: &Task| {
        let (id, other, status) = (&task.id, &first.id, first.status);
        let message = format!("{id} depends on {other}, which is `{status}`. Finish it first.");
        Finding::new("dependency_open", message)
    };
    awaited(tasks, index, task).into_iter().map(blocker).collect()
}

/// Refuses an unknown dependency of the task at `start`, or a way back to it.
fn check_dependencies(tasks: &[Task], index: &Index, start: usize) -> Result<(), Refusal> {
    if let Some(id) = tasks[start].depends_on.iter().find(|id| !index.contains_key(*id)) {
        let message = format!("`depends_on` has {id:?}, which is not the id of a task.");
        return Err(Refusal::invalid(message, "Add that task first, or earlier in `items`."));
    }
    let (mut came_from, mut unvisited) = (vec![None; tasks.len()], vec![start]);
    while let Some(place) = unvisited.pop() {
        for &next in tasks[place].depends_on.iter().filter_map(|id| index.get(id)) {
            if came_from[next].is_none() {
                came_from[next] = Some(place);
                unvisited.push(next);
            }
        }
    }
    let back = |place: &usize| came_from[*place].filter(|_| *place != start);
    let path = std::iter::successors(came_from[start], back);
    let mut cycle: Vec<&str> = path.map(|place| tasks[place].id.as_str()).collect();
    if cycle.is_empty() {
        return Ok(());
    }
    cycle.reverse();
    let message = format!("`depends_on` makes a cycle: {} -> {}.", cycle.join(" -> "), cycle[0]);
    Err(Refusal::invalid(message, "Drop one of these dependencies."))
}
