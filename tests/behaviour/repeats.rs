//! Repeated calls, and writers that compete.

use std::collections::BTreeSet;
use std::sync::Barrier;
use std::thread;

use serde_json::{Value, json};

use crate::common::Client;
use crate::common::cycle::sha256;
use crate::desk::*;

/// Makes a write, then repeats it in this process and in a new one.
#[track_caller]
fn thrice(desk: &mut Desk, tool: &str, arguments: Value) {
    let first = desk.ok(tool, arguments.clone());
    assert_eq!(first["changed"], true, "{arguments}");
    let (disk, repeated) = (desk.studio.snapshot(), with(first, json!({"changed": false})));
    assert_eq!(desk.ok(tool, arguments.clone()), repeated);
    desk.restart(&[]);
    assert_eq!(desk.ok(tool, arguments.clone()), repeated);
    assert!(disk == desk.studio.snapshot(), "{arguments}");
}

#[test]
fn every_write_is_safe_to_repeat() {
    let mut desk = Desk::new();
    thrice(
        &mut desk,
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
        let save = desk.over(kind, mode);
        thrice(&mut desk, SAVE, save);
    }
    thrice(&mut desk, TASKS, with(task("Уже сделано"), json!({"status": "done"})));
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
        let arguments = desk.fresh(arguments);
        thrice(&mut desk, tool, arguments);
    }
    assert_eq!(desk.ok(BUDGET, json!({}))["spent"], "1");
}

#[test]
fn a_repeat_holds_only_while_nothing_else_has_changed() {
    let mut desk = Desk::new();
    let first = desk.fresh(cost("1"));
    desk.ok(BUDGET, first.clone());
    desk.refused(BUDGET, with(first.clone(), json!({"amount": "2"})), "conflict", "stale");
    desk.put("radar.md", "Правка рукой");
    desk.refused(BUDGET, first, "conflict", "stale");
    assert_eq!(
        desk.change(BUDGET, cost("1"))["spent"],
        "2",
        "the same cost at a new revision is a new cost"
    );
}

/// Runs `work` on several servers of one studio at once.
fn race<T: Send>(
    desk: &Desk,
    servers: usize,
    work: impl Fn(usize, &mut Client) -> T + Sync,
) -> Vec<T> {
    let (start, work) = (&Barrier::new(servers), &work);
    let clients: Vec<_> = (0..servers).map(|_| desk.studio.serve()).collect();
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
    let mut desk = Desk::new();
    race(&desk, 2, |server, client| {
        for number in 0..20 {
            client.ok(TASKS, with(task(&format!("{server}.{number}")), json!({"slug": "p"})));
        }
    });
    let tasks = desk.ok(TASKS, json!({}))["tasks"].take();
    assert_eq!(
        ["id", "title"].map(|field| BTreeSet::from_iter(each(&tasks, field)).len()),
        [40; 2]
    );
}

#[test]
fn of_competing_writers_exactly_one_wins() {
    let mut desk = Desk::with_post();
    let save = desk.over("post", json!({"slug": "p"}));
    let spend = |desk: &mut Desk| desk.fresh(with(cost("1"), json!({"slug": "p"})));
    let create = json!({"slug": "q", "title": "Гонка"});
    for (tool, arguments, field, code, file) in [
        (BUDGET, spend(&mut desk), "description", "conflict", "p/costs.json"),
        (SAVE, save, "text", "conflict", "p/deliverables/post.md"),
        (CREATE, create, "brief", "already_exists", "q/brief.md"),
    ] {
        let replies = race(&desk, 4, |number, client| {
            client.call(tool, with(arguments.clone(), json!({field: format!("Автор {number}")})))
        });
        let kept = desk.studio.read(format!("projects/{file}"));
        assert_eq!(kept.matches("Автор").count(), 1);
        for (number, reply) in replies.iter().enumerate() {
            let won = kept.contains(&format!("Автор {number}"));
            assert_eq!(reply["error"]["code"], json!((!won).then_some(code)), "{reply}");
        }
    }
}
