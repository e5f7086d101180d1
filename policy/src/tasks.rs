//! Tasks, and which of them can start.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use crate::compat::tasks::*;
use crate::{Extra, Result, limits};

keywords! {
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
    pub(crate) extra: Extra,
}

impl Task {
    /// Whether it is neither done nor cancelled.
    pub fn is_open(&self) -> bool {
        !matches!(self.status, Status::Done | Status::Cancelled)
    }
}

/// A task to add, or a change to one. A field that is `None` takes its default, or stays as it is.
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

/// The ids of the `todo` tasks whose dependencies have all finished.
pub fn startable(tasks: &[Task]) -> Vec<&str> {
    let index = index(tasks);
    let can_start = |task: &&Task| {
        task.status == Status::Todo && open_dependencies(tasks, &index, task).is_empty()
    };
    tasks.iter().filter(can_start).map(|task| task.id.as_str()).collect()
}

/// Each task's position in the list, by its id.
pub(crate) type Index = BTreeMap<String, usize>;

pub(crate) fn index(tasks: &[Task]) -> Index {
    tasks.iter().enumerate().map(|(position, task)| (task.id.clone(), position)).collect()
}

/// The tasks that `task` is still waiting for.
pub(crate) fn open_dependencies<'a>(
    tasks: &'a [Task],
    index: &Index,
    task: &Task,
) -> Vec<&'a Task> {
    let dependencies = task.depends_on.iter().filter_map(|id| tasks.get(*index.get(id)?));
    dependencies.filter(|dependency| dependency.is_open()).collect()
}
