//! An objection of the owner's follows the bytes, and only an equal or higher word undoes it.

use serde_json::json;

use crate::test_project::*;
use crate::words::*;

const PICTURE: &str = "deliverables/a.png";

fn with_rejected_picture(authority: &str) -> TestProject {
    let mut project = TestProject::with_post();
    project.write_file(PICTURE, "тёмный кадр");
    let recorded = project.say(authority, verdict("a.png", "reject"));
    assert_eq!(recorded["verdicts"][0]["authority"], authority);
    project
}

/// Each authority that objects, each that answers, and whether the objection then stands.
fn pairs() -> impl Iterator<Item = (&'static str, &'static str, bool)> {
    (1..3).flat_map(|first| {
        (0..3).map(move |second| (AUTHORITIES[first], AUTHORITIES[second], second < first))
    })
}

#[test]
fn a_keep_lifts_an_objection_only_with_equal_or_higher_authority() {
    for (objects, keeps, stands) in pairs() {
        let mut project = with_rejected_picture(objects);
        project.say(keeps, verdict("a.png", "keep"));
        assert_eq!(project.is_objected_to("p"), stands, "{objects}, then {keeps}");
        let warnings = project.check()["warnings"].take();
        assert_eq!(column(&warnings, "code").contains(&"feedback_unresolved"), stands);
    }
}

#[test]
fn a_lower_retraction_is_refused_with_a_hint_to_confirm() {
    for (objects, retracts, stands) in pairs() {
        let mut project = with_rejected_picture(objects);
        let (_, reply) = project.review(by(retracts, retraction("V1")), "accept");
        assert_eq!(reply["error"]["code"] == "invalid_argument", stands, "{reply}");
        assert_eq!(reply["error"]["hint"].to_string().contains("confirm"), stands);
        assert_eq!(project.is_objected_to("p"), stands, "{objects}, then {retracts}");
    }
}

#[test]
fn a_failed_qa_is_undone_only_by_a_qa_of_equal_or_higher_authority() {
    for (fails, passes, stands) in pairs() {
        let mut project = TestProject::with_post();
        assert_fields(&project.say(fails, qa("fail")), json!({"qa": "failed", "authority": fails}));
        assert_fields(
            &project.say(passes, qa("pass")),
            json!({"qa": "current", "authority": passes}),
        );
        assert_eq!(project.is_objected_to("p"), stands, "{fails}, then {passes}");
    }
}

#[test]
fn the_agents_own_objections_block_nothing() {
    let mut project = with_rejected_picture("agent");
    project.say("agent", qa("fail"));
    assert!(!project.is_objected_to("p"));
}

#[test]
fn the_agent_hears_of_an_objection_before_the_last_call() {
    let mut project = TestProject::with_post();
    project.approve();
    project.say("confirmed", verdict("post", "revise"));
    project.say("agent", qa("pass"));
    let package = json!({"action": "package"});
    let error = project.refused_change(DELIVERY, package, "not_ready", "Так решено");
    for way_out in ["Change the file", "withdraw", "`confirm: true`"] {
        assert_mentions(&error["blockers"][0]["message"], way_out);
    }
    assert_eq!(project.check()["objections"], error["blockers"]);
    assert_eq!(project.overview()["next_steps"], json!([error["blockers"][0]["message"]]));
}

#[test]
fn renaming_or_copying_a_file_lifts_nothing() {
    let mut project = with_rejected_picture("confirmed");
    project.rename(PICTURE, "deliverables/b.png");
    assert!(project.is_objected_to("p"));
    project.write_file(PICTURE, "светлый кадр");
    assert!(project.is_objected_to("p"));
    assert_mentions(&project.check()["objections"], "deliverables/b.png");
    project.move_deliverable("withdraw", "b.png");
    project.say("confirmed", verdict("a.png", "keep"));
    assert!(!project.is_objected_to("p"));
    project.move_deliverable("reinstate", "b.png");
    assert!(project.is_objected_to("p"));
}

#[test]
fn an_objection_to_a_working_document_is_a_warning_until_its_bytes_would_leave() {
    let mut project = TestProject::with_post();
    project.save("prompts", "Дрон над городом");
    project.say("confirmed", verdict("prompts", "reject"));
    assert!(!project.is_objected_to("p"));
    assert_eq!(column(&project.check()["warnings"], "code"), ["feedback_unresolved"]);
    project.save("script", "Дрон над городом");
    assert!(project.is_objected_to("p"));
}

#[test]
fn an_objection_follows_its_bytes_into_another_project() {
    let mut project = TestProject::with_post();
    project.create("q");
    project.ok(SAVE, json!({"slug": "q", "kind": "post", "mode": "copy", "from_slug": "p"}));
    let keep_in_q = merged(verdict("post", "keep"), json!({"slug": "q"}));
    project.say("confirmed", keep_in_q.clone());
    project.say("confirmed", verdict("post", "reject"));
    assert!(project.is_objected_to("q"), "an earlier keep lifts nothing");
    project.say("relayed", keep_in_q.clone());
    assert!(project.is_objected_to("q"));
    project.say("confirmed", keep_in_q);
    assert_eq!([project.is_objected_to("p"), project.is_objected_to("q")], [true, false]);

    project.say("confirmed", merged(retraction("p:V1"), json!({"slug": "q"})));
    assert!(!project.is_objected_to("p"));
    assert_eq!(project.check()["warnings"], json!([]));
}

#[test]
fn a_failed_qas_bytes_stay_barred_after_a_pass_of_others() {
    let mut project = TestProject::with_post();
    project.write_file(PICTURE, "кадр");
    project.say("confirmed", qa("fail"));
    project.rename(PICTURE, "deliverables/b.png");
    project.write_file("deliverables/c.png", "кадр");
    project.save("delivery_readme", "Что внутри");
    project.save("decisions", "Владельцу не понравилось");
    assert!(project.is_objected_to("p"));
    assert_mentions(&project.check()["objections"], "Один кадр, одно движение камеры");

    project.save("post", "Другой текст");
    project.say("confirmed", qa("pass"));
    assert!(!project.is_objected_to("p"));
    project.save("post", POST);
    assert!(project.is_objected_to("p"), "the pass was for other bytes");
}

#[test]
fn a_record_without_an_authority_takes_it_from_its_provenance() {
    let mut project = with_rejected_picture("relayed");
    project.say("agent", verdict("post", "keep"));
    project.edit_record("feedback-log.json", |log| {
        log["verdicts"][0].as_object_mut().unwrap().remove("authority").unwrap();
        log["verdicts"][1]["authority"] = "confirmed".into();
    });
    assert_eq!(column(&project.read("feedback_log")["data"], "authority"), ["relayed", "agent"]);
    assert!(project.is_objected_to("p"));
}

#[test]
fn no_argument_sets_an_authority() {
    let mut project = TestProject::with_post();
    let mut arguments = by("relayed", verdict("post", "keep"));
    let on_the_call = merged(arguments.clone(), json!({"authority": "confirmed"}));
    project.refused_change(REVIEW, on_the_call, "invalid_argument", "authority");
    arguments["items"][0]["authority"] = "confirmed".into();
    project.refused_change(REVIEW, arguments, "invalid_argument", "authority");
}
