//! The task graph.

use hermes_studio_core::tasks;
use hermes_studio_core::tasks::Edit;
use hermes_studio_core::tasks::TaskList;
use hermes_studio_core::tasks::{Status, Task};
use hermes_studio_policy::gates::facts::Facts;
use hermes_studio_policy::{Code, Keyword, Result, Section, gates};
use serde_json::{Value, from_value, json};

use crate::project::Project;
use crate::{blocked_by, conflicts, refused, stale};

fn edit(fields: &Value) -> Edit {
    let text = |field| fields[field].as_str().map(String::from);
    let mut edit = Edit::default();
    (edit.id, edit.title, edit.note) = (text("id"), text("title"), text("note"));
    edit.status = text("status").and_then(|word| Status::parse(&word));
    edit.depends_on = from_value(fields["depends_on"].clone()).unwrap();
    edit
}

fn edits(items: Value) -> Vec<Edit> {
    items.as_array().unwrap().iter().map(edit).collect()
}

impl Project {
    fn add_tasks(&mut self, items: Value) -> Result<Vec<usize>> {
        self.change(tasks::add(self, &edits(items))?)
    }

    fn set_tasks(&mut self, items: Value) -> Result<Vec<usize>> {
        self.change(tasks::set(self, &edits(items), &self.seen())?)
    }

    /// Makes the change, and gives the position of each task that it named.
    fn change(&mut self, (permit, ids): (gates::Permit, Vec<String>)) -> Result<Vec<usize>> {
        self.apply(Ok(permit))?;
        let tasks = list(self);
        Ok(ids.iter().map(|id| tasks.iter().position(|task| task.id == *id).unwrap()).collect())
    }
}

fn list(project: &Project) -> Vec<Task> {
    project.list::<TaskList>().unwrap().tasks
}

/// T3 waits for T2, which waits for T1.
fn chain() -> Project {
    let mut project = Project::new();
    let items = json!([{"title": "a"}, {"title": "b", "depends_on": ["T1", "T1"]}, {"title": "c", "depends_on": ["T2"]}]);
    assert_eq!(project.add_tasks(items).unwrap(), [0, 1, 2]);
    assert_eq!(list(&project)[1].depends_on, ["T1"]);
    project
}

#[test]
fn an_add_needs_a_title_and_a_set_an_id() {
    let check = |fields: Value, adding| edit(&fields).validate(adding);
    assert_eq!(check(json!({"title": "я".repeat(200), "note": "я".repeat(4000)}), true), Ok(()));
    assert_eq!(check(json!({"id": "я".repeat(64)}), false), Ok(()));
    refused(check(json!({"id": "T1"}), true), Code::InvalidArgument, "`title`");
    refused(check(json!({"title": "a"}), false), Code::InvalidArgument, "`id`");
    refused(check(json!({"id": "я".repeat(65), "title": "a"}), true), Code::TooLarge, "`id`");
    refused(check(json!({"id": "T1", "title": "я".repeat(201)}), false), Code::TooLarge, "`title`");
    refused(check(json!({"id": "T1", "note": "я".repeat(4001)}), false), Code::TooLarge, "`note`");
}

#[test]
fn ids_never_repeat() {
    let mut project = Project::new();
    project.add_tasks(json!([{"title": "a", "id": "T7"}, {"title": "b", "id": "свет"}])).unwrap();
    project.add_tasks(json!([{"title": "c", "id": "T8"}, {"title": "d"}, {"title": "e"}])).unwrap();
    assert_eq!(
        Vec::from_iter(list(&project).iter().map(|task| &task.id)),
        ["T7", "свет", "T8", "T9", "T10"]
    );
    refused(
        project.add_tasks(json!([{"title": "f", "id": "T7"}])),
        Code::InvalidArgument,
        "\"T7\"",
    );
}

#[test]
fn an_equal_task_with_a_status_gets_that_status_if_it_may() {
    let mut project = chain();
    let second = |status: &str| json!([{"title": "b", "depends_on": ["T1"], "status": status}]);
    assert_eq!(blocked_by(project.add_tasks(second("doing"))), ["dependency_open"]);
    for status in [Status::Done, Status::Done, Status::Cancelled, Status::Doing] {
        assert_eq!(project.add_tasks(json!([{"title": "a", "status": status}])).unwrap(), [0]);
        assert_eq!((list(&project).len(), list(&project)[0].status), (3, status));
    }
}

#[test]
fn a_task_equal_to_an_open_one_is_that_one() {
    let twin = json!({"title": "b", "depends_on": ["T1"]});
    for (field, value, place) in [
        ("note", json!(""), 1),
        ("id", json!("T2"), 1),
        ("id", json!("X"), 3),
        ("title", json!("B"), 3),
        ("note", json!("n"), 3),
        ("depends_on", json!([]), 3),
        ("depends_on", json!(["T3"]), 3),
        ("depends_on", json!(["T1", "T3"]), 3),
    ] {
        let mut item = twin.clone();
        item[field] = value;
        assert_eq!(chain().add_tasks(json!([item])).unwrap(), [place], "{item}");
    }
    let mut project = chain();
    project.set_tasks(json!([{"id": "T2", "status": "cancelled"}])).unwrap();
    assert_eq!(project.add_tasks(json!([twin])).unwrap(), [3]);
}

#[test]
fn a_project_has_at_most_2000_tasks() {
    let task = |number| json!({"id": format!("T{number}"), "title": "a", "status": "done"});
    let mut project = Project::new();
    project.put(
        "tasks.json",
        json!({"format": 1, "tasks": Vec::from_iter((1..2000).map(task))}).to_string(),
    );
    assert_eq!(project.add_tasks(json!([{"title": "b"}])).unwrap(), [1999]);
    refused(project.add_tasks(json!([{"title": "c"}])), Code::TooLarge, "2001 tasks");
}

#[test]
fn an_unknown_dependency_or_a_cycle_is_refused_and_shown() {
    let invalid = |outcome, words| refused(outcome, Code::InvalidArgument, words);
    invalid(chain().add_tasks(json!([{"title": "d", "depends_on": ["T9"]}])), "\"T9\"");
    invalid(chain().add_tasks(json!([{"title": "d", "depends_on": ["T4"]}])), ": T4 -> T4.");
    invalid(chain().set_tasks(json!([{"id": "T1", "depends_on": ["T9"]}])), "\"T9\"");
    invalid(
        chain().set_tasks(json!([{"id": "T1", "depends_on": ["T3"]}])),
        ": T1 -> T3 -> T2 -> T1.",
    );
    assert!(chain().set_tasks(json!([{"id": "T3", "depends_on": ["T1", "T2"]}])).is_ok());
    let swap = json!([{"id": "T1", "depends_on": ["T2"]}, {"id": "T2", "depends_on": []}]);
    assert!(chain().set_tasks(swap).is_ok());
}

#[test]
fn a_cycle_made_by_hand_hangs_nothing_and_can_be_mended() {
    let mut project = chain();
    project.edit(Section::Tasks, |list| list["tasks"][0]["depends_on"] = json!(["T2", "gone"]));
    assert!(project.add_tasks(json!([{"title": "d", "depends_on": ["T3"]}])).is_ok());
    assert!(project.set_tasks(json!([{"id": "T1", "depends_on": []}])).is_ok());
}

#[test]
fn nothing_starts_before_its_dependencies_finish() {
    for &status in Status::ALL {
        let starts = matches!(status, Status::Doing | Status::Done);
        let added =
            chain().add_tasks(json!([{"title": "d", "status": status, "depends_on": ["T1"]}]));
        for outcome in [added, chain().set_tasks(json!([{"id": "T2", "status": status}]))] {
            let blockers = blocked_by(outcome);
            assert_eq!(blockers, Vec::from_iter(starts.then_some("dependency_open")), "{status}");
        }
        let finished = matches!(status, Status::Done | Status::Cancelled);
        let in_order = json!([{"id": "T1", "status": status}, {"id": "T2", "status": "doing"}]);
        assert_eq!(chain().set_tasks(in_order).is_ok(), finished, "{status}");
    }
    let mut project = chain();
    project.add_tasks(json!([{"title": "d", "status": "doing"}])).unwrap();
    refused(
        project.set_tasks(json!([{"id": "T4", "depends_on": ["T1"]}])),
        Code::NotReady,
        "T4 depends on T1",
    );
}

#[test]
fn a_set_changes_only_what_it_names() {
    let mut project = chain();
    assert_eq!(tasks::startable(&list(&project)), ["T1"]);
    let items = json!([{"id": "T2", "note": "n"}, {"id": "T1", "status": "done"}, {"id": "T2", "title": "x"}]);
    assert_eq!(project.set_tasks(items).unwrap(), [1, 0]);
    assert_eq!(
        json!(list(&project)[1]),
        json!({"id": "T2", "title": "x", "status": "todo", "depends_on": ["T1"], "note": "n"})
    );
    assert_eq!(tasks::startable(&list(&project)), ["T2"]);
}

#[test]
fn the_list_is_written_only_if_it_changes() {
    let project = chain();
    for (title, written) in [("a", 0), ("x", 1)] {
        let (added, _) = tasks::add(&project, &edits(json!([{"title": title}]))).unwrap();
        let items = edits(json!([{"id": "T1", "title": title}]));
        let (set, _) = tasks::set(&project, &items, &project.seen()).unwrap();
        assert_eq!([added, set].map(|permit| project.changes(permit).len()), [written; 2]);
    }
}

#[test]
fn a_set_is_refused_for_existence_then_conflict_then_its_gate() {
    let project = chain();
    let set = |id| tasks::set(&project, &edits(json!([{"id": id, "status": "done"}])), &stale());
    refused(set("T9"), Code::NotFound, "`T9`");
    conflicts(&project, set("T2"));
}

#[test]
fn a_task_is_found_in_any_letter_case_unless_two_could_be_meant() {
    let mut project = Project::new();
    let items = json!([{"title": "a"}, {"title": "b", "id": "Ab", "depends_on": ["t1"]}, {"title": "c", "id": "aB"}]);
    project.add_tasks(items).unwrap();
    assert_eq!(project.add_tasks(json!([{"title": "b", "depends_on": ["T1"]}])).unwrap(), [1]);
    refused(
        project.add_tasks(json!([{"title": "d", "depends_on": ["ab"]}])),
        Code::InvalidArgument,
        "\"ab\"",
    );
}

#[test]
fn an_edit_keeps_the_fields_that_it_does_not_know() {
    let mut project = chain();
    project.edit(Section::Tasks, |list| {
        (list["mine"], list["tasks"][0]["mine"]) = (json!(1), json!(2))
    });
    project.set_tasks(json!([{"id": "T1", "title": "x"}])).unwrap();
    let list = project.json(Section::Tasks);
    assert_eq!([&list["mine"], &list["tasks"][0]["mine"]], [1, 2]);
}
