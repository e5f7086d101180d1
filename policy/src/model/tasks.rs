//! Tasks, and which of them can start.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Extra, Result, limits};

keywords! {
    /// Where a task stands.
    Status { Todo = "todo", Doing = "doing", Blocked = "blocked", Done = "done", Cancelled = "cancelled" }
}

/// A task as it is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    let ids = Ids::of(tasks);
    let can_start = |task: &&Task| {
        task.status == Status::Todo && ids.dependencies(task).all(|at| !tasks[at].is_open())
    };
    tasks.iter().filter(can_start).map(|task| task.id.as_str()).collect()
}

/// Each task's position in the list, by its id.
#[derive(Default)]
pub(crate) struct Ids {
    pub(crate) exact: BTreeMap<String, usize>,
    /// The ids that have each spelling in lower case.
    lower: BTreeMap<String, Vec<String>>,
}

impl Ids {
    pub(crate) fn of(tasks: &[Task]) -> Self {
        let mut ids = Self::default();
        for (position, task) in tasks.iter().enumerate() {
            ids.insert(&task.id, position);
        }
        ids
    }

    /// Gives the position that the id had before, if it had one.
    pub(crate) fn insert(&mut self, id: &str, position: usize) -> Option<usize> {
        self.lower.entry(id.to_lowercase()).or_default().push(id.into());
        self.exact.insert(id.into(), position)
    }

    /// The id and the position of the task that a caller means: the one with exactly this id, or
    /// else the only one whose id differs in letter case or outer spaces.
    pub(crate) fn find(&self, id: &str) -> Option<(&str, usize)> {
        let loosely = || match &self.lower.get(&id.trim().to_lowercase())?[..] {
            [only] => self.exact.get_key_value(only),
            _ => None,
        };
        self.exact.get_key_value(id).or_else(loosely).map(|(id, at)| (id.as_str(), *at))
    }

    /// The positions of the tasks that `task` depends on.
    pub(crate) fn dependencies(&self, task: &Task) -> impl Iterator<Item = usize> {
        task.depends_on.iter().filter_map(|id| self.exact.get(id).copied())
    }
}
