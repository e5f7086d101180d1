//! Long results. The client checks the size of every reply; these tests make the largest.

use serde_json::{Value, json};

use crate::common::cycle::sha256;
use crate::documents::KINDS;
use crate::test_project::*;

fn joined_text(pages: &[Value]) -> String {
    pages.iter().map(|page| page["text"].as_str().unwrap()).collect()
}

fn joined_list(pages: &[Value], field: &str) -> Value {
    pages.iter().flat_map(|page| page[field].as_array().unwrap().clone()).collect()
}

/// Text that grows most when it is escaped twice.
fn escape_heavy_text(chars: usize) -> String {
    "\u{1}\"\\".chars().cycle().take(chars).collect()
}

#[test]
fn the_pages_of_a_full_document_join_exactly() {
    let mut project = TestProject::new();
    for unit in ["я界🎬", "\"\\\r\n", "\u{1}🎬\u{2028}"] {
        let text = unit.repeat(256 * 1024 / unit.len());
        project.save("script", &text);
        let pages = project.pages(READ, json!({"section": "script"}));
        assert!(pages.len() > 2 && joined_text(&pages) == text);
        for page in &pages {
            assert_eq!(page["sha256"], sha256(&text));
            assert_eq!(page.as_object().unwrap().keys().next_back().unwrap(), "text");
        }
        let length = text.chars().count();
        assert_fields(
            &project.ok(READ, json!({"section": "script", "offset": length.to_string()})),
            json!({"text": "", "next_offset": null}),
        );
        project.refused(
            READ,
            json!({"section": "script", "offset": length + 1}),
            "invalid_argument",
            "`offset`",
        );
    }
}

#[test]
fn versions_outlines_parts_and_diffs_page_too() {
    let mut project = TestProject::new();
    let lines = |word: &str| -> String {
        (0..6000).map(|number| format!("## {word} {number}\n")).collect()
    };
    let (old, new) = (format!("# Всё\n{}", lines("я界🎬")), format!("# Всё\n{}", lines("иначе")));
    project.save("canon", &old);
    project.save("canon", &new);
    let mut pages = |more| project.pages(READ, merged(json!({"section": "canon"}), more));
    assert!(joined_text(&pages(json!({"version": sha256(&old)}))) == old);
    assert!(joined_text(&pages(json!({"heading": "Всё"}))) == new);
    assert_eq!(
        column(&joined_list(&pages(json!({"view": "outline"})), "headings"), "title").len(),
        6001
    );
    let diff = joined_text(&pages(json!({"view": "diff", "version": sha256(&old)})));
    assert_eq!(["-## ", "+## "].map(|mark| diff.matches(mark).count()), [6000; 2]);
}

#[test]
fn two_thousand_tasks_page_whole_and_are_the_limit() {
    let mut project = TestProject::new();
    let titles: Vec<_> = (0..2000).map(|number| format!("я界🎬 {number}")).collect();
    let items: Value = titles.iter().map(|title| json!({"title": title})).collect();
    let added = project.ok(TASKS, json!({"action": "add", "items": items}));
    let shown = ["tasks", "next"].map(|list| added[list].as_array().unwrap().len());
    assert_eq!(added["omitted"], 4000 - shown[0] - shown[1]);
    assert_eq!(column(&joined_list(&project.pages(TASKS, json!({})), "tasks"), "title"), titles);
    assert_eq!(
        column(&joined_list(&project.pages(READ, json!({"section": "tasks"})), "data"), "title"),
        titles
    );
    project.refused(TASKS, task("Лишняя"), "too_large", "2001 tasks; the limit is 2000");
    assert_eq!(project.ok(TASKS, task(&titles[7]))["changed"], false);
}

#[test]
fn the_list_of_projects_pages() {
    let mut project = TestProject::new();
    let manifest = merged(project.record("project.json"), json!({"title": escape_heavy_text(200)}));
    (0..80).for_each(|number| {
        project.studio.write(format!("projects/p{number}/project.json"), manifest.to_string())
    });
    (0..200)
        .for_each(|number| project.studio.write(format!("projects/bad{number}/project.json"), "{"));
    let pages = project.pages(STATUS, json!({}));
    let projects = joined_list(&pages, "projects");
    assert_eq!(std::collections::BTreeSet::from_iter(column(&projects, "slug")).len(), 81);
    assert_eq!(pages[0]["omitted"], 200 - pages[0]["problems"].as_array().unwrap().len());
}

#[test]
fn no_reply_outgrows_the_limit_when_everything_is_at_its_worst() {
    let mut project = TestProject::new();
    project.edit_record("project.json", |manifest| {
        manifest[escape_heavy_text(9000)] = escape_heavy_text(90_000).into()
    });
    project
        .edit_record("project.json", |manifest| manifest["title"] = escape_heavy_text(200).into());
    KINDS
        .iter()
        .for_each(|(_, file)| project.write_file(file, format!("# {}", escape_heavy_text(9000))));
    for number in 0..310 {
        project.write_file(format!("deliverables/{}{number}.png", escape_heavy_text(240)), "");
        project.write_file(format!("deliverables/._{}{number}", escape_heavy_text(240)), "");
        project.write_file(format!("withheld/{}{number}.png", escape_heavy_text(240)), "");
    }
    let many = |item: &dyn Fn(usize) -> Value| -> Value { (0..12).map(item).collect() };
    let tasks = many(
        &|number| json!({"id": format!("{}{number}", escape_heavy_text(60)), "title": escape_heavy_text(200), "note": escape_heavy_text(4000)}),
    );
    project.ok(TASKS, json!({"action": "add", "items": tasks}));
    let user = json!({"provenance": "user", "source_ref": "user"});
    let items = many(
        &|_| json!({"target": "post", "decision": "reject", "reason": escape_heavy_text(4000), "standing": true}),
    );
    project.change(REVIEW, merged(user, json!({"action": "feedback", "items": items})));
    project.change(
        REVIEW,
        merged(qa("fail"), json!({"limitations": many(&|_| escape_heavy_text(4000).into())})),
    );
    project.change(BUDGET, merged(cost("1"), json!({"description": escape_heavy_text(4000)})));

    let overview = project.ok(READ, json!({}));
    assert!(overview["omitted"].as_u64() > Some(0));
    assert_fields(&overview, json!({"revision": project.revision()}));
    assert_eq!(overview["data"]["documents"].as_object().unwrap().len(), 18);
    for section in ["project", "qa", "qa_metadata", "costs"] {
        project.pages(READ, json!({"section": section}));
    }
    let log = joined_list(&project.pages(READ, json!({"section": "feedback_log"})), "data");
    assert!(column(&log, "reason") == [escape_heavy_text(4000).as_str(); 12]);
    let listed = joined_list(&project.pages(TASKS, json!({})), "tasks");
    assert!(column(&listed, "note") == column(&tasks, "note"));
    assert_eq!(
        column(&joined_list(&project.pages(DELIVERY, json!({})), "files"), "path").len(),
        315
    );
    project.pages(READ, json!({"section": "canon", "view": "outline"}));
    let part = project.ok(READ, json!({"section": "canon", "heading": "\""}));
    assert!(part["next_offset"].as_u64() > Some(4000), "a long heading leaves room for its text");
    project.ok("prompt_context", json!({"target_kind": "video"}));

    project.refused_change(REVIEW, qa("pass"), "not_ready", "structural");
    project.refused_change(DELIVERY, json!({"action": "package"}), "not_ready", "packaged");
    project.refused_change(
        DELIVERY,
        json!({"action": "withdraw", "target": escape_heavy_text(4000)}),
        "not_found",
        "Nearest",
    );
    project.refused_change(
        TASKS,
        merged(task("a"), json!({"depends_on": escape_heavy_text(90_000)})),
        "invalid_argument",
        "depends_on",
    );
    project.refused(
        SAVE,
        json!({"kind": "sources", "text": json!(vec![0; 9000]).to_string()}),
        "invalid_argument",
        "`id`",
    );
}
