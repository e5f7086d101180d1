//! The overview of a project, and the list of projects.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::common::cycle::sha256;
use crate::test_project::*;

#[test]
fn the_overview_has_all_that_resuming_needs() {
    let mut project = TestProject::with_post();
    project.write_file("deliverables/кадр.png", "png");
    project.save("journal", &format!("{}Остановились на финале", "я界🎬\n".repeat(2000)));
    project.ok(TASKS, json!({"action": "add", "items": [{"title": "Идея", "status": "done"}, {"title": "Финал"}]}));
    (0..9).for_each(|_| drop(project.verdict("brief", "keep")));
    project.verdict("post", "revise");
    project.change(BUDGET, cost("2.5"));

    let result = project.ok(READ, json!({}));
    assert_fields(
        &result,
        json!({"section": "overview", "exists": true, "revision": project.revision(), "next_offset": null}),
    );
    let data = &result["data"];
    assert_fields(
        data,
        json!({
            "title": "Маяк", "stage": "brief", "qa": "none", "deliverables_path": project.path("deliverables"), "exports": [],
            "artifacts": [{"name": "кадр.png", "bytes": 3, "sha256": sha256("png")}],
        }),
    );
    assert_eq!(
        Vec::from_iter(data["documents"].as_object().unwrap().keys()),
        ["brief", "journal", "post"]
    );
    assert_eq!(data["documents"]["post"], json!({"sha256": sha256(POST), "bytes": POST.len()}));
    assert_eq!(column(&data["open_tasks"], "title"), ["Финал"]);
    assert_eq!(column(&data["recent_feedback"], "id").last(), Some(&"p:V10"));
    assert!(data["journal_end"].as_str().unwrap().ends_with("🎬\nОстановились на финале"));
    assert_eq!(data["budget"]["remaining"], "7.5");
    ["p:V10", "T2", "no QA"].iter().for_each(|step| assert_mentions(&data["next_steps"], step));
}

#[test]
fn a_crowded_overview_keeps_the_newest_verdicts() {
    let mut project = TestProject::new();
    let item = json!({"target": "brief", "decision": "keep", "reason": "я".repeat(3_500)});
    project.change(
        REVIEW,
        json!({"action": "feedback", "items": vec![item; 5], "provenance": "user", "source_ref": "ю".repeat(3_000)}),
    );
    let result = project.ok(READ, json!({}));
    assert_eq!(column(&result["data"]["recent_feedback"], "id"), ["p:V3", "p:V4", "p:V5"]);
    assert_eq!(result["omitted"], 2);
}

#[test]
fn next_steps_lead_to_a_package_and_exports_say_whether_they_are_current() {
    let mut project = TestProject::new();
    let next = |project: &mut TestProject, words| {
        assert_mentions(&project.overview()["next_steps"][0], words)
    };
    let current = |project: &mut TestProject| {
        let exports = project.overview()["exports"].take();
        let current = exports.as_array().unwrap().iter().filter(|export| export["current"] == true);
        Vec::from_iter(current.map(|export| export["path"].clone()))
    };
    next(&mut project, "deliverable");
    project.save("post", POST);
    next(&mut project, "review_project");
    project.change(REVIEW, qa("pass"));
    next(&mut project, "set_project_stage");
    project.change(STAGE, json!({"stage": "ready"}));
    next(&mut project, "project_delivery");
    let first = project.package()["path"].take();
    next(&mut project, "It is packaged");
    assert_eq!(current(&mut project), [first]);

    project.save("post", "Иначе");
    assert!(current(&mut project).is_empty());
    project.approve();
    assert!(current(&mut project).is_empty());
    let second = project.package()["path"].take();
    assert_eq!(current(&mut project), [second]);
    assert_eq!(column(&project.overview()["exports"], "path").len(), 2);
}

#[test]
fn projects_are_listed_newest_first_and_filtered() {
    let mut project = TestProject::new();
    project.ok(CREATE, json!({"slug": "q-2", "title": "Мой Ёжик", "brief": BRIEF}));
    for (slug, day) in [("p", 1), ("q-2", 2)] {
        for entry in fs::read_dir(project.studio.path("projects").join(slug)).unwrap() {
            let time = SystemTime::UNIX_EPOCH + Duration::from_secs(day * 86_400);
            File::open(entry.unwrap().path()).unwrap().set_modified(time).unwrap();
        }
    }
    let listed = |project: &mut TestProject, filter| {
        column(&project.ok(STATUS, filter)["projects"], "slug").join(" ")
    };
    assert_eq!(
        project.ok(STATUS, json!({}))["projects"][0],
        json!({"slug": "q-2", "title": "Мой Ёжик", "stage": "brief", "qa": "none", "open_tasks": 0, "due": null, "updated": "1970-01-03T00:00:00Z"})
    );
    project.change(STAGE, json!({"stage": "review"}));
    assert_eq!(listed(&mut project, json!({})), "p q-2");
    assert_eq!(listed(&mut project, json!({"stage": "review"})), "p");
    for query in ["ежик", "МОИ\u{306}", "Q-2"] {
        assert_eq!(listed(&mut project, json!({"query": query})), "q-2");
    }
    assert_eq!(listed(&mut project, json!({"query": "ежик", "stage": "review"})), "");
}

#[test]
fn a_locked_project_holds_up_no_other() {
    let mut project = TestProject::new();
    project.create("q");
    let _lock = project.studio.lock("q");
    let status = project.ok(STATUS, json!({}));
    assert_eq!(column(&status["projects"], "slug"), ["p"]);
    assert_fields(&status["problems"][0], json!({"slug": "q", "code": "busy"}));
    project.save("post", POST);
}
