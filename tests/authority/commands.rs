//! `confirm`, `retract` and `approve`, and what `call` does in their place.

use std::fs;

use serde_json::{Value, json};

use crate::test_project::*;
use crate::words::*;

#[test]
fn confirm_raises_a_relayed_verdict_and_no_other() {
    let mut project = TestProject::with_post();
    project.say("relayed", verdict("post", "reject"));
    project.say("agent", verdict("post", "keep"));
    for words in ["is now confirmed", "was already confirmed"] {
        let (code, printed) = project.command(&["confirm", "p:v1"]);
        assert!(
            code == 0 && printed.contains(words) && printed.contains("Так решено"),
            "{printed}"
        );
    }
    for (id, words) in [("p:V2", "the agent's own"), ("p:V9", "no verdict"), ("V1", "p:V1")] {
        let (code, printed) = project.command(&["confirm", id]);
        assert!(code == 1 && printed.contains(words), "{printed}");
    }
    project.say("relayed", verdict("post", "keep"));
    assert!(project.is_objected_to("p"));
    let status: Value =
        serde_json::from_str(&project.command(&["status", "p", "--json"]).1).unwrap();
    assert_eq!(column(&status["verdicts"], "authority"), ["confirmed", "agent", "relayed"]);
}

#[test]
fn confirm_says_which_objection_a_keep_lifts() {
    let mut project = TestProject::with_post();
    project.say("confirmed", verdict("post", "reject"));
    project.save("meaning", POST);
    project.say("relayed", verdict("meaning", "keep"));
    let (_, printed) = project.command(&["confirm", "p:V2"]);
    assert!(
        printed.contains("lifts your objections") && printed.contains("p:V1, reject post"),
        "{printed}"
    );
}

#[test]
fn retract_ends_a_confirmed_verdict_even_after_its_project_was_renamed() {
    let mut project = TestProject::with_post();
    project.say("confirmed", verdict("post", "reject"));
    fs::rename(project.studio.path("projects/p"), project.studio.path("projects/q")).unwrap();
    assert_eq!(project.command(&["retract", "p:V1"]).0, 2);
    assert_eq!(project.command(&["retract", "p:V1", "--reason", " "]).0, 1);
    assert!(project.is_objected_to("q"));
    for _ in 0..2 {
        assert_eq!(project.command(&["retract", "p:V1", "--reason", "Передумал"]).0, 0);
    }
    let log = project.ok(READ, json!({"slug": "q", "section": "feedback_log"}));
    assert_eq!(column(&log["data"], "authority"), ["confirmed"; 2]);
    assert!(!project.is_objected_to("q"));
    assert!(project.command(&["status", "q"]).1.contains("reject post [retracted]"));
}

#[test]
fn retract_says_how_to_end_a_verdict_of_a_deleted_project() {
    let mut project = TestProject::with_post();
    project.say("confirmed", verdict("post", "reject"));
    let (folder, retract) =
        (project.studio.path("projects/p"), ["retract", "p:V1", "--reason", "x"]);
    fs::remove_dir_all(&folder).unwrap();
    let (code, printed) = project.command(&retract);
    assert!(code == 1 && printed.contains("`hermes-studio restore p`"), "{printed}");
    assert_eq!(project.command(&["restore", "p"]).0, 0);
    assert_eq!(project.command(&retract).0, 0);
    fs::remove_dir_all(&folder).unwrap();
    assert_eq!(project.command(&["restore", "p"]).0, 0);
    assert!(!project.is_objected_to("p"));
}

#[test]
fn call_never_confirms_and_read_only_stops_the_commands() {
    let mut project = TestProject::with_post();
    project.say("relayed", verdict("post", "keep"));
    let before = project.studio.snapshot();
    for (arguments, command) in [
        (by("confirmed", verdict("post", "keep")), "hermes-studio confirm"),
        (by("confirmed", retraction("V1")), "hermes-studio retract p:V1"),
        (json!({"action": "approve"}), "hermes-studio approve p"),
    ] {
        let arguments = project.complete(arguments).to_string();
        let (code, printed) = project.command(&["call", REVIEW, &arguments]);
        let error = &serde_json::from_str::<Value>(&printed).unwrap()["error"];
        assert_fields(error, json!({"code": "not_confirmed", "answer": "unsupported"}));
        assert!(code == 1 && printed.contains(command), "{printed}");
    }
    for command in
        [&["confirm", "p:V1"][..], &["retract", "p:V1", "--reason", "x"], &["approve", "p"]]
    {
        assert_eq!(project.command(&[command, &["--read-only"]].concat()).0, 1);
    }
    assert!(project.studio.snapshot() == before);
}
