//! Studio text stays text, whatever field or file name holds it.

use hermes_studio_policy::{Keyword, Role, Section};
use serde_json::{Value, json};

use crate::common::TempStudio;
use crate::{bare_project, report, shows};

const TAGS: &str = "a article b blockquote br code dd details div dl dt em figcaption figure footer \
    g h1 h2 h3 h4 h5 h6 header hr img li line main nav ol p path pre progress rect s section small \
    span strong summary svg table td text textarea th title tr ul";
const ATTRIBUTES: &str = "alt aria-label class d height href id lang max open rel role rx src start \
    tabindex text-anchor title transform value viewBox width x x2 y y1 y2";

/// Fails on any tag, attribute or address that the page does not use, and on a tag left open.
fn assert_only_known_markup(page: &str) {
    let body = page.split_once("<body>").unwrap().1.strip_suffix("</body></html>\n").unwrap();
    let mut open = Vec::new();
    for piece in body.split('<').skip(1) {
        let (tag, text) = piece.split_once('>').unwrap();
        assert!(!text.contains(['>', '"', '\0', '\u{202e}']), "{piece}");
        if let Some(name) = tag.strip_prefix('/') {
            assert_eq!(open.pop(), Some(name));
            continue;
        }
        let (name, mut rest) = tag.split_once(' ').unwrap_or((tag, ""));
        assert!(TAGS.split(' ').any(|known| known == name), "{tag}");
        while let Some((key, tail)) = rest.split_once("=\"") {
            let (key, (value, tail)) = (key.trim(), tail.split_once('"').unwrap());
            assert!(ATTRIBUTES.split(' ').any(|known| known == key), "{tag}");
            let starts: &[_] = match key {
                "href" => &["#", "https://mock.invalid/"],
                "src" => &["data:image/"],
                _ => &[""],
            };
            assert!(starts.iter().any(|start| value.starts_with(start)), "{tag}");
            rest = tail;
        }
        assert!(["", "/", "open", "readonly"].contains(&rest.trim()), "{tag}");
        if rest != "/" && !["br", "hr", "img"].contains(&name) {
            open.push(name);
        }
        assert!(open.len() < 100);
    }
    assert_eq!(open, [""; 0]);
}

#[test]
fn no_field_or_file_name_becomes_markup() {
    let studio = TempStudio::new();
    let fields = std::cell::RefCell::new(Vec::new());
    let bad = |field: &str| {
        fields.borrow_mut().push(format!("&#60;script&#62;{field}&#34;"));
        format!("'\"><script>{field}\" onload=\"1\u{202e}")
    };
    let write = |name: &str, bytes: &str| studio.write(format!("projects/p/{name}"), bytes);
    let record = |name: &str, mut record: Value| {
        record["format"] = 1.into();
        write(name, &record.to_string());
    };
    record(
        "project.json",
        json!({"title": bad("title"), "created": bad("created"), "stage": "ready",
            "client": bad("client"), "published": "2026-03-01", "url": bad("url")}),
    );
    record(
        "tasks.json",
        json!({"tasks": [
            {"id": bad("task"), "title": bad("task title"), "status": "todo", "note": bad("note") + "\0"},
            {"id": "T2", "title": "", "status": "doing", "depends_on": [bad("task"), bad("unknown"), "T2"]},
        ]}),
    );
    let change = json!({"from": "<i>", "to": 2, "by": "<i>", "reason": bad("why"), "recorded": bad("changed")});
    record("budget.json", json!({"currency": "USD", "cap": "2", "changes": [change, 7]}));
    let cost = json!({"id": bad("cost"), "amount": "3", "currency": "USD", "description": bad("paid for"), "recorded": bad("paid")});
    let void = json!({"id": "C2", "amount": "3", "currency": "USD", "description": bad("struck"), "recorded": "", "voided": {"reason": bad("void")}});
    record("costs.json", json!({"costs": [cost, void]}));
    record(
        "feedback-log.json",
        json!({"verdicts": [{
            "id": bad("verdict"), "target": bad("target"), "decision": "reject", "reason": bad("reason"), "standing": true,
            "retracts": bad("retracts"), "provenance": "user", "source_ref": bad("said"), "recorded": bad("judged"),
        }]}),
    );
    record(
        "qa.json",
        json!({
            "recorded": bad("checked"), "provenance": "user", "source_ref": bad("quote"), "identity_verified": false,
            "independent": true, "language": "en", "video_generated": false, "verdicts_seen": 0, "judged": [],
            "checks": {"craft": {"status": "fail", "evidence": bad("evidence")}}, "limitations": [bad("limitation")],
        }),
    );
    let markdown = include_str!("hostile.md").replace("{mock}", "https://mock.invalid");
    for section in Section::ALL.iter().filter(|section| section.role() != Role::Record) {
        write(section.path(), &markdown);
    }
    write("journal.md", &format!("{} deep", ">".repeat(20_000)));
    let keys = ["id", "title", "url", "accessed", "tier", "claim", "boundary", "provenance"];
    let source = Value::from_iter(keys.map(|key| (key, bad(&format!("source {key}")))));
    write("research/sources.json", &json!([source]).to_string());
    write("metrics.csv", &format!("{};b\n{};2\n", bad("column"), bad("cell")));
    write(&format!("deliverables/{}.svg", bad("picture")), "<svg onload='1'><script/></svg>");
    write(&format!("deliverables/{}/a.txt", bad("folder")), "a");
    write(&format!("references/{}", bad("reference")), "a");
    write("deliverables/b.srt", &bad("subtitle"));
    let note = json!({
        "id": bad("note id"), "topic": "tools", "text": bad("remembered"), "name": bad("generator"),
        "provenance": "user", "source_ref": "chat", "authority": "relayed", "recorded": bad("noted"),
    });
    let result = json!({
        "id": "M2", "topic": "results", "text": "", "slug": "p", "numbers": {bad("measure"): 1, bad("other"): 0},
        "provenance": "agent_self_review", "authority": "agent", "recorded": "",
    });
    let memory = json!({"format": 1, "notes": [note, result]});
    studio.write(".hermes/memory/memory.json", memory.to_string());
    let (name, hash) = (bad("take"), crate::common::cycle::sha256("a"));
    write(&format!("takes/{name}"), "a");
    record(
        "takes.json",
        json!({"takes": [{
            "name": name, "sha256": hash, "document": "video_prompts", "version": hash, "shot": bad("shot"),
            "prompt_sha256": hash, "number": 1, "note": bad("take note"), "generator": bad("made by"), "recorded": "",
        }]}),
    );
    write("deliverables/c.srt", &format!("\u{a0}</textarea>{}", bad("field")));
    let changes = json!({"added": [bad("added")], "changed": [], "removed": []});
    record(
        "packages/2.json",
        json!({"number": 2, "recorded": bad("packed"), "entries": [], "changes": changes}),
    );
    write(&format!("withheld/{}", bad("withheld")), "a");
    write(&format!("exports/{}.zip", bad("export")), "a");
    studio.write(format!("projects/{}/project.json", bad("slug")), "");
    studio.write("projects/damaged/project.json", json!({"stage": "<script>"}).to_string());

    for language in ["en", "ru"] {
        studio.write("studio.toml", format!("language = '{language}'"));
        let page = report(&studio, &[]);
        assert_only_known_markup(&page);
        fields.borrow().iter().for_each(|field| shows(&page, &[field]));
        shows(
            &page,
            &[
                "[U+202E]",
                "mock.invalid ↗",
                "<code>vbscript:x</code>",
                "data:image/svg+xml;base64,",
            ],
        );
        assert!(page.contains("default-src 'none'; img-src data:; style-src 'sha256-"));
    }
}

#[test]
fn a_reference_used_many_times_does_not_multiply_the_page() {
    let studio = TempStudio::new();
    bare_project(&studio, "p");
    let text =
        format!("{}\n\n[a]: https://mock.invalid/{}", "[a] ".repeat(5_000), "x".repeat(20_000));
    studio.write("projects/p/brief.md", &text);
    assert!(report(&studio, &[]).len() < 6 * text.len());
}
