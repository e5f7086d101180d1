//! The key in a receipt is part of the studio's format: a call that an earlier release committed
//! must still be known as a repeat. `replay_keys.txt` has the keys that release 2e85247 stored.

use std::fs;

use serde_json::{Value, json};

use crate::common::{Client, TempStudio, cycle};

const REVISION: &str = "8bc313d4d9a9a2055ec6b44d";

/// One call of each kind that is known again by its key.
fn calls() -> Vec<(&'static str, Value)> {
    let brief = "a8e7026077ea2cbd76a0af618a1fd8c6d01adb402ea5905865f4df84e6607753";
    let verdicts = json!([{"target": "post", "decision": "revise", "reason": "Короче"}]);
    let (checks, edits) = (cycle::passing_checks(), json!([{"old": "Видео", "new": "Клип"}]));
    vec![
        ("save_document", json!({"kind": "image_prompts", "text": "Маяк\n"})),
        (
            "save_document",
            json!({"kind": "brief", "mode": "append", "text": "Ещё", "expected_sha256": brief}),
        ),
        (
            "save_document",
            json!({"kind": "brief", "mode": "edit", "edits": edits, "expected_sha256": brief}),
        ),
        (
            "save_document",
            json!({"kind": "brief", "mode": "copy", "from_slug": "receipt", "expected_sha256": brief}),
        ),
        ("project_tasks", json!({"action": "add", "title": "Снять", "depends_on": ["T1"]})),
        ("project_tasks", json!({"action": "set", "id": "T2", "note": "Позже"})),
        ("review_project", json!({"action": "feedback", "items": verdicts})),
        ("review_project", json!({"action": "feedback", "items": verdicts, "confirm": true})),
        ("review_project", json!({"action": "qa", "checks": checks, "limitations": ["Звук"]})),
        ("review_project", json!({"action": "qa", "checks": checks, "confirm": true})),
        ("review_project", json!({"action": "approve"})),
        ("set_project_stage", json!({"stage": "review"})),
        ("project_delivery", json!({"action": "withdraw", "target": "post"})),
        ("project_delivery", json!({"action": "reinstate", "target": "draft.svg"})),
        (
            "project_budget",
            json!({"action": "record_fact", "amount": "1.5", "description": "Музыка"}),
        ),
        ("project_budget", json!({"action": "lower_cap", "cap": "3"})),
        ("project_budget", json!({"action": "void", "id": "C1", "reason": "Возврат"})),
        ("update_project", json!({"title": "Порт", "due": "2027-01-02", "target_kind": "text"})),
        (
            "create_project",
            json!({"slug": "new", "title": "Порт", "brief": "Бриф", "world_from": "mayak"}),
        ),
        (
            "create_project",
            json!({"slug": "new", "title": "Порт", "brief": "Бриф", "due": "2027-01-02"}),
        ),
    ]
}

const COMMANDS: [&[&str]; 5] = [
    &["budget", "set-cap", "mayak", "30", "--reason", "Аванс"],
    &["budget", "void", "mayak", "C1"],
    &["approve", "mayak"],
    &["confirm", "mayak:V1"],
    &["retract", "mayak:V1", "--reason", "Передумала"],
];

/// The key in the last entry of a project's log.
fn last_key(studio: &TempStudio, slug: &str) -> String {
    let folder = studio.path(format!(".hermes/versions/{slug}/log/000000"));
    let last = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).max().unwrap();
    let entry: Value = serde_json::from_slice(&fs::read(last).unwrap()).unwrap();
    entry["request"].as_str().unwrap().into()
}

#[test]
fn every_write_has_the_key_that_the_last_release_gave_it() {
    let mut keys = String::new();
    for (tool, mut arguments) in calls() {
        let studio = TempStudio::from_fixture("format-1");
        let slug = arguments["slug"].as_str().unwrap_or("mayak").to_owned();
        arguments["slug"] = json!(slug);
        if !["save_document", "create_project"].contains(&tool) {
            arguments["expected_revision"] = REVISION.into();
        }
        let mut server = Client::spawn(studio.command(&[]));
        server.initialize_with(json!({"elicitation": {}}));
        let (_, reply) = server.call_answering(tool, arguments, json!({"action": "accept"}));
        assert_eq!(reply["result"]["changed"], true, "{tool}: {reply}");
        keys += &format!("{} {tool}\n", last_key(&studio, &slug));
    }
    for command in COMMANDS {
        let studio = TempStudio::from_fixture("format-1");
        assert!(studio.command(command).output().unwrap().status.success(), "{command:?}");
        keys += &format!("{} {}\n", last_key(&studio, "mayak"), command[0]);
    }
    assert!(keys == include_str!("replay_keys.txt"), "The keys are now:\n{keys}");
}
