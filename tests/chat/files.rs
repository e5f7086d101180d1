//! `project_files`: deliverables and references.

use std::fs;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::common::cycle::sha256;
use crate::inbox::*;
use crate::samples::*;
use crate::test_project::*;

#[test]
fn a_photo_comes_in_once_and_is_never_overwritten() {
    let mut project = TestProject::with_inbox();
    let (source, other) =
        (project.upload("img_0a1b.jpg", JPEG), project.upload("img_2c3d.jpg", GIF));
    let added = project.ok(FILES, add(&source, json!({})));
    let expected = json!({
        "name": "img_0a1b.jpg", "role": "deliverable", "bytes": JPEG.len(), "sha256": sha256(JPEG), "width": 1080,
        "height": 1920, "verdict": null, "qa": "none", "warnings": [], "revision": project.revision(), "changed": true,
    });
    assert_eq!(added, expected);
    assert_eq!(fs::read(project.path("deliverables/img_0a1b.jpg")).unwrap(), JPEG);
    assert_eq!(
        project.ok(FILES, add(&source, json!({}))),
        merged(added, json!({"changed": false}))
    );
    for name in ["img_0a1b.jpg", "IMG_0A1B.jpg", "img_0a1b.JPG/inner.jpg"] {
        project.refused(
            FILES,
            add(&other, json!({"name": name})),
            "already_exists",
            "img_0a1b.jpg",
        );
    }
}

#[test]
fn a_document_loses_the_prefix_that_hermes_gave_it() {
    let mut project = TestProject::with_inbox();
    let names = [
        ("doc_0123456789ab_Мои\u{306} бриф_2.pdf", "Мой бриф_2.pdf"),
        ("doc_final_2.pdf", "doc_final_2.pdf"),
    ];
    let sources = names.map(|(uploaded, _)| project.upload(uploaded, "%PDF"));
    for (source, (_, name)) in sources.iter().zip(names) {
        assert_eq!(project.ok(FILES, add(source, json!({})))["name"], name);
    }
}

#[test]
fn a_reference_never_ships_and_leaves_the_qa_current() {
    let mut project = TestProject::with_inbox();
    project.save("post", POST);
    project.approve();
    let source = project.upload("brief.odt", "От заказчика");
    assert_fields(
        &project.ok(FILES, add(&source, json!({"role": "reference"}))),
        json!({"role": "reference", "qa": "current"}),
    );
    let context = project.ok("prompt_context", json!({"target_kind": "text"}));
    assert_eq!(context["references"], json!([{"name": "brief.odt"}]));
    assert!(files_of(&project.package()).keys().all(|name| !name.contains("odt")));
    assert_eq!(project.ok(FILES, add(&source, json!({"name": "a.txt"})))["qa"], "stale");
}

#[test]
fn the_list_has_every_role_with_its_header_and_its_verdict() {
    let mut project = TestProject::with_inbox();
    project.write_file("deliverables/a.png", png(3, 5));
    project.write_file("deliverables/b.png", png(1, 1));
    project.write_file("deliverables/clips/old.mov", mp4(0));
    project.write_file("deliverables/clips/short.mp4", &mp4(1)[..60]);
    project.write_file("references/long.mp4", mp4(1));
    project.say("confirmed", verdict("a.png", "reject"));
    project.say("agent", verdict("a.png", "keep"));
    project.move_deliverable("withdraw", "b.png");
    let row = |file: &Value| {
        json!([
            file["name"],
            file["role"],
            file["width"],
            file["height"],
            file["seconds"],
            file["verdict"]["decision"]
        ])
    };
    let listed = project.ok(FILES, json!({}))["files"].take();
    assert_eq!(
        Value::from_iter(listed.as_array().unwrap().iter().map(row)),
        json!([
            ["a.png", "deliverable", 3, 5, null, "reject"],
            ["clips/old.mov", "deliverable", null, null, 12.5, null],
            ["clips/short.mp4", "deliverable", null, null, null, null],
            ["long.mp4", "reference", null, null, 12.5, null],
            ["b.png", "withheld", 1, 1, null, null],
        ])
    );
    assert_fields(&listed[0]["verdict"], json!({"id": "p:V1", "authority": "confirmed"}));
    assert_eq!(listed[3]["sha256"], sha256(mp4(1)));
}

#[test]
fn the_pages_of_a_long_list_join_to_the_whole() {
    let mut project = TestProject::new();
    let names: Vec<_> =
        (100..350).map(|number| format!("{number}{}.png", "я".repeat(100))).collect();
    names.iter().for_each(|name| project.write_file(format!("references/{name}"), GIF));
    let pages = project.pages(FILES, json!({}));
    assert_eq!(Vec::from_iter(pages.iter().flat_map(|page| column(&page["files"], "name"))), names);
    project.refused(FILES, json!({"offset": 251}), "invalid_argument", "0 to 250");
}

#[test]
fn a_picture_of_up_to_4_mib_is_shown_by_what_its_bytes_are() {
    let mut project = TestProject::new();
    let padded = |bytes: usize| [JPEG, &vec![0; bytes - JPEG.len()]].concat();
    for (bytes, media_type) in [
        (png(2, 2), Some("image/png")),
        (GIF.into(), Some("image/gif")),
        (padded(4 << 20), Some("image/jpeg")),
        (padded((4 << 20) + 1), None),
        (b"<svg onload='x'/>".into(), None),
    ] {
        project.write_file("references/a.png", &bytes);
        let arguments = merged(view("a.png"), json!({"slug": "p"}));
        let content = project
            .client
            .result("tools/call", json!({"name": FILES, "arguments": arguments}))["content"]
            .take();
        let reply: Value = serde_json::from_str(content[0]["text"].as_str().unwrap()).unwrap();
        assert_eq!(
            reply["result"]["attach"],
            format!("MEDIA:{} [[as_document]]", project.path("references/a.png").display())
        );
        assert_eq!(content[1]["mimeType"].as_str(), media_type);
        assert!(
            content[1]["data"].as_str().is_none_or(|data| STANDARD.decode(data).unwrap() == bytes)
        );
    }
}

#[test]
fn a_text_is_viewed_in_pages_however_it_was_saved() {
    let mut project = TestProject::new();
    let text = "Строка субтитров\r\n".repeat(3_000);
    let utf16: Vec<_> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    project.write_file("references/a.SRT", utf16);
    let pages = project.pages(FILES, view("references/a.SRT"));
    assert!(pages.len() > 1);
    assert_eq!(column(&pages.into(), "text").concat(), text);

    project.write_file("references/b.txt", b"\xcc\xe0\xff\xea");
    assert_mentions(&project.ok(FILES, view("b.txt"))["problem"], "UTF-8");
    for name in ["brief", "../project.json", "project.json", "c.txt"] {
        project.refused(FILES, view(name), "not_found", "b.txt");
    }
}

#[test]
fn a_file_of_32_mib_is_copied_in_a_stream() {
    let mut project = TestProject::with_inbox();
    let bytes: Vec<u8> = (0..32 << 20).map(|at: u32| (at >> 9) as u8).collect();
    let source = project.upload("clip.mp4", &bytes);
    assert_eq!(project.ok(FILES, add(&source, json!({})))["sha256"], sha256(&bytes));
    assert!(fs::read(project.path("deliverables/clip.mp4")).unwrap() == bytes);
    // The program's own code is left out: it is large in a debug build.
    if let Some((peak, code)) = project.client.peak_memory().zip(project.client.memory("RssFile")) {
        assert!(peak - code < 16 << 20, "{peak} bytes, of which {code} are code");
    }
}
