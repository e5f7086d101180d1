//! The order of refusals, and `--read-only`.

use serde_json::{Value, json};

use crate::common::cycle::sha256;
use crate::common::{Client, TempStudio};
use crate::test_project::*;

/// Every write that takes a revision. The gates of the last five are closed in a new project.
fn writes_with_revision() -> [(&'static str, Value); 9] {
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
    let mut project = TestProject::new();
    project.ok(TASKS, task("Дело"));
    project.write_file("deliverables/a.exe", "");
    project.write_file("withheld/a.exe", "");
    let (stale, lost) = (json!({"expected_revision": "0ld"}), json!({"slug": "pp"}));
    let revision = project.revision();
    for (tool, arguments) in writes_with_revision() {
        let arguments = merged(arguments, stale.clone());
        let error = project.refused(tool, arguments.clone(), "conflict", "`expected_revision`");
        assert!(!error.to_string().contains(revision.as_str().unwrap()));
        project.refused(tool, merged(arguments, lost.clone()), "not_found", "Nearest: p");
    }
    for (tool, arguments) in [
        (REVIEW, verdict("post", "keep")),
        (TASKS, json!({"action": "set", "id": "T9", "status": "done"})),
        (DELIVERY, json!({"action": "withdraw", "target": "post"})),
    ] {
        project.refused(tool, merged(arguments, stale.clone()), "not_found", "Nearest");
    }
    let restore = json!({"kind": "brief", "mode": "restore", "version": sha256("never saved")});
    project.refused(SAVE, restore, "not_found", "version");

    project.restart(&["--read-only"]);
    for (tool, arguments) in writes_with_revision() {
        let arguments = merged(arguments, lost.clone());
        project.refused(tool, arguments.clone(), "invalid_argument", "`expected_revision`");
        project.refused(tool, merged(arguments, stale.clone()), "writes_disabled", "--read-only");
    }
    for (tool, arguments) in
        [(BUDGET, cost("0")), (DELIVERY, json!({"action": "withdraw", "target": "brief"}))]
    {
        project.refused(tool, merged(arguments, stale.clone()), "invalid_argument", "`");
    }
    project.refused(SAVE, json!({"kind": "sources", "text": "{"}), "invalid_argument", "JSON");
}

#[test]
fn a_read_only_section_is_refused_as_such_even_in_a_missing_project() {
    let mut project = TestProject::new();
    let sections = project.ok(STATUS, json!({}))["read_only_sections"].take();
    assert_eq!(sections.as_array().unwrap().len(), 11);
    for section in sections.as_array().unwrap() {
        for slug in ["p", "pp"] {
            project.refused(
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
    let mut project = TestProject::with_post();
    project.save("post", "Иначе");
    project.approve();
    project.package();
    let reads = [
        (READ, json!({})),
        (READ, json!({"section": "post", "view": "history"})),
        (READ, json!({"section": "post", "view": "diff", "version": sha256(POST)})),
        (TASKS, json!({})),
        (DELIVERY, json!({})),
        (BUDGET, json!({})),
        ("prompt_context", json!({"target_kind": "text"})),
    ];
    let last = project.with_hash("journal", json!({"text": "Последняя запись"}));
    project.ok(SAVE, last.clone());
    let disk = project.studio.snapshot();
    let answers = reads.clone().map(|(tool, arguments)| project.ok(tool, arguments));
    project.restart(&["--read-only"]);
    assert_eq!(reads.map(|(tool, arguments)| project.ok(tool, arguments)), answers);
    for (tool, arguments) in [
        (SAVE, last),
        (TASKS, task("Дело")),
        (CREATE, json!({"slug": "p", "title": "a", "brief": "b"})),
    ] {
        project.refused(tool, arguments, "writes_disabled", "--read-only");
    }
    assert!(disk == project.studio.snapshot());
}

#[test]
fn a_read_only_server_makes_no_folder_in_an_empty_studio() {
    let studio = TempStudio::new();
    let mut client = Client::launch(studio.command(&["--read-only"]));
    assert_fields(&client.ok(STATUS, json!({})), json!({"projects": [], "problems": []}));
    client.refused(READ, json!({"slug": "p"}), "not_found");
    assert!(studio.snapshot().is_empty());
}
