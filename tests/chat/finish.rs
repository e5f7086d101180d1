//! `finish`: the QA, `ready` and the package, whole or not at all.

use serde_json::{Value, json};

use crate::samples::JPEG;
use crate::test_project::*;

fn finish(craft: &str) -> Value {
    merged(qa(craft), json!({"action": "finish", "limitations": ["Без звука"]}))
}

fn answering(project: &mut TestProject, arguments: Value, answer: &str) -> (Option<String>, Value) {
    let arguments = project.complete(arguments);
    project.client.call_answering(DELIVERY, arguments, json!({"action": answer}))
}

/// The call must be refused with no question and no change.
#[track_caller]
fn assert_blocked(project: &mut TestProject, arguments: Value, code: &str) {
    let error = project.refused_change(DELIVERY, arguments, "not_ready", "");
    assert!(column(&error["blockers"], "code").contains(&code), "{error}");
}

#[test]
fn one_call_gives_the_package_of_three_and_can_be_repeated() {
    let mut project = TestProject::with_post();
    assert!(project.overview()["next_steps"][1].as_str().unwrap().contains("\"finish\""));
    let arguments = project.with_revision(finish("pass"));
    let package = project.ok(DELIVERY, arguments.clone());
    assert!(String::from_utf8_lossy(&files_of(&package)["qa.md"]).contains("Без звука"));
    assert_fields(
        &project.overview(),
        json!({"stage": "ready", "qa": "current", "qa_authority": "agent"}),
    );
    let same = json!({"sha256": package["sha256"], "revision": project.revision(), "number": 1});
    assert_fields(&package, same.clone());
    assert_fields(&project.package(), merged(same.clone(), json!({"changed": false})));

    project.restart(&[]);
    assert_fields(
        &project.ok(DELIVERY, arguments.clone()),
        merged(same.clone(), json!({"replayed": true})),
    );
    std::fs::remove_file(package["path"].as_str().unwrap()).unwrap();
    let again = project.ok(DELIVERY, arguments.clone());
    assert_eq!(files_of(&again)["deliverables/post.md"], POST.as_bytes());
    project.save("post", "Другой текст.");
    project.refused(DELIVERY, arguments, "conflict", "stale");
}

#[test]
fn each_gate_refuses_it_before_the_owner_is_asked() {
    let mut project = TestProject::with_settings("[review]\nowner_approval = true\n");
    assert_blocked(&mut project, finish("pass"), "no_deliverables");
    project.save("post", POST);
    assert_blocked(&mut project, finish("fail"), "qa_failed");
    project.write_file(
        "deliverables/a.svg",
        "<svg><metadata>Steps: 20, Sampler: Euler</metadata></svg>",
    );
    assert_blocked(&mut project, finish("pass"), "hidden_content");
    project.remove("deliverables/a.svg");
    project.say("relayed", verdict("post", "reject"));
    assert_blocked(&mut project, finish("pass"), "owner_objection");
    project.save("post", "Другой текст.");
    project.ok("project_tasks", task("Снять"));
    assert_blocked(&mut project, finish("pass"), "tasks_open");
}

#[test]
fn it_asks_when_only_the_owners_approval_is_missing() {
    let mut changed = TestProject::with_post();
    changed.say("confirmed", verdict("post", "revise"));
    for mut project in [changed, TestProject::with_settings("[review]\nowner_approval = true\n")] {
        project.save("post", "Другой текст.");
        let before = project.studio.snapshot();
        let (question, reply) = answering(&mut project, finish("pass"), "decline");
        assert!(question.unwrap().starts_with("Approve these files"));
        assert_eq!(reply["error"]["answer"], "declined");
        assert!(before == project.studio.snapshot());
        let package = answering(&mut project, finish("pass"), "accept").1["result"].take();
        let about: Value = serde_json::from_slice(&files_of(&package)["project.json"]).unwrap();
        assert_eq!(
            [&about["approval"]["authority"], &about["qa"]["authority"]],
            ["confirmed", "agent"]
        );
    }
}

#[test]
fn an_approval_is_no_consent_to_hidden_data() {
    let mut project = TestProject::with_settings("[review]\nowner_approval = true\n");
    let photo = [&JPEG[..2], b"\xff\xfe\0\x1bSteps: 20, Sampler: Euler", &JPEG[2..]].concat();
    project.write_file("deliverables/a.jpg", &photo);
    let as_is = merged(finish("pass"), json!({"as_is": ["a.jpg"]}));
    assert_blocked(&mut project, as_is.clone(), "approval_missing");
    project.say("confirmed", json!({"action": "approve"}));
    let (question, reply) = answering(&mut project, as_is, "accept");
    assert!(question.unwrap().contains("workflow"));
    assert_eq!(files_of(&reply["result"])["deliverables/a.jpg"], photo);
}
