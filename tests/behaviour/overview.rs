//! The overview of a project, and the list of projects.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::common::cycle::sha256;
use crate::desk::*;

#[test]
fn the_overview_has_all_that_resuming_needs() {
    let mut desk = Desk::with_post();
    desk.put("deliverables/кадр.png", "png");
    desk.save("journal", &format!("{}Остановились на финале", "я界🎬\n".repeat(2000)));
    desk.ok(TASKS, json!({"action": "add", "items": [{"title": "Идея", "status": "done"}, {"title": "Финал"}]}));
    (0..9).for_each(|_| drop(desk.verdict("brief", "keep")));
    desk.verdict("post", "revise");
    desk.change(BUDGET, cost("2.5"));

    let result = desk.ok(READ, json!({}));
    has(
        &result,
        json!({"section": "overview", "exists": true, "revision": desk.revision(), "next_offset": null}),
    );
    let data = &result["data"];
    has(
        data,
        json!({
            "title": "Маяк", "stage": "brief", "qa": "none", "deliverables_path": desk.path("deliverables"), "exports": [],
            "artifacts": [{"name": "кадр.png", "bytes": 3, "sha256": sha256("png")}],
        }),
    );
    assert_eq!(
        Vec::from_iter(data["documents"].as_object().unwrap().keys()),
        ["brief", "journal", "post"]
    );
    assert_eq!(data["documents"]["post"], json!({"sha256": sha256(POST), "bytes": POST.len()}));
    assert_eq!(each(&data["open_tasks"], "title"), ["Финал"]);
    assert_eq!(each(&data["recent_feedback"], "id").last(), Some(&"p:V10"));
    assert!(data["journal_end"].as_str().unwrap().ends_with("🎬\nОстановились на финале"));
    assert_eq!(data["budget"]["remaining"], "7.5");
    ["p:V10", "T2", "no QA"].iter().for_each(|step| mentions(&data["next_steps"], step));
}

#[test]
fn a_crowded_overview_keeps_the_newest_verdicts() {
    let mut desk = Desk::new();
    let item = json!({"target": "brief", "decision": "keep", "reason": "я".repeat(3_500)});
    desk.change(
        REVIEW,
        json!({"action": "feedback", "items": vec![item; 5], "provenance": "user", "source_ref": "ю".repeat(3_000)}),
    );
    let result = desk.ok(READ, json!({}));
    assert_eq!(each(&result["data"]["recent_feedback"], "id"), ["p:V3", "p:V4", "p:V5"]);
    assert_eq!(result["omitted"], 2);
}

#[test]
fn next_steps_lead_to_a_package_and_exports_say_whether_they_are_current() {
    let mut desk = Desk::new();
    let next = |desk: &mut Desk, words| mentions(&desk.overview()["next_steps"][0], words);
    let current = |desk: &mut Desk| {
        let exports = desk.overview()["exports"].take();
        let current = exports.as_array().unwrap().iter().filter(|export| export["current"] == true);
        Vec::from_iter(current.map(|export| export["path"].clone()))
    };
    next(&mut desk, "deliverable");
    desk.save("post", POST);
    next(&mut desk, "review_project");
    desk.change(REVIEW, qa("pass"));
    next(&mut desk, "set_project_stage");
    desk.change(STAGE, json!({"stage": "ready"}));
    next(&mut desk, "project_delivery");
    let first = desk.package()["path"].take();
    next(&mut desk, "Give the owner");
    assert_eq!(current(&mut desk), [first]);

    desk.save("post", "Иначе");
    assert!(current(&mut desk).is_empty());
    desk.approve();
    assert!(current(&mut desk).is_empty());
    let second = desk.package()["path"].take();
    assert_eq!(current(&mut desk), [second]);
    assert_eq!(each(&desk.overview()["exports"], "path").len(), 2);
}

#[test]
fn projects_are_listed_newest_first_and_filtered() {
    let mut desk = Desk::new();
    desk.ok(CREATE, json!({"slug": "q-2", "title": "Мой Ёжик", "brief": BRIEF}));
    for (slug, day) in [("p", 1), ("q-2", 2)] {
        for entry in fs::read_dir(desk.studio.path("projects").join(slug)).unwrap() {
            let time = SystemTime::UNIX_EPOCH + Duration::from_secs(day * 86_400);
            File::open(entry.unwrap().path()).unwrap().set_modified(time).unwrap();
        }
    }
    let listed =
        |desk: &mut Desk, filter| each(&desk.ok(STATUS, filter)["projects"], "slug").join(" ");
    assert_eq!(
        desk.ok(STATUS, json!({}))["projects"][0],
        json!({"slug": "q-2", "title": "Мой Ёжик", "stage": "brief", "qa": "none", "open_tasks": 0, "updated": "1970-01-03T00:00:00Z"})
    );
    desk.change(STAGE, json!({"stage": "review"}));
    assert_eq!(listed(&mut desk, json!({})), "p q-2");
    assert_eq!(listed(&mut desk, json!({"stage": "review"})), "p");
    for query in ["ежик", "МОИ\u{306}", "Q-2"] {
        assert_eq!(listed(&mut desk, json!({"query": query})), "q-2");
    }
    assert_eq!(listed(&mut desk, json!({"query": "ежик", "stage": "review"})), "");
}

#[test]
fn a_locked_project_holds_up_no_other() {
    let mut desk = Desk::new();
    desk.create("q");
    let _lock = desk.studio.lock("q");
    let status = desk.ok(STATUS, json!({}));
    assert_eq!(each(&status["projects"], "slug"), ["p"]);
    has(&status["problems"][0], json!({"slug": "q", "code": "busy"}));
    desk.save("post", POST);
}
