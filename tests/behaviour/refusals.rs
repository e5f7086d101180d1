//! The order of refusals, and `--read-only`.

use serde_json::{Value, json};

use crate::common::cycle::sha256;
use crate::common::{Client, TempStudio};
use crate::desk::*;

/// Every write that takes a revision. The gates of the last five are closed in a new project.
fn guarded() -> [(&'static str, Value); 9] {
    [
        (BUDGET, cost("1")),
        (REVIEW, verdict("brief", "keep")),
        (DELIVERY, json!({"action": "withdraw", "target": "a.exe"})),
        (TASKS, json!({"action": "set", "id": "T1", "status": "done"})),
        (BUDGET, json!({"action": "lower_cap", "cap": "99"})),
        (REVIEW, qa("pass")),
        (STAGE, json!({"stage": "ready"})),
        (DELIVERY, json!({"action": "package"})),
        (DELIVERY, json!({"action": "reinstate", "target": "a.exe"})),
    ]
}

#[test]
fn arguments_come_first_then_read_only_existence_conflict_and_gates() {
    let mut desk = Desk::new();
    desk.ok(TASKS, task("Дело"));
    desk.put("deliverables/a.exe", "");
    desk.put("withheld/a.exe", "");
    let (stale, lost) = (json!({"expected_revision": "0ld"}), json!({"slug": "pp"}));
    let revision = desk.revision();
    for (tool, arguments) in guarded() {
        let arguments = with(arguments, stale.clone());
        let error = desk.refused(tool, arguments.clone(), "conflict", "`expected_revision`");
        assert!(!error.to_string().contains(revision.as_str().unwrap()));
        desk.refused(tool, with(arguments, lost.clone()), "not_found", "Nearest: p");
    }
    for (tool, arguments) in [
        (REVIEW, verdict("post", "keep")),
        (TASKS, json!({"action": "set", "id": "T9", "status": "done"})),
        (DELIVERY, json!({"action": "withdraw", "target": "post"})),
    ] {
        desk.refused(tool, with(arguments, stale.clone()), "not_found", "Nearest");
    }
    let restore = json!({"kind": "brief", "mode": "restore", "version": sha256("never saved")});
    desk.refused(SAVE, restore, "not_found", "version");

    desk.restart(&["--read-only"]);
    for (tool, arguments) in guarded() {
        let arguments = with(arguments, lost.clone());
        desk.refused(tool, arguments.clone(), "invalid_argument", "`expected_revision`");
        desk.refused(tool, with(arguments, stale.clone()), "writes_disabled", "--read-only");
    }
    for (tool, arguments) in
        [(BUDGET, cost("0")), (DELIVERY, json!({"action": "withdraw", "target": "brief"}))]
    {
        desk.refused(tool, with(arguments, stale.clone()), "invalid_argument", "`");
    }
    desk.refused(SAVE, json!({"kind": "sources", "text": "{"}), "invalid_argument", "JSON");
}

#[test]
fn a_read_only_section_is_refused_as_such_even_in_a_missing_project() {
    let mut desk = Desk::new();
    let sections = desk.ok(STATUS, json!({}))["read_only_sections"].take();
    assert_eq!(sections.as_array().unwrap().len(), 9);
    for section in sections.as_array().unwrap() {
        for slug in ["p", "pp"] {
            desk.refused(
                SAVE,
                json!({"slug": slug, "section": section, "text": "{}"}),
                "read_only",
                section.as_str().unwrap(),
            );
        }
    }
}

#[test]
fn a_read_only_server_reads_everything_and_writes_nothing() {
    let mut desk = Desk::with_post();
    desk.save("post", "Иначе");
    desk.approve();
    desk.package();
    let reads = [
        (READ, json!({})),
        (READ, json!({"section": "post", "view": "history"})),
        (READ, json!({"section": "post", "view": "diff", "version": sha256(POST)})),
        (TASKS, json!({})),
        (DELIVERY, json!({})),
        (BUDGET, json!({})),
        ("prompt_context", json!({"target_kind": "text"})),
    ];
    let last = desk.over("journal", json!({"text": "Последняя запись"}));
    desk.ok(SAVE, last.clone());
    let disk = desk.studio.snapshot();
    let answers = reads.clone().map(|(tool, arguments)| desk.ok(tool, arguments));
    desk.restart(&["--read-only"]);
    assert_eq!(reads.map(|(tool, arguments)| desk.ok(tool, arguments)), answers);
    for (tool, arguments) in [
        (SAVE, last),
        (TASKS, task("Дело")),
        (CREATE, json!({"slug": "p", "title": "a", "brief": "b"})),
    ] {
        desk.refused(tool, arguments, "writes_disabled", "--read-only");
    }
    assert!(disk == desk.studio.snapshot());
}

#[test]
fn a_read_only_server_makes_no_folder_in_an_empty_studio() {
    let studio = TempStudio::new();
    let mut client = Client::launch(studio.command(&["--read-only"]));
    has(&client.ok(STATUS, json!({})), json!({"projects": [], "problems": []}));
    client.refused(READ, json!({"slug": "p"}), "not_found");
    assert!(studio.snapshot().is_empty());
}
