//! Verdicts, the QA, and what makes it stale.

use std::fs::File;
use std::time::SystemTime;

use serde_json::json;

use crate::common::cycle::sha256;
use crate::desk::*;
use crate::documents::{KINDS, any_text};

fn reviewed(craft: &str) -> Desk {
    let mut desk = Desk::with_post();
    desk.put("deliverables/мой.png", "кадр");
    desk.change(REVIEW, qa(craft));
    desk
}

/// The QA's status, on which the overview and the list of projects must agree.
#[track_caller]
fn status(desk: &mut Desk) -> String {
    let status = desk.overview()["qa"].take();
    assert_eq!(desk.ok(STATUS, json!({}))["projects"][0]["qa"], status);
    status.as_str().unwrap().into()
}

#[test]
fn every_document_but_the_journal_stales_a_qa_until_its_bytes_are_back() {
    let mut desk = Desk::new();
    let judged = any_text("No video was generated");
    KINDS.iter().for_each(|(kind, _)| drop(desk.save(kind, &judged)));
    desk.approve();
    for (kind, file) in KINDS {
        let changed = if kind == "journal" { "current" } else { "stale" };
        assert_eq!(desk.save(kind, &any_text("Иначе"))["qa"], changed, "{kind}");
        assert_eq!(
            desk.save_by(kind, json!({"mode": "restore", "version": sha256(&judged)}))["qa"],
            "current"
        );
        desk.remove(file);
        assert_eq!(status(&mut desk), changed, "{kind}");
        desk.put(file, &judged);
    }
}

#[test]
fn a_deliverable_added_changed_renamed_or_removed_stales_even_a_failed_qa() {
    const FILE: &str = "deliverables/мой.png";
    const OTHER: &str = "deliverables/другой.png";
    type Step = fn(&Desk);
    let changes: [(Step, Step); 5] = [
        (|desk| desk.put(OTHER, ""), |desk| desk.remove(OTHER)),
        (|desk| desk.put("meaning.md", ""), |desk| desk.remove("meaning.md")),
        (|desk| desk.put(FILE, "кедр"), |desk| desk.put(FILE, "кадр")),
        (|desk| desk.rename(FILE, OTHER), |desk| desk.rename(OTHER, FILE)),
        (|desk| desk.remove(FILE), |desk| desk.put(FILE, "кадр")),
    ];
    for (craft, judged) in [("pass", "current"), ("fail", "failed")] {
        let mut desk = reviewed(craft);
        for (change, undo) in changes {
            let revision = desk.revision();
            change(&desk);
            assert_eq!(status(&mut desk), "stale");
            assert_ne!(desk.revision(), revision);
            undo(&desk);
            assert_eq!(status(&mut desk), judged);
        }
    }
}

#[test]
fn a_change_that_keeps_size_and_time_is_still_seen() {
    let mut desk = reviewed("pass");
    let path = desk.path("deliverables/мой.png");
    let time = path.metadata().unwrap().modified().unwrap();
    desk.put(&path, "кедр");
    File::open(path).unwrap().set_modified(time).unwrap();
    assert_eq!(status(&mut desk), "stale");
}

#[test]
fn bookkeeping_changes_the_revision_and_not_the_qa() {
    let mut desk = reviewed("pass");
    let changes: [fn(&mut Desk); 8] = [
        |desk| drop(desk.change(STAGE, json!({"stage": "archived"}))),
        |desk| drop(desk.ok(TASKS, task("Дело"))),
        |desk| drop(desk.change(BUDGET, cost("99"))),
        |desk| drop(desk.change(BUDGET, json!({"action": "lower_cap", "cap": 0}))),
        |desk| drop(desk.save("journal", "Запись")),
        |desk| drop(desk.verdict("post", "keep")),
        |desk| desk.put("metrics.csv", "views\n1\n"),
        |desk| desk.put("radar.md", "Тренды"),
    ];
    for change in changes {
        let revision = desk.revision();
        change(&mut desk);
        assert_ne!(desk.revision(), revision);
        assert_eq!(status(&mut desk), "current");
    }
}

#[test]
fn touching_copying_packaging_and_litter_change_neither_revision_nor_qa() {
    let mut desk = reviewed("pass");
    desk.change(STAGE, json!({"stage": "ready"}));
    let revision = desk.revision();
    desk.package();
    File::open(desk.path("brief.md")).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    desk.put("copy", POST);
    desk.rename("copy", "deliverables/post.md");
    desk.rename("deliverables/мой.png", "deliverables/мои\u{306}.png");
    desk.put("withheld/old.png", "");
    let litter = [".DS_Store", "._post.md", "Icon\r", "Thumbs.db", "папка/desktop.ini"]
        .map(|name| format!("deliverables/{name}"));
    litter.iter().for_each(|file| desk.put(file, "litter"));
    has(
        &desk.check(),
        json!({"passed": true, "skipped": litter, "revision": revision, "qa": "current"}),
    );
    assert_eq!(desk.package()["changed"], false);
}

#[test]
fn an_objection_stales_the_qa_before_it_whatever_the_clock_says() {
    let mut desk = reviewed("pass");
    for decision in ["reject", "revise"] {
        assert_eq!(desk.verdict("post", decision)["qa"], "stale");
        assert_eq!(desk.verdict("post", "keep")["qa"], "stale");
        desk.amend("qa.json", |qa| qa["recorded"] = "2999-01-01T00:00:00Z".into());
        assert_eq!(status(&mut desk), "stale");
        assert_eq!(desk.change(REVIEW, qa("pass"))["qa"], "current");
    }
    desk.amend("feedback-log.json", |log| log["verdicts"] = json!([]));
    assert_eq!(desk.verdict("post", "reject")["qa"], "stale", "after the owner pruned the log");
    assert_eq!(desk.change(REVIEW, qa("pass"))["qa"], "current");
}

#[test]
fn a_verdict_finds_its_target_by_any_name_and_records_its_hash() {
    let mut desk = Desk::with_post();
    desk.put("deliverables/мои\u{306}.png", "кадр");
    for target in ["мой.png", "deliverables/мой.png", "мои\u{306}.png"] {
        has(
            &desk.verdict(target, "keep")["verdicts"][0],
            json!({"target": "deliverables/мой.png", "target_sha256": sha256("кадр")}),
        );
    }
    desk.verdict(" POST ", "revise");
    desk.save("post", "Иначе");
    let log = desk.read("feedback_log")["data"].take();
    assert_eq!(each(&log, "id"), ["p:V1", "p:V2", "p:V3", "p:V4"]);
    assert_eq!(log[0]["outdated"], false);
    has(
        &log[3],
        json!({"target": "post", "target_sha256": sha256(POST), "outdated": true, "reason": "Так решено", "provenance": "agent_self_review"}),
    );
    for target in ["script", "project", "../brief.md", "brief.md", "мой.jpg"] {
        let items =
            json!([verdict("post", "keep")["items"][0], verdict(target, "keep")["items"][0]]);
        desk.denied(REVIEW, json!({"action": "feedback", "items": items}), "not_found", "Nearest");
    }
}

#[test]
fn only_the_user_makes_and_retracts_a_standing_verdict() {
    let mut desk = Desk::with_post();
    let user = json!({"provenance": "user", "source_ref": "1 мая: «никаких дронов»"});
    let mut standing = verdict("post", "reject");
    standing["items"][0]["standing"] = true.into();
    desk.denied(REVIEW, standing.clone(), "invalid_argument", "`standing`");
    desk.denied(
        REVIEW,
        with(standing.clone(), json!({"provenance": "user"})),
        "invalid_argument",
        "`source_ref`",
    );
    desk.change(REVIEW, with(standing, user.clone()));
    let retract =
        |id| json!({"action": "feedback", "items": [{"retracts": id, "reason": "Передумала"}]});
    desk.denied(REVIEW, retract("V1"), "invalid_argument", "`retracts`");
    desk.denied(REVIEW, with(retract("V9"), user.clone()), "not_found", "p:V1");
    desk.create("other");
    desk.put("../other/feedback-log.json", "{");
    let damaged = "other/feedback-log.json";
    desk.denied(REVIEW, with(retract("other:V1"), user.clone()), "corrupt", damaged);
    desk.change(REVIEW, with(retract("V1"), user));
    assert_eq!(desk.read("feedback_log")["data"][1]["retracts"], "p:V1");
}

#[test]
fn a_qa_needs_five_concrete_answers_and_a_failing_one_is_always_recorded() {
    let mut desk = Desk::new();
    let good = qa("pass");
    for (field, value) in [
        ("status", json!("not_applicable")),
        ("evidence", json!("Всё хорошо!")),
        ("evidence", good["checks"]["craft"]["evidence"].clone()),
    ] {
        let mut bad = good.clone();
        bad["checks"]["delivery"][field] = value;
        desk.denied(REVIEW, bad, "invalid_argument", "`delivery`");
    }
    desk.denied(REVIEW, good, "not_ready", "structural check");
    let as_text = json!({"action": "qa", "checks": qa("fail")["checks"].to_string()});
    assert_eq!(desk.change(REVIEW, as_text)["qa"], "failed");
    let error = desk.denied(STAGE, json!({"stage": "ready"}), "not_ready", "QA");
    assert_eq!(each(&error["blockers"], "code"), ["qa_failed"]);
}

#[test]
fn the_record_admits_a_self_review_in_the_studios_language_and_keeps_text_as_text() {
    for (language, admission) in [("en", "not independent"), ("ru", "не является независимой")]
    {
        let mut desk = Desk::with_settings(format!("language = '{language}'"));
        desk.change(
            REVIEW,
            with(qa("fail"), json!({"limitations": ["a\n# b <img src=x> ![c](d)"]})),
        );
        let text = desk.read("qa")["text"].as_str().unwrap().to_owned();
        assert!(
            text.contains(admission) && text.ends_with("- a # b \\<img src=x> !\\[c](d)\n"),
            "{text}"
        );
        has(
            &desk.read("qa_metadata")["data"],
            json!({"identity_verified": false, "independent": false, "provenance": "agent_self_review"}),
        );
    }
}
