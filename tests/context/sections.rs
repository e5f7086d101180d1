//! Which documents and tools a context holds.

use super::*;

#[test]
fn each_kind_gets_the_shared_sections_and_its_own_draft() {
    let mut project = TestProject::new();
    for section in Section::ALL.iter().filter(|section| section.is_document()) {
        project.write_section(section.name(), format!("Текст {section}"));
    }
    let shared = "brief meaning canon constraints shotlist decisions feedback";
    for (kind, draft) in
        [("video", "video_prompts"), ("image", "image_prompts prompts"), ("text", "post script")]
    {
        let context = project.context_with(json!({"target_kind": kind}));
        let expected = format!("{shared} {draft} world_continuity world_records");
        let sections = context["sections"].as_object().unwrap();
        assert!(sections.keys().eq(expected.split(' ')), "{context}");
        for (name, content) in sections {
            assert_eq!(text(content), format!("Текст {name}"));
            assert_eq!(context["hashes"][name], cycle::sha256(text(content)));
        }
        assert_eq!(context["truncated_sections"], json!([]));
        assert_eq!(context["revision"], project.client.revision("p"));
    }
}

#[test]
fn a_script_stands_in_for_a_missing_shot_list() {
    let mut project = TestProject::new();
    project.write_section("script", "Паром уходит.");
    assert_eq!(
        project.context()["sections"],
        json!({"brief": cycle::BRIEF, "script": "Паром уходит."})
    );
}

#[test]
fn the_hash_of_a_cut_draft_saves_an_edit() {
    let mut project = TestProject::new();
    project.write_section("video_prompts", filler(100_000));
    let context = project.context();
    assert_eq!(context["truncated_sections"], json!(["video_prompts"]));
    let hash = &context["hashes"]["video_prompts"];
    let save = json!({"slug": "p", "kind": "video_prompts", "mode": "append", "text": "Ещё", "expected_sha256": hash});
    assert_eq!(project.client.ok("save_document", save)["changed"], true);
}

#[test]
fn an_unreadable_section_is_named_and_the_rest_still_comes() {
    let mut project = TestProject::new();
    project.write_section("canon", LEGACY);
    let context = project.context();
    assert_eq!(context["sections"], json!({"brief": cycle::BRIEF}));
    assert_eq!(context["truncated_sections"], json!(["canon"]));
    let problem = text(&context["problems"][0]["message"]);
    assert!(problem.contains("world/bible.md") && problem.contains("UTF-8"), "{problem}");
}

#[test]
fn a_context_changes_nothing_and_needs_its_project() {
    let mut project = TestProject::new();
    let before = project.studio.snapshot();
    let context = project.context();
    project.client = Client::launch(project.studio.command(&["--read-only"]));
    assert_eq!(project.context(), context);
    project.client.refused(
        "prompt_context",
        json!({"slug": "q", "target_kind": "text"}),
        "not_found",
    );
    assert_eq!(project.studio.snapshot(), before);
}

#[test]
fn the_registry_says_whether_there_is_a_generator() {
    let mut project = TestProject::new();
    let registry = json!([
        {"name": "Кисть", "kinds": ["image"], "available": false, "notes": "Нет подписки"},
        {"name": "Старая", "kinds": ["video"], "available": false, "notes": ""},
        {"name": "Плёнка", "kinds": ["video"], "available": true, "notes": "До 5 секунд"},
    ]);
    project.studio.write("knowledge/tools/registry.json", registry.to_string());
    for (kind, names, available) in [
        ("video", json!(["Плёнка", "Старая"]), json!(true)),
        ("image", json!(["Кисть"]), json!(false)),
        ("text", json!([]), json!(null)),
    ] {
        let context = project.context_with(json!({"target_kind": kind}));
        assert_eq!(column(&context["tools"], "name"), names);
        assert_eq!(context.get("generator_available"), Some(&available));
        let warns = context["note"].as_str().is_some_and(|note| note.contains("portable"));
        assert_eq!(warns, available != true);
    }
}

#[test]
fn a_broken_registry_is_named() {
    let mut project = TestProject::new();
    project.studio.write("knowledge/tools/registry.json", "[{\"name\":");
    let context = project.context();
    assert_eq!(context["generator_available"], json!(null));
    assert!(text(&context["problems"][0]["message"]).contains("registry.json"));
}
