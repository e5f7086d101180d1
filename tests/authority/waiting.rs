//! While a question is open, and every answer that is not an acceptance.

use serde_json::{Value, json};

use crate::common::{Client, envelope};
use crate::test_project::*;
use crate::words::*;

/// Sends a confirmed call. Gives the call's id and the question's.
fn ask(project: &mut TestProject, arguments: Value) -> (u64, Value) {
    let arguments = project.complete(by("confirmed", arguments));
    let call = project.client.send_call(REVIEW, arguments);
    let mut question = project.client.receive();
    assert_eq!(question["method"], "elicitation/create", "{question}");
    assert_eq!(question["params"]["requestedSchema"], json!({"type": "object", "properties": {}}));
    (call, question["id"].take())
}

fn accept(project: &mut TestProject, id: &Value) {
    project.client.answer(id, json!({"action": "accept", "content": {}}));
}

fn reply_to(project: &mut TestProject, call: u64) -> Value {
    let response = project.client.receive();
    assert_eq!(response["id"], call, "{response}");
    envelope(&response)
}

fn verdicts(project: &mut TestProject) -> usize {
    project.read("feedback_log")["data"].as_array().unwrap().len()
}

#[test]
fn work_goes_on_while_a_question_is_open() {
    let mut project = TestProject::with_post();
    let (call, id) = ask(&mut project, verdict("post", "reject"));
    project.client.result("ping", json!({}));
    project.save("journal", "Жду ответа");
    project
        .studio
        .serve()
        .ok(SAVE, json!({"slug": "p", "kind": "script", "text": "Из другого процесса"}));
    project.refused_change(REVIEW, by("confirmed", verdict("brief", "keep")), "busy", "still open");
    accept(&mut project, &id);
    assert_eq!(reply_to(&mut project, call)["result"]["verdicts"][0]["authority"], "confirmed");
}

#[test]
fn a_change_to_what_was_shown_is_a_conflict() {
    type Change = fn(&mut TestProject);
    let changes: [Change; 3] = [
        |project| project.write_file("deliverables/post.md", "Подмена"),
        |project| project.remove("deliverables/post.md"),
        |project| {
            project.edit_record("project.json", |manifest| manifest["title"] = "Другой".into())
        },
    ];
    for arguments in [verdict("post", "keep"), qa("pass"), json!({"action": "approve"})] {
        for change in changes {
            let mut project = TestProject::with_post();
            let (call, id) = ask(&mut project, arguments.clone());
            change(&mut project);
            let before = project.studio.snapshot();
            accept(&mut project, &id);
            assert_eq!(reply_to(&mut project, call)["error"]["code"], "conflict", "{arguments}");
            assert!(project.studio.snapshot() == before);
        }
    }
}

#[test]
fn only_a_well_formed_acceptance_records_anything() {
    let mut project = TestProject::with_post();
    let (before, yes) = (project.studio.snapshot(), json!({"action": "accept"}));
    for (response, answer) in [
        (json!({"result": {"action": "decline"}}), "declined"),
        (json!({"result": {"action": "cancel"}}), "cancelled"),
        (json!({"result": {"action": "ACCEPT"}}), "cancelled"),
        (json!({"result": {"action": {"accept": null}}}), "cancelled"),
        (json!({"result": {"action": "accept", "content": "yes"}}), "cancelled"),
        (json!({"result": {"content": {"action": "accept"}}}), "cancelled"),
        (json!({"result": ["accept"]}), "cancelled"),
        (json!({"result": null}), "cancelled"),
        (json!({"result": yes, "jsonrpc": "1.0"}), "cancelled"),
        (json!({"result": yes, "error": {"code": 1, "message": "no"}}), "cancelled"),
        (json!({"error": "no"}), "cancelled"),
        (json!({"error": {"code": -32601, "message": "no such method"}}), "unsupported"),
    ] {
        let (call, id) = ask(&mut project, verdict("post", "keep"));
        project
            .client
            .send_line(merged(json!({"jsonrpc": "2.0", "id": id}), response.clone()).to_string());
        let error = &reply_to(&mut project, call)["error"];
        assert_eq!(
            (&error["code"], &error["answer"]),
            (&json!("not_confirmed"), &json!(answer)),
            "{response}"
        );
        assert_mentions(&error["hint"], "hermes-studio confirm");
    }
    assert!(project.studio.snapshot() == before);
}

#[test]
fn an_answer_with_a_wrong_id_or_a_second_answer_records_nothing() {
    let mut project = TestProject::with_post();
    let (call, first) = ask(&mut project, verdict("post", "keep"));
    for wrong in [json!(call), json!(first.to_string()), json!(null), json!(999)] {
        accept(&mut project, &wrong);
    }
    project.client.answer(&first, json!({"action": "decline"}));
    accept(&mut project, &first);
    assert_eq!(reply_to(&mut project, call)["error"]["answer"], "declined");

    let (call, second) = ask(&mut project, verdict("post", "reject"));
    accept(&mut project, &first);
    assert_eq!(verdicts(&mut project), 0);
    (0..2).for_each(|_| accept(&mut project, &second));
    assert_eq!(reply_to(&mut project, call)["ok"], true);
    assert_eq!(verdicts(&mut project), 1);
}

#[test]
fn a_cancelled_call_takes_its_question_back_and_a_late_answer_records_nothing() {
    let mut project = TestProject::with_post();
    for waits_to_answer in [true, false] {
        let (call, id) = ask(&mut project, verdict("post", "keep"));
        let cancel = json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": call}});
        project.client.send_line(cancel.to_string());
        if waits_to_answer {
            assert_fields(&project.client.receive()["params"], json!({"requestId": id}));
        }
        accept(&mut project, &id);
    }
    assert!(project.client.finish().unread.iter().all(|message| message["id"].is_null()));
    assert!(!project.studio.path("projects/p/feedback-log.json").exists());
}

#[test]
fn the_end_of_input_ends_a_server_that_waits() {
    for is_asked_yet in [true, false] {
        let mut project = TestProject::with_post();
        if is_asked_yet {
            ask(&mut project, verdict("post", "keep"));
        } else {
            let arguments = project.complete(json!({"action": "approve"}));
            project.client.send_call(REVIEW, arguments);
        }
        let exit = project.client.finish();
        assert!(exit.status.success(), "{exit:?}");
        assert_eq!(envelope(exit.unread.last().unwrap())["error"]["answer"], "cancelled");
    }
}

#[test]
fn a_client_that_cannot_show_a_form_is_not_asked() {
    let mut project = TestProject::with_post();
    for capabilities in [json!({}), json!({"elicitation": {"url": {}}})] {
        project.client = Client::spawn(project.studio.command(&[]));
        project.client.initialize_with(capabilities);
        let error = project.refused_change(
            REVIEW,
            json!({"action": "approve"}),
            "not_confirmed",
            "cannot ask",
        );
        assert_eq!(error["answer"], "unsupported");
    }
}
