//! Verdicts, the QA, and what makes it stale.

use std::fs::File;
use std::time::SystemTime;

use serde_json::json;

use crate::common::cycle::sha256;
use crate::documents::{KINDS, any_text};
use crate::test_project::*;

fn reviewed(craft: &str) -> TestProject {
    let mut project = TestProject::with_post();
    project.write_file("deliverables/мой.png", "кадр");
    project.change(REVIEW, qa(craft));
    project
}

/// The QA's status, on which the overview and the list of projects must agree.
#[track_caller]
fn status(project: &mut TestProject) -> String {
    let status = project.overview()["qa"].take();
    assert_eq!(project.ok(STATUS, json!({}))["projects"][0]["qa"], status);
    status.as_str().unwrap().into()
}

#[test]
fn every_document_but_the_journal_stales_a_qa_until_its_bytes_are_back() {
    let mut project = TestProject::new();
    let judged = any_text("No video was generated");
    KINDS.iter().for_each(|(kind, _)| drop(project.save(kind, &judged)));
    project.approve();
    for (kind, file) in KINDS {
        let changed = if kind == "journal" { "current" } else { "stale" };
        assert_eq!(project.save(kind, &any_text("Иначе"))["qa"], changed, "{kind}");
        assert_eq!(
            project.save_with(kind, json!({"mode": "restore", "version": sha256(&judged)}))["qa"],
            "current"
        );
        project.remove(file);
        assert_eq!(status(&mut project), changed, "{kind}");
        project.write_file(file, &judged);
    }
}

#[test]
fn a_deliverable_added_changed_renamed_or_removed_stales_even_a_failed_qa() {
    const FILE: &str = "deliverables/мой.png";
    const OTHER: &str = "deliverables/другой.png";
    type Step = fn(&TestProject);
    let changes: [(Step, Step); 5] = [
        (|project| project.write_file(OTHER, ""), |project| project.remove(OTHER)),
        (|project| project.write_file("meaning.md", ""), |project| project.remove("meaning.md")),
        (|project| project.write_file(FILE, "кедр"), |project| project.write_file(FILE, "кадр")),
        (|project| project.rename(FILE, OTHER), |project| project.rename(OTHER, FILE)),
        (|project| project.remove(FILE), |project| project.write_file(FILE, "кадр")),
    ];
    for (craft, judged) in [("pass", "current"), ("fail", "failed")] {
        let mut project = reviewed(craft);
        for (change, undo) in changes {
            let revision = project.revision();
            change(&project);
            assert_eq!(status(&mut project), "stale");
            assert_ne!(project.revision(), revision);
            undo(&project);
            assert_eq!(status(&mut project), judged);
        }
    }
}

#[test]
fn a_change_that_keeps_size_and_time_is_still_seen() {
    let mut project = reviewed("pass");
    let path = project.path("deliverables/мой.png");
    let time = path.metadata().unwrap().modified().unwrap();
    project.write_file(&path, "кедр");
    File::open(path).unwrap().set_modified(time).unwrap();
    assert_eq!(status(&mut project), "stale");
}

#[test]
fn bookkeeping_changes_the_revision_and_not_the_qa() {
    let mut project = reviewed("pass");
    let changes: [fn(&mut TestProject); 8] = [
        |project| drop(project.change(STAGE, json!({"stage": "archived"}))),
        |project| drop(project.ok(TASKS, task("Дело"))),
        |project| drop(project.change(BUDGET, cost("99"))),
        |project| drop(project.change(BUDGET, json!({"action": "lower_cap", "cap": 0}))),
        |project| drop(project.save("journal", "Запись")),
        |project| drop(project.verdict("post", "keep")),
        |project| project.write_file("metrics.csv", "views\n1\n"),
        |project| project.write_file("radar.md", "Тренды"),
    ];
    for change in changes {
        let revision = project.revision();
        change(&mut project);
        assert_ne!(project.revision(), revision);
        assert_eq!(status(&mut project), "current");
    }
}

#[test]
fn touching_copying_packaging_and_stray_files_change_neither_revision_nor_qa() {
    let mut project = reviewed("pass");
    project.change(STAGE, json!({"stage": "ready"}));
    let revision = project.revision();
    project.package();
    File::open(project.path("brief.md")).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    project.write_file("copy", POST);
    project.rename("copy", "deliverables/post.md");
    project.rename("deliverables/мой.png", "deliverables/мои\u{306}.png");
    project.write_file("withheld/old.png", "");
    let stray = [".DS_Store", "._post.md", "Icon\r", "Thumbs.db", "папка/desktop.ini"]
        .map(|name| format!("deliverables/{name}"));
    stray.iter().for_each(|file| project.write_file(file, "stray"));
    assert_fields(
        &project.check(),
        json!({"passed": true, "skipped": stray, "revision": revision, "qa": "current"}),
    );
    assert_eq!(project.package()["changed"], false);
}

#[test]
fn an_objection_stales_the_qa_before_it_whatever_the_clock_says() {
    let mut project = reviewed("pass");
    for decision in ["reject", "revise"] {
        assert_eq!(project.verdict("post", decision)["qa"], "stale");
        assert_eq!(project.verdict("post", "keep")["qa"], "stale");
        project.edit_record("qa.json", |qa| qa["recorded"] = "2999-01-01T00:00:00Z".into());
        assert_eq!(status(&mut project), "stale");
        assert_eq!(project.change(REVIEW, qa("pass"))["qa"], "current");
    }
    project.edit_record("feedback-log.json", |log| log["verdicts"] = json!([]));
    assert_eq!(project.verdict("post", "reject")["qa"], "stale", "after the owner pruned the log");
    assert_eq!(project.change(REVIEW, qa("pass"))["qa"], "current");
}

#[test]
fn a_verdict_finds_its_target_by_any_name_and_records_its_hash() {
    let mut project = TestProject::with_post();
    project.write_file("deliverables/мои\u{306}.png", "кадр");
    for target in ["мой.png", "deliverables/мой.png", "мои\u{306}.png"] {
        assert_fields(
            &project.verdict(target, "keep")["verdicts"][0],
            json!({"target": "deliverables/мой.png", "target_sha256": sha256("кадр")}),
        );
    }
    project.verdict(" POST ", "revise");
    project.save("post", "Иначе");
    let log = project.read("feedback_log")["data"].take();
    assert_eq!(column(&log, "id"), ["p:V1", "p:V2", "p:V3", "p:V4"]);
    assert_eq!(log[0]["outdated"], false);
    assert_fields(
        &log[3],
        json!({"target": "post", "target_sha256": sha256(POST), "outdated": true, "reason": "Так решено", "provenance": "agent_self_review"}),
    );
    for target in ["script", "project", "../brief.md", "brief.md", "мой.jpg"] {
        let items =
            json!([verdict("post", "keep")["items"][0], verdict(target, "keep")["items"][0]]);
        project.refused_change(
            REVIEW,
            json!({"action": "feedback", "items": items}),
            "not_found",
            "Nearest",
        );
    }
}

#[test]
fn only_the_user_makes_and_retracts_a_standing_verdict() {
    let mut project = TestProject::with_post();
    let user = json!({"provenance": "user", "source_ref": "1 мая: «никаких дронов»"});
    let mut standing = verdict("post", "reject");
    standing["items"][0]["standing"] = true.into();
    project.refused_change(REVIEW, standing.clone(), "invalid_argument", "`standing`");
    project.refused_change(
        REVIEW,
        merged(standing.clone(), json!({"provenance": "user"})),
        "invalid_argument",
        "`source_ref`",
    );
    project.change(REVIEW, merged(standing, user.clone()));
    let retract =
        |id| json!({"action": "feedback", "items": [{"retracts": id, "reason": "Передумала"}]});
    project.refused_change(REVIEW, retract("V1"), "invalid_argument", "`retracts`");
    project.refused_change(REVIEW, merged(retract("V9"), user.clone()), "not_found", "p:V1");
    project.create("other");
    project.write_file("../other/feedback-log.json", "{");
    let damaged = "other/feedback-log.json";
    project.refused_change(REVIEW, merged(retract("other:V1"), user.clone()), "corrupt", damaged);
    project.change(REVIEW, merged(retract("V1"), user));
    assert_eq!(project.read("feedback_log")["data"][1]["retracts"], "p:V1");
}

#[test]
fn a_qa_needs_five_concrete_answers_and_a_failing_one_is_always_recorded() {
    let mut project = TestProject::new();
    let good = qa("pass");
    for (field, value) in [
        ("status", json!("not_applicable")),
        ("evidence", json!("Всё хорошо!")),
        ("evidence", good["checks"]["craft"]["evidence"].clone()),
    ] {
        let mut bad = good.clone();
        bad["checks"]["delivery"][field] = value;
        project.refused_change(REVIEW, bad, "invalid_argument", "`delivery`");
    }
    project.refused_change(REVIEW, good, "not_ready", "structural check");
    let as_text = json!({"action": "qa", "checks": qa("fail")["checks"].to_string()});
    assert_eq!(project.change(REVIEW, as_text)["qa"], "failed");
    let error = project.refused_change(STAGE, json!({"stage": "ready"}), "not_ready", "QA");
    assert_eq!(column(&error["blockers"], "code"), ["qa_failed"]);
}

#[test]
fn the_record_admits_a_self_review_in_the_studios_language_and_keeps_text_as_text() {
    for (language, admission) in [("en", "not independent"), ("ru", "не является независимой")]
    {
        let mut project = TestProject::with_settings(format!("language = '{language}'"));
        project.change(
            REVIEW,
            merged(qa("fail"), json!({"limitations": ["a\n# b <img src=x> ![c](d)"]})),
        );
        let text = project.read("qa")["text"].as_str().unwrap().to_owned();
        assert!(
            text.contains(admission) && text.ends_with("- a # b \\<img src=x> !\\[c](d)\n"),
            "{text}"
        );
        assert_fields(
            &project.read("qa_metadata")["data"],
            json!({"identity_verified": false, "independent": false, "provenance": "agent_self_review"}),
        );
    }
}
