//! Image prompts, `update_project`, voiding a cost, and the lengths of texts.

use serde_json::{Value, json};

use crate::common::TempStudio;
use crate::test_project::*;
use crate::words::*;

const UPDATE: &str = "update_project";

#[test]
fn image_prompts_are_a_delivery_of_their_own() {
    let mut project = TestProject::new();
    assert_eq!(project.save("image_prompts", "Маяк 🌊")["chars"], 6);
    assert_eq!(project.read("image_prompts")["chars"], 6);
    assert_eq!(
        project.ok("prompt_context", json!({"target_kind": "image"}))["sections"]["image_prompts"],
        "Маяк 🌊"
    );
    assert_eq!(
        files_of(&project.ship("p").unwrap())["deliverables/image-prompts.md"],
        "Маяк 🌊".as_bytes()
    );
}

#[test]
fn a_hand_placed_file_of_image_prompts_keeps_its_verdicts_target() {
    let mut project = TestProject::new();
    project.write_file("deliverables/image-prompts.md", "Маяк");
    let recorded = project.say("relayed", verdict("image-prompts.md", "revise"));
    assert_eq!(recorded["verdicts"][0]["target"], "deliverables/image-prompts.md");
    assert_eq!(project.read("feedback_log")["data"][0]["outdated"], false);
    assert_eq!(column(&project.overview()["artifacts"], "name"), ["image-prompts.md"]);
    project.say("relayed", verdict("image_prompts", "keep"));
    assert_fields(&project.check(), json!({"warnings": [], "objections": []}));
}

#[test]
fn a_new_title_makes_the_qa_and_the_approval_stale() {
    let mut project = TestProject::with_post();
    project.approve();
    project.say("confirmed", json!({"action": "approve"}));
    let update = json!({"due": "2031-02-28", "target_kind": "text"});
    assert_fields(
        &project.change(UPDATE, update.clone()),
        merged(update, json!({"qa": "current", "approval": "current"})),
    );
    assert_fields(
        &project.change(UPDATE, json!({"title": " Трамвай "})),
        json!({"title": "Трамвай", "qa": "stale", "approval": "stale"}),
    );
    project.edit_record("project.json", |manifest| manifest["title"] = "Маяк".into());
    assert_fields(&project.overview(), json!({"qa": "current", "due": "2031-02-28"}));
    assert_eq!(project.change(UPDATE, json!({"title": "Маяк"}))["changed"], false);
    assert_eq!(project.change(UPDATE, json!({"due": "None"}))["due"], Value::Null);
}

#[test]
fn a_qa_of_the_first_release_stays_current_until_a_tool_changes_the_title() {
    let studio = TempStudio::from_fixture("format-1");
    let mut server = studio.serve();
    for (title, qa) in [("Маяк", "current"), ("Трамвай", "stale"), ("Маяк", "current")]
    {
        let update =
            json!({"slug": "mayak", "title": title, "expected_revision": server.revision("mayak")});
        assert_eq!(server.ok(UPDATE, update)["qa"], qa);
    }
}

#[test]
fn a_due_date_is_a_real_day() {
    let mut project = TestProject::new();
    for due in ["2031-02-29", "28.02.2031", "20310228", "2031-02-28T10:00", "завтра"] {
        project.refused_change(UPDATE, json!({"due": due}), "invalid_argument", "YYYY-MM-DD");
    }
    project.refused_change(UPDATE, json!({}), "invalid_argument", "changes nothing");
    project.refused(UPDATE, json!({"title": "Т", "expected_revision": "0"}), "conflict", "stale");
    project.edit_record("project.json", |manifest| manifest["due"] = json!({"soon": true}));
    assert_eq!(project.overview()["due"], Value::Null);
    project.ok(CREATE, json!({"slug": "q", "title": "Т", "brief": "Б", "due": "2031-02-28"}));
    assert_eq!(project.ok(STATUS, json!({"query": "q"}))["projects"][0]["due"], "2031-02-28");
}

#[test]
fn a_cost_is_voided_only_when_the_owner_agrees() {
    let mut project = TestProject::new();
    project.change(BUDGET, cost("7.5"));
    let negative = project.refused_change(BUDGET, cost("-7.5"), "invalid_argument", "-7.5");
    assert_mentions(&negative["hint"], "void");
    let void = json!({"slug": "p", "action": "void", "id": "c1", "reason": "Записано дважды"});
    project.refused(BUDGET, merged(void.clone(), json!({"id": "C2"})), "not_found", "C1");
    for (action, spent) in [("decline", "7.5"), ("accept", "0")] {
        let (question, _) =
            project.client.call_answering(BUDGET, void.clone(), json!({"action": action}));
        assert!(question.unwrap().contains("C1: 7.5 USD\n> «Генерация кадра»"));
        assert_eq!(project.ok(BUDGET, json!({}))["spent"], spent);
    }
    assert_eq!(project.ok(BUDGET, void)["changed"], false);
    assert_fields(
        &project.read("costs")["data"][0]["voided"],
        json!({"by": "owner", "reason": "Записано дважды"}),
    );
}

#[test]
fn another_projects_remark_is_shown_only_while_it_is_relevant_and_open() {
    let mut project = TestProject::with_post();
    project.create("q");
    let said = |decision, reason| json!({"target": "post", "decision": decision, "reason": reason});
    let items = [
        said("revise", "Маяк вышел скучным"),
        said("reject", "Маяки надоели"),
        said("reject", "Мелкий шрифт"),
    ];
    project.say("relayed", feedback(items));
    for expected in [&["p:V1", "p:V2"][..], &["p:V2"]] {
        let context = project.ok("prompt_context", json!({"slug": "q", "target_kind": "text"}));
        let mut ids = column(&context["studio_feedback"], "id");
        ids.sort_unstable();
        assert_eq!(ids, expected);
        project.save("post", "Маяк мигает.");
    }
}
