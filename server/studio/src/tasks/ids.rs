//! Finds tasks by their ids, and tells which can start.

use crate::tasks::{Status, Task};
use std::collections::BTreeMap;

/// The ids of the `todo` tasks whose dependencies have all finished.
pub fn startable(tasks: &[Task]) -> Vec<String> {
    let ids = Ids::of(tasks);
    let can_start = |task: &&Task| {
        task.status == Status::Todo && ids.dependencies(task).all(|at| !tasks[at].is_open())
    };
    tasks.iter().filter(can_start).map(|task| task.id.clone()).collect()
}

/// Each task's position in the list, by its id.
#[derive(Default)]
pub(super) struct Ids {
    pub(super) exact: BTreeMap<String, usize>,
    /// The ids that have each spelling in lower case.
    lower: BTreeMap<String, Vec<String>>,
}

impl Ids {
    pub(super) fn of(tasks: &[Task]) -> Self {
        let mut ids = Self::default();
        for (position, task) in tasks.iter().enumerate() {
            ids.insert(&task.id, position);
        }
        ids
    }

    /// Gives the position that the id had before, if it had one.
    pub(super) fn insert(&mut self, id: &str, position: usize) -> Option<usize> {
        self.lower.entry(id.to_lowercase()).or_default().push(id.into());
        self.exact.insert(id.into(), position)
    }

    /// The id and the position of the task that a caller means: the one with exactly this id, or
    /// else the only one whose id differs in letter case or outer spaces.
    pub(super) fn find(&self, id: &str) -> Option<(&str, usize)> {
        let loosely = || match &self.lower.get(&id.trim().to_lowercase())?[..] {
            [only] => self.exact.get_key_value(only),
            _ => None,
        };
        self.exact.get_key_value(id).or_else(loosely).map(|(id, at)| (id.as_str(), *at))
    }

    /// The positions of the tasks that `task` depends on.
    pub(super) fn dependencies(&self, task: &Task) -> impl Iterator<Item = usize> {
        task.depends_on.iter().filter_map(|id| self.exact.get(id).copied())
    }
}
