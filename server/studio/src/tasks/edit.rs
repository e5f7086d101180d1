//! Edits a task list so that it has no cycle, and nothing starts before its dependencies finish.

use super::graph;
use super::ids::Ids;
use crate::findings::not_found;
use crate::limits;
use crate::prelude::*;
use crate::tasks::{Status, Task};

/// A task to add, or a change to one. A field that is `None` takes its default, or stays as it is.
#[derive(Clone, Debug, Default, Serialize)]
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
    pub fn validate(&self, adding: bool) -> Result<()> {
        if self.id.is_some() || !adding {
            limits::filled("id", self.id.as_deref().unwrap_or_default(), 64)?;
        }
        if self.title.is_some() || adding {
            let title = self.title.as_deref().unwrap_or_default();
            limits::filled("title", title, limits::TITLE_CHARS)?;
        }
        limits::note("note", self.note.as_deref())
    }
}

pub(super) const CANNOT_START: &str = "The task cannot start";

/// Adds tasks in order, and gives the position of each.
///
/// A task that equals an open one is not added again, unless the caller gives it another id. One
/// that comes with a status is not added beside a finished one either: that one gets the status.
pub(super) fn add(tasks: &mut Vec<Task>, edits: &[Edit]) -> Result<Vec<usize>> {
    let (mut ids, mut positions, before) = (Ids::of(tasks), Vec::new(), tasks.len());
    let number = |task: &Task| task.id.strip_prefix('T')?.parse::<u32>().ok().map(u64::from);
    let mut next = tasks.iter().filter_map(number).max().unwrap_or(0);
    let meaning = |task: &Task| {
        (task.title.clone(), task.note.clone(), BTreeSet::from_iter(task.depends_on.clone()))
    };
    let mut alike = BTreeMap::<_, Vec<usize>>::new();
    tasks
        .iter()
        .enumerate()
        .for_each(|(at, task)| alike.entry(meaning(task)).or_default().push(at));
    for edit in edits {
        let mut task = Task {
            id: String::new(),
            title: String::new(),
            status: Status::Todo,
            depends_on: Vec::new(),
            note: String::new(),
            extra: Extra::new(),
        };
        apply(&mut task, edit, &ids);
        let equal = alike.entry(meaning(&task)).or_default();
        let mut same =
            equal.iter().filter(|&&at| edit.id.as_ref().is_none_or(|id| *id == tasks[at].id));
        let open = same.clone().find(|&&at| tasks[at].is_open());
        if let Some(&position) = open.or_else(|| edit.status.and(same.next_back())) {
            if let Some(status) = edit.status.filter(|status| *status != tasks[position].status) {
                tasks[position].status = status;
                let dependencies = ids.dependencies(&tasks[position]);
                Refusal::if_blocked(CANNOT_START, start_blockers(tasks, position, dependencies))?;
            }
            positions.push(position);
            continue;
        }
        task.id = edit.id.clone().unwrap_or_else(|| {
            loop {
                next += 1;
                if !ids.exact.contains_key(&format!("T{next}")) {
                    break format!("T{next}");
                }
            }
        });
        let position = tasks.len();
        if ids.insert(&task.id, position).is_some() {
            let message = format!("`id` is {:?}, which another task has.", task.id);
            return Err(Refusal::invalid(message, "Leave `id` out, or use the action \"set\"."));
        }
        let hint = "Reuse a finished task with the action \"set\", or start another project.";
        limits::within("The project", position as u64 + 1, limits::TASKS as u64, "tasks", hint)?;
        check_known(&task, &ids)?;
        equal.push(position);
        tasks.push(task);
        let dependencies = ids.dependencies(&tasks[position]);
        Refusal::if_blocked(CANNOT_START, start_blockers(tasks, position, dependencies))?;
        positions.push(position);
    }
    check_no_cycle(tasks, &ids, before..tasks.len())?;
    Ok(positions)
}

/// Changes tasks in order. Gives the position of each, and what keeps any of them from starting.
pub(super) fn set(tasks: &mut [Task], edits: &[Edit]) -> Result<(Vec<usize>, Vec<Blocker>)> {
    let (ids, mut positions, mut blockers) = (Ids::of(tasks), Vec::new(), Vec::new());
    let mut edges = Vec::from_iter(tasks.iter().map(|task| Vec::from_iter(ids.dependencies(task))));
    let mut relinked = BTreeSet::new();
    for edit in edits {
        let id = edit.id.as_deref().unwrap_or_default();
        let hint = "project_tasks with the action \"list\" gives the ids.";
        let (_, position) =
            ids.find(id).ok_or_else(|| not_found("task", id, ids.exact.keys(), hint))?;
        apply(&mut tasks[position], edit, &ids);
        if edit.depends_on.is_some() {
            check_known(&tasks[position], &ids)?;
            edges[position] = ids.dependencies(&tasks[position]).collect();
            relinked.insert(position);
        }
        if edit.depends_on.is_some() || edit.status.is_some() {
            // No reply has room for more, and every edit could add a whole list again.
            let room = limits::TASKS.saturating_sub(blockers.len());
            blockers.extend(
                start_blockers(tasks, position, edges[position].iter().copied()).take(room),
            );
        }
        positions.push(position);
    }
    check_no_cycle(tasks, &ids, relinked)?;
    let mut seen = BTreeSet::new();
    positions.retain(|position| seen.insert(*position));
    Ok((positions, blockers))
}

fn apply(task: &mut Task, edit: &Edit, ids: &Ids) {
    edit.title.iter().for_each(|title| task.title.clone_from(title));
    edit.note.iter().for_each(|note| task.note.clone_from(note));
    task.status = edit.status.unwrap_or(task.status);
    if let Some(given) = &edit.depends_on {
        let spelt = given.iter().map(|id| ids.find(id).map_or(id.as_str(), |(id, _)| id));
        let mut seen = BTreeSet::new();
        task.depends_on = spelt.filter(|id| seen.insert(*id)).map(String::from).collect();
    }
}

fn start_blockers(
    tasks: &[Task],
    position: usize,
    dependencies: impl Iterator<Item = usize>,
) -> impl Iterator<Item = Blocker> {
    let task = &tasks[position];
    let starts = matches!(task.status, Status::Doing | Status::Done);
    let others = dependencies.take_while(move |_| starts).map(|at| &tasks[at]);
    others.filter(|other| other.is_open()).map(|other| Blocker::DependencyOpen {
        task: task.id.clone(),
        dependency: other.id.clone(),
        status: other.status.name(),
    })
}

fn check_known(task: &Task, ids: &Ids) -> Result<()> {
    task.depends_on.iter().find(|id| !ids.exact.contains_key(*id)).map_or(Ok(()), |id| {
        let message = format!("`depends_on` has {id:?}, which is not the id of a task.");
        Err(Refusal::invalid(message, "Add that task first, or earlier in `items`."))
    })
}

/// Refuses a cycle through any of the `changed` tasks. One that was made by hand stops no other edit.
fn check_no_cycle(
    tasks: &[Task],
    ids: &Ids,
    changed: impl IntoIterator<Item = usize>,
) -> Result<()> {
    let edges = Vec::from_iter(tasks.iter().map(|task| Vec::from_iter(ids.dependencies(task))));
    let Some(cycle) = graph::cycle(&edges, changed) else { return Ok(()) };
    let cycle = Vec::from_iter(cycle.into_iter().map(|at| tasks[at].id.as_str()));
    let message = format!("`depends_on` makes a cycle: {} -> {}.", cycle.join(" -> "), cycle[0]);
    Err(Refusal::invalid(message, "Drop one of these dependencies."))
}
