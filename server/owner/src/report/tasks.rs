//! A project's tasks: what is being done, what can start, and what each of the others waits for.

use std::collections::BTreeMap;

use super::html::Page;
use super::task_graph::task_graph;
use hermes_studio_core::tasks::{Status, Task};

/// How many tasks of a group show before the rest is folded.
const UNFOLDED: usize = 5;
/// How many of the tasks that one waits for are given with their titles.
const TITLED: usize = 3;

pub(super) fn tasks(page: &mut Page<'_>, tasks: &[Task]) {
    if tasks.is_empty() {
        return;
    }
    let words = page.words;
    let by_id = BTreeMap::from_iter(tasks.iter().map(|task| (&task.id, task)));
    let is_free =
        |task: &Task| task.depends_on.iter().all(|id| by_id.get(id).is_none_or(|it| !it.is_open()));
    let group_of = |task: &Task| match task.status {
        Status::Doing => "tasks.doing",
        Status::Todo if is_free(task) => "tasks.next",
        Status::Blocked => "tasks.blocked",
        _ if task.is_open() => "tasks.waiting",
        _ => "tasks.finished",
    };
    page.panel("tasks", "tasks.title");
    for group in ["tasks.doing", "tasks.next", "tasks.blocked", "tasks.waiting", "tasks.finished"] {
        let members = Vec::from_iter(tasks.iter().filter(|task| group_of(task) == group));
        let Some(first) = members.first() else { continue };
        let (title, count) = (words.get(group), words.number(members.len()));
        if first.is_open() {
            put!(page, "<h4>{} <small>{}</small></h4>", title, count);
            page.rows(&members, UNFOLDED, |page, task| row(page, task, &by_id));
        } else {
            page.fold("", title, count);
            page.list("rows", &members, |page, task| row(page, task, &by_id));
            put!(page, "</details>");
        }
    }
    if tasks.iter().any(|task| !task.depends_on.is_empty()) {
        task_graph(page, tasks);
    }
    put!(page, "</section>");
}

fn row(page: &mut Page<'_>, task: &Task, by_id: &BTreeMap<&String, &Task>) {
    put!(page, "<span><code>{}</code> {}", task.id, task.title);
    let awaited = |id: &&String| task.is_open() && by_id.get(id).is_some_and(|it| it.is_open());
    let (open, others): (Vec<_>, Vec<_>) = task.depends_on.iter().partition(awaited);
    if !open.is_empty() {
        let titled = open.iter().take(TITLED).map(|id| format!("{id} {}", by_id[id].title));
        let names = Vec::from_iter(titled.chain(open.iter().skip(TITLED).map(|id| id.to_string())));
        page.element("small", fill!(page.words, "tasks.waits_for", tasks = names.join("; ")));
    }
    if !others.is_empty() {
        let ids = Vec::from_iter(others.iter().map(|id| id.as_str())).join(", ");
        page.element("small", fill!(page.words, "tasks.after", ids = ids));
    }
    if !task.note.is_empty() {
        page.element("small", &task.note);
    }
    put!(page, "</span>");
    if !task.is_open() {
        page.keyword_chip("task_status", task.status);
    }
}
