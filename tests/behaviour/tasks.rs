//! Tasks and stages.

use serde_json::json;

use crate::test_project::*;

fn chain() -> TestProject {
    let mut project = TestProject::with_post();
    let items = json!([{"title": "Идея"}, {"title": "Текст", "depends_on": "T1", "note": "Коротко"}, {"id": "свет", "title": "Свет", "depends_on": ["T2"]}]);
    let added = project.ok(TASKS, json!({"action": "add", "items": items.to_string()}));
    assert_eq!(column(&added["tasks"], "id"), ["T1", "T2", "свет"]);
    project
}

#[test]
fn tasks_start_in_the_order_of_their_dependencies() {
    let mut project = chain();
    let list = project.ok(TASKS, json!({}));
    assert_fields(
        &list,
        json!({"next": ["T1"], "revision": project.revision(), "tasks": project.read("tasks")["data"]}),
    );
    assert_eq!(
        list["tasks"][1],
        json!({"id": "T2", "title": "Текст", "status": "todo", "depends_on": ["T1"], "note": "Коротко"})
    );
    for status in ["doing", "done"] {
        let error = project.refused_change(
            TASKS,
            json!({"action": "set", "id": "T2", "status": status}),
            "not_ready",
            "T1",
        );
        assert_eq!(column(&error["blockers"], "code"), ["dependency_open"]);
    }
    let items =
        json!([{"id": "T1", "status": "cancelled"}, {"id": "T2", "status": " Done ", "note": ""}]);
    let set = project.change(TASKS, json!({"action": "set", "items": items}));
    assert_eq!(column(&set["tasks"], "status"), ["cancelled", "done"]);
    assert_eq!((&set["next"], &set["tasks"][1]["note"]), (&json!(["свет"]), &json!("")));
    assert_eq!(project.change(TASKS, json!({"action": "set", "items": items}))["changed"], false);
}

#[test]
fn a_bad_item_undoes_those_before_it() {
    let mut project = chain();
    for (action, bad, code, cause) in [
        ("add", json!({"title": "b", "depends_on": ["T9"]}), "invalid_argument", "T9"),
        ("add", json!({"title": "b", "id": "T1"}), "invalid_argument", "T1"),
        ("add", json!({"title": "b", "depends_on": ["T1"], "status": "done"}), "not_ready", "T1"),
        (
            "set",
            json!({"id": "T1", "depends_on": ["свет"]}),
            "invalid_argument",
            "T1 -> свет -> T2 -> T1",
        ),
        ("set", json!({"id": "T22"}), "not_found", "Nearest: T2"),
    ] {
        let good = json!({"id": if action == "add" { "new" } else { "T2" }, "title": "a"});
        project.refused_change(TASKS, json!({"action": action, "items": [good, bad]}), code, cause);
    }
}

#[test]
fn adding_an_open_task_again_returns_it() {
    let mut project = chain();
    let again = project.ok(TASKS, task("Идея"));
    assert_eq!((&again["changed"], column(&again["tasks"], "id")), (&json!(false), vec!["T1"]));
    project.change(TASKS, json!({"action": "set", "id": "T1", "status": "done"}));
    assert_eq!(column(&project.ok(TASKS, task("Идея"))["tasks"], "id"), ["T3"]);
}

#[test]
fn stages_come_in_any_order_and_ready_lists_every_blocker() {
    let mut project = chain();
    assert_eq!(project.overview()["stage"], "brief");
    for stage in ["archived", "review", "brief", "production", "research", "concept"] {
        assert_eq!(project.change(STAGE, json!({"stage": stage}))["changed"], true);
        assert_eq!(project.read("project")["data"]["stage"], stage);
    }
    let error = project.refused_change(STAGE, json!({"stage": "ready"}), "not_ready", "not ready");
    assert_eq!(column(&error["blockers"], "code"), ["qa_missing", "tasks_open"]);
    let items = ["T1", "T2", "свет"].map(|id| json!({"id": id, "status": "cancelled"}));
    project.change(TASKS, json!({"action": "set", "items": items}));
    project.approve();
}
