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

    let of_project = json!({"action": "forget", "role": "reference", "name": "Цены.csv"});
    project.refused(FILES, of_project, "invalid_argument", "library");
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
        ("a.doc", b"x", "is not a .md"),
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

/// A Word document of one paragraph.
fn docx(text: &str) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default();
    let deflated = options.compression_method(zip::CompressionMethod::Deflated);
    archive.start_file("word/document.xml", deflated).unwrap();
    let xml = format!("<w:document><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:document>");
    std::io::Write::write_all(&mut archive, xml.as_bytes()).unwrap();
    archive.finish().unwrap().into_inner()
}

#[test]
fn exports_pages_documents_and_subtitles_are_searched_and_viewed_as_their_text() {
    let mut project = TestProject::with_inbox();
    let post = json!({"id": 1, "type": "message", "date": "2026-03-01T09:30:00", "text": ["Ма", {"text": "як"}]});
    let export = json!({"about": " ".repeat(9 << 20), "messages": [post]}).to_string();
    let source = project.upload("result.json", export);
    assert_eq!(project.client.ok(FILES, knowledge(&source))["entries"], 1);
    assert_eq!(hits(&mut project, "маяк")[0]["snippet"], "2026-03-01 09:30:00 Маяк");
    for (name, bytes, word) in [
        ("a.docx", docx("Туман"), "Туман"),
        ("a.html", "<script>a()</script><p>Рассвет".into(), "Рассвет"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nЧайка\n".into(), "Чайка"),
    ] {
        let source = project.upload(name, bytes);
        project.client.ok(FILES, knowledge(&source));
        let hit = json!({"id": format!("library/{name}"), "snippet": word});
        assert_fields(&hits(&mut project, word)[0], hit);
        project.ok(FILES, add(&source, json!({"role": "reference"})));
        let viewed = project.ok(FILES, json!({"action": "view", "name": name}));
        assert_eq!(viewed["text"].as_str().unwrap().trim(), word);
    }
    let long = project.upload("long.md", "a".repeat((8 << 20) + 1));
    project.refused(FILES, knowledge(&long), "too_large", "8388609 bytes");
}

#[test]
fn a_format_that_is_not_read_is_unsupported_and_media_are_ignored() {
    let mut project = TestProject::with_inbox();
    for name in ["a.doc", "b.docx", "голос.ogg", "c.MKV", "d.tiff"] {
        project.studio.write(format!("knowledge/guides/{name}"), "x");
    }
    let problems = project.ok(STATUS, json!({}))["problems"].take();
    assert_eq!(column(&problems, "code"), ["corrupt", "unsupported"]);
    assert_mentions(&problems[1], "save it as .docx");
}
