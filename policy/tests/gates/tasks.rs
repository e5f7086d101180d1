//! The task graph, and the gate in front of `ready`.

use hermes_studio_policy::stage::{self, Stage};
use hermes_studio_policy::tasks::{self, Edit, Status, Task};
use hermes_studio_policy::{Change, Code, Finding, Keyword, Refusal, Section, qa};
use serde_json::{Value, from_value, json};

use crate::{allowed, codes, conflicts, fresh, refused, stale};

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

fn add(tasks: &mut Vec<Task>, items: Value) -> Result<Vec<usize>, Refusal> {
    let (permit, places) = tasks::add(tasks, &edits(items))?;
    assert_eq!(allowed(permit), [Change::Write(Section::Tasks)]);
    Ok(places)
}

fn set(tasks: &mut [Task], items: Value) -> Result<Vec<usize>, Refusal> {
    let (permit, places) = tasks::set(tasks, &edits(items), fresh())?;
    assert_eq!(allowed(permit), [Change::Write(Section::Tasks)]);
    Ok(places)
}

/// T3 waits for T2, which waits for T1.
fn chain() -> Vec<Task> {
    let mut tasks = Vec::new();
    let items = json!([{"title": "a"}, {"title": "b", "depends_on": ["T1", "T1"]}, {"title": "c", "depends_on": ["T2"]}]);
    assert_eq!(add(&mut tasks, items).unwrap(), [0, 1, 2]);
    assert_eq!(tasks[1].depends_on, ["T1"]);
    tasks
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
    let mut tasks = Vec::new();
    add(&mut tasks, json!([{"title": "a", "id": "T7"}, {"title": "b", "id": "свет"}])).unwrap();
    add(&mut tasks, json!([{"title": "c", "id": "T8"}, {"title": "d"}, {"title": "e"}])).unwrap();
    assert_eq!(
        Vec::from_iter(tasks.iter().map(|task| &task.id)),
        ["T7", "свет", "T8", "T9", "T10"]
    );
    refused(add(&mut tasks, json!([{"title": "f", "id": "T7"}])), Code::InvalidArgument, "\"T7\"");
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
        assert_eq!(add(&mut chain(), json!([item])).unwrap(), [place], "{item}");
    }
    let mut tasks = chain();
    set(&mut tasks, json!([{"id": "T2", "status": "cancelled"}])).unwrap();
    assert_eq!(add(&mut tasks, json!([twin])).unwrap(), [3]);
}

#[test]
fn a_project_has_at_most_2000_tasks() {
    let task = |number| json!({"id": format!("T{number}"), "title": "a", "status": "done"});
    let mut tasks: Vec<Task> = from_value((1..2000).map(task).collect()).unwrap();
    assert_eq!(add(&mut tasks, json!([{"title": "b"}])).unwrap(), [1999]);
    refused(add(&mut tasks, json!([{"title": "c"}])), Code::TooLarge, "2001 tasks");
}

#[test]
fn an_unknown_dependency_or_a_cycle_is_refused_and_shown() {
    let invalid = |outcome, words| refused(outcome, Code::InvalidArgument, words);
    invalid(add(&mut chain(), json!([{"title": "d", "depends_on": ["T9"]}])), "\"T9\"");
    invalid(add(&mut chain(), json!([{"title": "d", "depends_on": ["T4"]}])), ": T4 -> T4.");
    invalid(set(&mut chain(), json!([{"id": "T1", "depends_on": ["T9"]}])), "\"T9\"");
    invalid(
        set(&mut chain(), json!([{"id": "T1", "depends_on": ["T3"]}])),
        ": T1 -> T3 -> T2 -> T1.",
    );
    assert!(set(&mut chain(), json!([{"id": "T3", "depends_on": ["T1", "T2"]}])).is_ok());
}

#[test]
fn a_cycle_made_by_hand_hangs_nothing_and_can_be_mended() {
    let mut tasks = chain();
    tasks[0].depends_on = vec!["T2".into(), "gone".into()];
    assert!(add(&mut tasks, json!([{"title": "d", "depends_on": ["T3"]}])).is_ok());
    assert!(set(&mut tasks, json!([{"id": "T1", "depends_on": []}])).is_ok());
}

#[test]
fn nothing_starts_before_its_dependencies_finish() {
    for &status in Status::ALL {
        let starts = matches!(status, Status::Doing | Status::Done);
        let added =
            add(&mut chain(), json!([{"title": "d", "status": status, "depends_on": ["T1"]}]));
        for outcome in [added, set(&mut chain(), json!([{"id": "T2", "status": status}]))] {
            let blockers = outcome.map_or_else(|refusal| codes(&refusal.blockers), |_| vec![]);
            assert_eq!(blockers, Vec::from_iter(starts.then_some("dependency_open")), "{status}");
        }
        let finished = matches!(status, Status::Done | Status::Cancelled);
        let in_order = json!([{"id": "T1", "status": status}, {"id": "T2", "status": "doing"}]);
        assert_eq!(set(&mut chain(), in_order).is_ok(), finished, "{status}");
    }
    let mut tasks = chain();
    add(&mut tasks, json!([{"title": "d", "status": "doing"}])).unwrap();
    refused(
        set(&mut tasks, json!([{"id": "T4", "depends_on": ["T1"]}])),
        Code::NotReady,
        "T4 depends on T1",
    );
}

#[test]
fn a_set_changes_only_what_it_names() {
    let mut tasks = chain();
    assert_eq!(tasks::startable(&tasks), ["T1"]);
    let items = json!([{"id": "T2", "note": "n"}, {"id": "T1", "status": "done"}, {"id": "T2", "title": "x"}]);
    assert_eq!(set(&mut tasks, items).unwrap(), [1, 0]);
    assert_eq!(
        json!(tasks[1]),
        json!({"id": "T2", "title": "x", "status": "todo", "depends_on": ["T1"], "note": "n"})
    );
    assert_eq!(tasks::startable(&tasks), ["T2"]);
}

#[test]
fn a_set_is_refused_for_existence_then_conflict_then_its_gate() {
    let set = |id| tasks::set(&mut chain(), &edits(json!([{"id": id, "status": "done"}])), stale());
    refused(set("T9"), Code::NotFound, "`T9`");
    conflicts(set("T2"));
}

#[test]
fn ready_needs_a_current_qa_and_every_task_finished() {
    let blockers = |qa, tasks: &[Task]| codes(&stage::ready_blockers(qa, tasks));
    assert!(blockers(qa::Status::Current, &[]).is_empty());
    assert_eq!(blockers(qa::Status::None, &[]), ["qa_missing"]);
    assert_eq!(blockers(qa::Status::Failed, &[]), ["qa_failed"]);
    assert_eq!(blockers(qa::Status::Stale, &chain()), ["qa_stale", "tasks_open"]);
    let mut tasks = chain();
    set(&mut tasks, json!([{"id": "T1", "status": "done"}, {"id": "T2", "status": "cancelled"}, {"id": "T3", "status": "blocked"}])).unwrap();
    assert!(stage::ready_blockers(qa::Status::Current, &tasks)[0].message.contains("1 (T3)"));
}

#[test]
fn only_ready_has_a_gate() {
    let closed = || Ok(vec![Finding::new("qa_missing", "No QA.")]);
    for &stage in Stage::ALL {
        conflicts(stage::set(stage, stale(), closed));
        assert_eq!(stage::set(stage, fresh(), closed).is_err(), stage == Stage::Ready);
        assert_eq!(
            allowed(stage::set(stage, fresh(), || Ok(vec![])).unwrap()),
            [Change::Write(Section::Project)]
        );
    }
}
