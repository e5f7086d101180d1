//! What models send, and what lands among the deliverables.

use serde_json::json;

use crate::test_project::*;

#[test]
fn what_would_ship_is_warned_of_in_the_check_and_the_package() {
    let mut project = TestProject::with_post();
    assert_eq!(
        column(&project.save("script", "а...[truncated]")["warnings"], "code"),
        ["looks_truncated"]
    );
    let mut picture = Vec::new();
    let mut encoder = png::Encoder::new(&mut picture, 1, 1);
    encoder.add_ztxt_chunk("Comment".into(), "Negative prompt: SECRET".into()).unwrap();
    encoder.write_header().unwrap().write_image_data(&[0]).unwrap();
    project.write_file("deliverables/a.png", &picture);
    project.write_file("deliverables/b.png", "<html>403</html>");
    project.write_file("deliverables/post.sync-conflict-1.md", "а");
    project.write_file("deliverables/.git/HEAD", "а");
    project.approve();
    let package = project.package();
    for reply in [&project.check(), &package] {
        let expected = ["conflict_copy", "format_mismatch", "looks_truncated"];
        assert_eq!(column(&reply["warnings"], "code"), expected);
        assert!(!reply.to_string().contains("SECRET"));
    }
    assert_eq!(package["cleaned"], json!([{"name": "a.png", "removed": ["workflow"]}]));
}

#[test]
fn a_damaged_brief_is_warned_of_when_the_project_is_made() {
    let made =
        TestProject::new().ok(CREATE, json!({"slug": "q", "title": "Маяк", "brief": "Раз\\nДва"}));
    assert_eq!(column(&made["warnings"], "code"), ["escaped_newlines"]);
}

#[test]
fn none_is_absent_where_it_could_be_no_value() {
    let mut project = TestProject::new();
    let save = json!({"kind": "post", "text": "None", "expected_sha256": "None", "mode": "null", "from_slug": "None"});
    project.ok("save_document", save);
    assert_eq!(project.text("deliverables/post.md"), "None");

    let task =
        project.ok("project_tasks", json!({"action": "add", "title": "Снять", "id": "None"}));
    assert_eq!(column(&task["tasks"], "id"), ["T1"]);
    for (tool, arguments) in [
        ("project_tasks", json!({"id": "None", "title": "None", "note": "null"})),
        ("project_delivery", json!({"action": "check", "target": "None"})),
        ("project_files", json!({"name": "None"})),
        ("read_project", json!({"heading": "None"})),
    ] {
        project.ok(tool, arguments);
    }
    let items = json!([{"target": "post", "decision": "keep", "reason": "Хорошо"}]);
    let unsourced = json!({"action": "feedback", "items": items, "provenance": "user", "source_ref": "None", "expected_revision": task["revision"]});
    project.refused("review_project", unsourced, "invalid_argument", "source_ref");
}

#[test]
fn the_longest_name_is_withdrawn_twice_and_comes_back() {
    let (mut project, name) = (TestProject::new(), format!("{}.txt", "a".repeat(251)));
    let path = format!("deliverables/{name}");
    for text in ["1", "2"] {
        project.write_file(&path, text);
        project.move_deliverable("withdraw", &name);
    }
    for text in ["2", "1"] {
        project.move_deliverable("reinstate", &name);
        assert_eq!(project.text(&path), text);
        project.remove(&path);
    }
}
