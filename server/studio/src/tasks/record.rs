//! Tasks. An open one keeps a project from `ready`.

use hermes_studio_policy::model::records::{Format, Record};

use crate::prelude::*;

keywords! {
    /// Where a task stands.
    Status { Todo = "todo", Doing = "doing", Blocked = "blocked", Done = "done", Cancelled = "cancelled" }
}

/// A task as it is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Task {
    /// Unique in its project.
    pub id: String,
    pub title: String,
    pub status: Status,
    /// Ids that must finish first.
    #[serde(default)]
    pub depends_on: Vec<String>,
    #[serde(default)]
    pub note: String,
    #[serde(flatten)]
    pub extra: Extra,
}

impl Task {
    /// Whether it is neither done nor cancelled.
    pub fn is_open(&self) -> bool {
        !matches!(self.status, Status::Done | Status::Cancelled)
    }
}

/// `tasks.json`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TaskList {
    format: Format,
    pub tasks: Vec<Task>,
    #[serde(flatten)]
    extra: Extra,
}

impl Record for TaskList {
    const SECTION: Section = Section::Tasks;

    fn fault(&self) -> Option<String> {
        let mut ids = BTreeSet::new();
        let repeated = self.tasks.iter().find(|task| !ids.insert(&task.id))?;
        Some(format!("two tasks have the id {:?}", repeated.id))
    }
}
