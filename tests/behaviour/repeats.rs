//! Repeated calls, and writers that compete.

use std::collections::BTreeSet;
use std::sync::Barrier;
use std::thread;

use serde_json::{Value, json};

use crate::common::cycle::sha256;
use crate::common::{Client, assert_replays};
use crate::test_project::*;

/// Makes a write, then repeats it in this process and in a new one.
#[track_caller]
fn assert_repeatable(project: &mut TestProject, tool: &str, arguments: Value) {
    let first = project.ok(tool, arguments.clone());
    assert_eq!(first["changed"], true, "{arguments}");
    let (disk, repeated) = (project.studio.snapshot(), project.ok(tool, arguments.clone()));
    // A package is made again and compared, so it needs no receipt.
    if arguments["action"] == "package" {
        assert_eq!(repeated, merged(first, json!({"changed": false})));
    } else {
        assert_replays(&first, &repeated);
    }
    project.restart(&[]);
    assert_eq!(project.ok(tool, arguments.clone()), repeated);
    assert!(disk == project.studio.snapshot(), "{arguments}");
}

#[test]
fn every_write_is_safe_to_repeat() {
    let mut project = TestProject::new();
    assert_repeatable(
        &mut project,
        CREATE,
        json!({"slug": "q", "title": "Серия", "brief": "Иной бриф", "world_from": "p"}),
    );
    for (kind, mode) in [
        ("journal", json!({"mode": "append", "text": "раз"})),
        ("journal", json!({"mode": "append", "text": "два"})),
        ("journal", json!({"mode": "edit", "edits": [{"old": "два", "new": "два три"}]})),
        ("journal", json!({"mode": "restore", "version": sha256("раз")})),
        ("brief", json!({"mode": "copy", "from_slug": "q"})),
        ("post", json!({"text": POST})),
    ] {
        let save = project.with_hash(kind, mode);
        assert_repeatable(&mut project, SAVE, save);
    }
    assert_repeatable(&mut project, TASKS, merged(task("Уже сделано"), json!({"status": "done"})));
    for (tool, arguments) in [
        (TASKS, json!({"action": "set", "id": "T1", "status": "cancelled"})),
        (BUDGET, cost("1")),
        (BUDGET, json!({"action": "lower_cap", "cap": "5"})),
        (DELIVERY, json!({"action": "withdraw", "target": "post"})),
        (DELIVERY, json!({"action": "reinstate", "target": "post"})),
        (REVIEW, verdict("post", "keep")),
        (REVIEW, qa("pass")),
        (STAGE, json!({"stage": "ready"})),
        (DELIVERY, json!({"action": "package"})),
    ] {
        let arguments = project.with_revision(arguments);
        assert_repeatable(&mut project, tool, arguments);
    }
    assert_eq!(project.ok(BUDGET, json!({}))["spent"], "1");
}

#[test]
fn a_repeat_says_how_to_record_another_and_that_works() {
    let mut project = TestProject::with_post();
    for (tool, arguments, section) in
        [(BUDGET, cost("1"), "costs"), (REVIEW, verdict("post", "keep"), "feedback_log")]
    {
        let arguments = project.with_revision(arguments);
        let replies = [(); 3].map(|()| project.ok(tool, arguments.clone()));
        assert_eq!(replies.each_ref().map(|reply| reply["replayed"] == true), [false, true, true]);
        assert_mentions(&replies[2]["note"], "another like it");
        project.ok(tool, merged(arguments, json!({"expected_revision": replies[2]["revision"]})));
        assert_eq!(project.read(section)["data"].as_array().unwrap().len(), 2);
    }
}

#[test]
fn an_equal_task_with_a_status_is_one_task_with_that_status() {
    let mut project = TestProject::new();
    for (turn, status) in
        ["done", "done", "doing", "cancelled", "todo", "blocked"].iter().enumerate()
    {
        project.save("journal", &format!("Другая запись {turn}"));
        project.ok(TASKS, merged(task("Снять"), json!({"status": status})));
        assert_eq!(column(&project.read("tasks")["data"], "status"), [*status]);
    }
}

#[test]
fn a_repeat_holds_only_while_nothing_else_has_changed() {
    let mut project = TestProject::new();
    let first = project.with_revision(cost("1"));
    project.ok(BUDGET, first.clone());
    project.refused(BUDGET, merged(first.clone(), json!({"amount": "2"})), "conflict", "stale");
    project.write_file("radar.md", "Правка рукой");
    project.refused(BUDGET, first, "conflict", "stale");
    assert_eq!(
        project.change(BUDGET, cost("1"))["spent"],
        "2",
        "the same cost at a new revision is a new cost"
    );
}

/// Runs `work` on several servers of one studio at once.
fn race<T: Send>(
    project: &TestProject,
    servers: usize,
    work: impl Fn(usize, &mut Client) -> T + Sync,
) -> Vec<T> {
    let (start, work) = (&Barrier::new(servers), &work);
    let clients: Vec<_> = (0..servers).map(|_| project.studio.serve()).collect();
    thread::scope(|scope| {
        let spawn = |(number, mut client)| {
            scope.spawn(move || {
                start.wait();
                work(number, &mut client)
            })
        };
        let threads: Vec<_> = clients.into_iter().enumerate().map(spawn).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

#[test]
fn two_servers_that_add_20_tasks_each_make_40() {
    let mut project = TestProject::new();
    race(&project, 2, |server, client| {
        for number in 0..20 {
            client.ok(TASKS, merged(task(&format!("{server}.{number}")), json!({"slug": "p"})));
        }
    });
    let tasks = project.ok(TASKS, json!({}))["tasks"].take();
    assert_eq!(
        ["id", "title"].map(|field| BTreeSet::from_iter(column(&tasks, field)).len()),
        [40; 2]
    );
}

#[test]
fn of_competing_writers_exactly_one_wins() {
    let mut project = TestProject::with_post();
    let save = project.with_hash("post", json!({"slug": "p"}));
    let spend =
        |project: &mut TestProject| project.with_revision(merged(cost("1"), json!({"slug": "p"})));
    let create = json!({"slug": "q", "title": "Гонка"});
    for (tool, arguments, field, code, file) in [
        (BUDGET, spend(&mut project), "description", "conflict", "p/costs.json"),
        (SAVE, save, "text", "conflict", "p/deliverables/post.md"),
        (CREATE, create, "brief", "already_exists", "q/brief.md"),
    ] {
        let replies = race(&project, 4, |number, client| {
            client.call(tool, merged(arguments.clone(), json!({field: format!("Автор {number}")})))
        });
        let kept = project.studio.read(format!("projects/{file}"));
        assert_eq!(kept.matches("Автор").count(), 1);
        for (number, reply) in replies.iter().enumerate() {
            let won = kept.contains(&format!("Автор {number}"));
            assert_eq!(reply["error"]["code"], json!((!won).then_some(code)), "{reply}");
        }
    }
}
