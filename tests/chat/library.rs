//! The library: knowledge that the owner sends from the chat.

use serde_json::{Value, json};

use crate::inbox::*;
use crate::test_project::*;

fn knowledge(source: &str) -> Value {
    add(source, json!({"role": "knowledge"}))
}

fn hits(project: &mut TestProject, query: &str) -> Value {
    project.client.ok("search_knowledge", json!({"query": query}))["results"].take()
}

#[test]
fn a_file_is_searched_at_once_and_is_kept_on_disk_when_it_is_forgotten() {
    let mut project = TestProject::with_inbox();
    let source = project
        .upload("doc_0123456789ab_цены.csv", "Услуга;Цена\r\nОбжиг чашки;900\r\nГлазурь;400\r\n");
    assert_eq!(hits(&mut project, "обжиг"), json!([]));
    for changed in [true, false] {
        let added = project.client.ok(FILES, knowledge(&source));
        assert_fields(
            &added,
            json!({"name": "цены.csv", "role": "knowledge", "entries": 2, "changed": changed}),
        );
    }
    assert_fields(
        &hits(&mut project, "обжиг")[0],
        json!({"id": "library/цены.csv#1", "collection": "library"}),
    );
    assert_mentions(
        &project.client.ok("search_knowledge", json!({"id": "library/цены.csv#2"})),
        "Цена: 400",
    );
    assert_eq!(project.ok(STATUS, json!({}))["knowledge"]["library"], 2);
    assert_eq!(
        column(&project.ok(FILES, json!({"role": "knowledge"}))["files"], "name"),
        ["цены.csv"]
    );
    let newer = project.upload("Цены.csv", "Услуга;Цена\nОбжиг;1000\n");
    project.refused(FILES, knowledge(&newer), "already_exists", "цены.csv");

    for changed in [true, false] {
        assert_eq!(
            project.client.ok(FILES, json!({"action": "forget", "name": "цены.csv"}))["changed"],
            changed
        );
    }
    assert_eq!(hits(&mut project, "обжиг"), json!([]));
    assert_eq!(project.ok(FILES, json!({"role": "knowledge"}))["files"], json!([]));
    let original = std::fs::read(&source).ok();
    assert!(project.studio.snapshot().into_values().any(|bytes| bytes == original));
    project.client.ok(FILES, knowledge(&newer));
    for name in ["нет.csv", "../memory/memory.json", ".incoming"] {
        project.refused(FILES, json!({"action": "forget", "name": name}), "not_found", "Цены.csv");
    }
}

#[test]
fn a_file_with_no_readable_entry_is_refused_with_the_cause() {
    let mut project = TestProject::with_inbox();
    let cases: [(&str, &[u8], &str); 4] = [
        ("a.pdf", b"%PDF", "is not a .md"),
        ("b.md", b" \r\n", "has no text"),
        ("c.json", b"[{\"a\": }]", "not valid JSON"),
        ("d.txt", b"\xcc\xe0\xff\xea", "UTF-8"),
    ];
    let sources = cases.map(|(name, bytes, _)| project.upload(name, bytes));
    let partly = project.upload("e.jsonl", "{\"title\": \"Маяк\"}\n{\n");
    let added = project.client.ok(FILES, knowledge(&partly));
    assert_mentions(&added["problem"], "line 2");
    for (source, (_, _, words)) in sources.iter().zip(cases) {
        project.refused(FILES, knowledge(source), "invalid_argument", words);
    }
}
