//! A post for the owner's own channel: two calls to write it, and one when it is out.

use serde_json::{Value, json};

use crate::common::cycle::sha256;
use crate::test_project::*;
use crate::words::{feedback, rule};

const UPDATE: &str = "update_project";

fn digest(project: &mut TestProject, month: &str) -> Value {
    project.ok(STATUS, json!({"view": "digest", "month": month}))
}

#[test]
fn a_context_needs_no_project() {
    let mut project = TestProject::with_post();
    project.studio.write("guidance/taste.md", "Люблю туман.");
    project.say("confirmed", feedback([rule("Без эмодзи")]));
    project.say("relayed", verdict("post", "keep"));
    project
        .client
        .ok("studio_memory", json!({"action": "add", "topic": "lessons", "text": "Утро"}));
    for (focus, count) in [("чашки", 1), ("так решено", 2)] {
        let context =
            project.client.ok("prompt_context", json!({"target_kind": "text", "focus": focus}));
        assert_fields(&context, json!({"taste": {"taste": "Люблю туман."}, "sections": {}}));
        assert_eq!(column(&context["memory"], "text"), ["Утро"]);
        let reasons = column(&context["studio_feedback"], "reason");
        assert_eq!((reasons[0], reasons.len()), ("Без эмодзи", count));
    }
}

#[test]
fn a_post_is_saved_in_the_commit_that_makes_its_project() {
    let mut project = TestProject::new();
    let (post, slug) = ("Выложу [уточнить: сколько] чашек.", "chashki");
    let arguments = json!({"title": "Чашки", "post": post});
    let made = project.ok(CREATE, arguments.clone());
    assert_fields(
        &made,
        json!({"slug": slug, "chars": 33, "post_sha256": sha256(post), "sha256": sha256("Чашки")}),
    );
    assert_eq!(column(&made["warnings"], "code"), ["placeholder_left"]);
    assert_eq!(project.studio.read("projects/chashki/deliverables/post.md"), post);
    assert_eq!(project.ok(READ, json!({"slug": slug, "section": "log"}))["entry_count"], 1);
    assert_fields(
        &project.ok(CREATE, arguments),
        json!({"replayed": true, "warnings": made["warnings"]}),
    );

    project.refused(CREATE, json!({"title": "Чашки", "post": "Другой."}), "already_exists", slug);
    project.refused(CREATE, json!({"title": "Пусто", "post": " "}), "invalid_argument", "`brief`");
    project.refused(
        CREATE,
        json!({"title": "Много", "post": "я".repeat(140_000)}),
        "too_large",
        "`post`",
    );
}

#[test]
fn a_published_project_is_finished_and_its_qa_holds() {
    let mut project = TestProject::with_post();
    project.change(UPDATE, json!({"due": "2020-01-01"}));
    project.change(REVIEW, qa("pass"));
    let open = digest(&mut project, "2020-02");
    assert_eq!(
        [column(&open["due"], "slug"), column(&open["waiting_for_owner"], "slug")],
        [["p"]; 2]
    );

    let out = json!({"published": "2020-02-03", "url": "https://t.me/mayak/7"});
    assert_fields(
        &project.change(UPDATE, out.clone()),
        merged(out.clone(), json!({"qa": "current"})),
    );
    let done = digest(&mut project, "2020-02");
    assert_fields(&done, json!({"due": [], "waiting_for_owner": [], "unfinished": []}));
    for shown in [&done["published"][0], &project.overview(), &project.record("project.json")] {
        assert_fields(shown, out.clone());
    }
    assert_eq!(digest(&mut project, "2020-03")["published"], json!([]));
    assert!(project.command(&["status", "p"]).1.contains("2020-02-03 https://t.me/mayak/7"));

    for (field, value) in
        [("published", "2020-02-30"), ("published", "вчера"), ("url", "javascript:1")]
    {
        project.refused_change(UPDATE, json!({field: value}), "invalid_argument", field);
    }
    project.change(UPDATE, json!({"published": "none", "url": "none"}));
    assert_eq!(digest(&mut project, "2020-02"), open);
    assert_eq!(project.overview()["url"], Value::Null);
}
