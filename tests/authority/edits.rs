//! A "no" survives an edit, and damage to the record that holds it.

use std::fs::{self, File};

use serde_json::{Value, json};

use crate::test_project::*;

fn digest(project: &mut TestProject) -> Value {
    project.ok(STATUS, json!({"view": "digest"}))
}

#[test]
fn a_round_of_changes_and_a_package_cost_the_owner_two_taps() {
    for settings in ["", "[review]\nowner_approval = true"] {
        for no in [verdict("post", "revise"), qa("fail")] {
            let mut project = TestProject::with_settings(settings);
            project.save("post", POST);
            let mut cards = Vec::new();
            cards.extend(project.review(merged(no, json!({"confirm": true})), "accept").0);
            assert_eq!(column(&project.check()["objections"], "state"), ["unchanged"]);

            project.save("post", &format!("{POST} "));
            assert!(project.is_objected_to("p"));
            let objections = project.check()["objections"].take();
            assert_eq!(column(&objections, "state"), ["changed"]);
            assert_eq!(project.overview()["objections"], objections);
            let context = project.ok("prompt_context", json!({"target_kind": "text"}));
            assert_eq!(context["objections"], objections);
            assert_mentions(&digest(&mut project)["waiting_for_owner"], "since an objection");

            cards.extend(project.review(json!({"action": "approve"}), "accept").0);
            assert!(project.ship("p").is_ok());
            assert_eq!(cards.len(), 2);
            assert!(cards[1].contains("Approving closes that"), "{}", cards[1]);
            project.save("post", POST);
            assert!(project.is_objected_to("p"));
        }
    }
}

#[test]
fn a_rejection_reaches_other_projects_from_history_and_a_lost_log_blocks_them() {
    let harms: [fn(&TestProject); 3] = [
        |project| project.write_file("feedback-log.json", "{"),
        |project| project.remove("feedback-log.json"),
        |project| fs::remove_dir_all(project.path("")).unwrap(),
    ];
    for harm in harms {
        let mut project = TestProject::with_post();
        project.say("confirmed", verdict("post", "reject"));
        project.create("q");
        project.ok(SAVE, json!({"slug": "q", "kind": "post", "text": POST}));
        harm(&project);
        assert!(project.is_objected_to("q"));

        let history = project.studio.path(".hermes/versions/p/feedback_log");
        for version in fs::read_dir(history).unwrap().map(|entry| entry.unwrap().path()) {
            fs::remove_file(&version).unwrap();
            fs::write(version, "{").unwrap();
        }
        assert_eq!(project.ship("q").unwrap_err(), ["corrupt"]);
    }
}

#[test]
fn deleting_the_record_of_an_objection_does_not_unsay_it() {
    for (no, record) in [(verdict("post", "reject"), "feedback-log.json"), (qa("fail"), "qa.json")]
    {
        let mut project = TestProject::with_post();
        project.say("confirmed", no);
        project.remove(record);
        project.say("agent", verdict("post", "keep"));
        assert!(project.is_objected_to("p"), "{record}");
        project.write_file(record, "{");
        project.refused_change(DELIVERY, json!({"action": "package"}), "corrupt", record);
    }
}

#[test]
fn a_damaged_or_locked_project_stays_in_the_digest_and_the_report() {
    for harm in ["project.json", "tasks.json", "costs.json", "feedback-log.json", "qa.json", "lock"]
    {
        let mut project = TestProject::with_post();
        project.change("update_project", json!({"due": "2020-01-01"}));
        project.change(BUDGET, cost("2"));
        let folder = File::open(project.path("")).unwrap();
        if harm == "lock" {
            folder.lock().unwrap()
        } else {
            project.write_file(harm, "{")
        }
        let digest = digest(&mut project);
        for list in ["waiting_for_owner", "due", "problems"] {
            assert_eq!(column(&digest[list], "slug"), ["p"], "{harm}: {digest}");
        }
        assert_eq!(digest["spent"], json!({"USD": "2"}), "{harm}");
        assert_eq!(digest["spent_incomplete"] == true, harm == "costs.json");

        let out = tempfile::tempdir().unwrap();
        let out = out.path().join("report.html");
        project.command(&["report", "--out", out.to_str().unwrap()]);
        let page = fs::read_to_string(out).unwrap();
        assert!(page.contains("Waiting for you") && !page.contains("Nothing waits"), "{harm}");
        assert_eq!(page.contains("costs that cannot be read"), harm == "costs.json");
    }
}

#[test]
fn the_check_names_all_that_would_stop_a_package() {
    let mut project = TestProject::with_post();
    project.say("relayed", verdict("post", "revise"));
    let check = project.check();
    assert_fields(&check, json!({"passed": true, "can_package": false}));
    let codes = column(&check["package_blockers"], "code");
    assert_eq!(codes, ["owner_objection", "qa_missing", "stage_not_ready"]);
    project.say("relayed", verdict("post", "keep"));
    project.ship("p").unwrap();
    assert_fields(&project.check(), json!({"can_package": true, "package_blockers": []}));
}

#[test]
fn a_withdrawn_document_says_so_and_takes_no_append() {
    let mut project = TestProject::with_post();
    project.move_deliverable("withdraw", "post");
    assert_fields(&project.read("post"), json!({"exists": false, "withheld": true}));
    assert_eq!(project.read("script")["withheld"], Value::Null);
    let reply = project.call(SAVE, json!({"kind": "post", "mode": "append", "text": "Ещё"}));
    assert_eq!(reply["error"]["code"], "not_found");
    assert_mentions(&reply["error"]["hint"], "reinstate");
    project.save("post", "Заново");
    assert_eq!(project.read("post")["withheld"], Value::Null);
}
