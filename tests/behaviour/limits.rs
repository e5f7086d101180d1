//! Each limit, at its edge and just past it.

use serde_json::{Value, json};

use crate::common::cycle::sha256;
use crate::desk::*;

const MIB: u64 = 1 << 20;

fn blockers(desk: &mut Desk) -> String {
    each(&desk.check()["blockers"], "code").join(" ")
}

#[test]
fn a_document_has_at_most_256_kib_however_it_is_made() {
    let (mut desk, full) = (Desk::new(), "я".repeat(128 * 1024 - 1) + "ab");
    let over = format!("{full}c");
    desk.ok(CREATE, json!({"slug": "q", "title": "a", "brief": full}));
    desk.refused(CREATE, json!({"title": "a", "brief": over}), "too_large", "262145");
    desk.save("script", &full);
    desk.save_by("script", json!({"mode": "edit", "edits": [{"old": "ab", "new": ""}]}));
    assert_eq!(desk.save_by("script", json!({"mode": "append", "text": "b"}))["changed"], true);
    desk.studio.write("projects/q/deliverables/script.md", &over);
    for mode in [
        json!({"text": over}),
        json!({"mode": "append", "text": "c"}),
        json!({"mode": "edit", "edits": [{"old": "b", "new": "bc"}]}),
        json!({"mode": "copy", "from_slug": "q"}),
    ] {
        let save = desk.over("script", mode);
        desk.refused(SAVE, save, "too_large", "262144");
    }
}

#[test]
fn an_owners_text_has_at_most_8_mib_and_is_restored_whatever_its_size() {
    let (mut desk, long) = (Desk::new(), "a".repeat(8 << 20));
    desk.put("meaning.md", &long);
    desk.save("meaning", "Короче");
    assert_eq!(
        desk.save_by("meaning", json!({"mode": "restore", "version": sha256(&long)}))["sha256"],
        sha256(&long)
    );
    desk.put("meaning.md", long + "a");
    mentions(&desk.refused(READ, json!({"section": "meaning"}), "too_large", "8388609"), "8388608");
    desk.save("post", POST);
}

#[test]
fn a_record_is_never_written_too_large_to_read() {
    let mut desk = Desk::new();
    let record = r#"{"format": 1, "tasks": [], "more": "TEXT"}"#;
    desk.put("tasks.json", record.replace("TEXT", &"a".repeat((8 << 20) - record.len() + 4)));
    desk.ok(TASKS, json!({}));
    desk.refused(TASKS, task("Ещё"), "too_large", "tasks.json");
    desk.put("tasks.json", desk.text("tasks.json") + "\n");
    desk.refused(TASKS, json!({}), "too_large", "8388609");
}

#[test]
fn each_text_field_is_limited_in_characters() {
    type Call = fn(String) -> Value;
    let fields: [(&str, &str, usize, Call); 9] = [
        (CREATE, "title", 200, |text| json!({"title": text, "brief": BRIEF})),
        (STATUS, "query", 4000, |text| json!({"query": text})),
        (TASKS, "title", 200, |text| task(&text)),
        (TASKS, "note", 4000, |text| with(task("a"), json!({"note": text}))),
        (BUDGET, "description", 4000, |text| with(cost("1"), json!({"description": text}))),
        (REVIEW, "source_ref", 4000, |text| with(qa("fail"), json!({"source_ref": text}))),
        (REVIEW, "limitations", 4000, |text| with(qa("fail"), json!({"limitations": [text]}))),
        (
            REVIEW,
            "reason",
            4000,
            |text| json!({"action": "feedback", "items": [{"target": "brief", "decision": "keep", "reason": text}]}),
        ),
        (REVIEW, "evidence", 4000, |text| {
            let mut qa = qa("fail");
            qa["checks"]["craft"]["evidence"] = text.into();
            qa
        }),
    ];
    let mut desk = Desk::new();
    for (tool, field, limit, call) in fields {
        let [past, at] = [limit + 1, limit].map(|size| {
            let arguments = call("🎬".repeat(size));
            if [CREATE, STATUS].contains(&tool) { arguments } else { desk.fresh(arguments) }
        });
        let error = desk.refused(tool, past, "too_large", field);
        mentions(&error, &format!("{} characters; the limit is {limit}", limit + 1));
        desk.ok(tool, at);
    }
}

#[test]
fn a_deliverable_has_at_most_32_mib_and_a_delivery_100() {
    let mut desk = Desk::new();
    desk.sparse("deliverables/0.png", 32 * MIB + 1);
    assert_eq!(blockers(&mut desk), "file_too_large");
    for (number, size) in [32 * MIB, 32 * MIB, 32 * MIB, 4 * MIB + 1].into_iter().enumerate() {
        desk.sparse(&format!("deliverables/{number}.png"), size);
    }
    assert_eq!(blockers(&mut desk), "total_too_large");
    desk.sparse("deliverables/3.png", 4 * MIB);
    desk.approve();
    assert!(desk.package()["bytes"].as_u64() > Some(100 * MIB));
}

#[test]
fn a_huge_deliverable_counts_by_its_metadata_and_stops_no_work() {
    let mut desk = Desk::new();
    desk.sparse("deliverables/raw.mov", 4096 * MIB);
    let revision = desk.save("post", POST)["revision"].take();
    desk.sparse("deliverables/raw.mov", 4097 * MIB);
    assert_ne!(desk.revision(), revision);
    has(&desk.overview()["artifacts"][0], json!({"name": "raw.mov", "sha256": null}));
    assert_eq!(desk.change(REVIEW, qa("fail"))["qa"], "failed");
    desk.shift("withdraw", "raw.mov");
    assert_eq!(blockers(&mut desk), "");
}

#[test]
fn a_delivery_has_at_most_300_files() {
    let mut desk = Desk::with_post();
    (0..300).for_each(|number| desk.put(format!("deliverables/{number}.png"), "кадр"));
    assert_eq!(blockers(&mut desk), "too_many_files");
    desk.rename("deliverables/0.png", "deliverables/.DS_Store");
    desk.approve();
    assert_eq!(files_of(&desk.package()).len(), 304);
}

#[test]
fn deliverables_go_at_most_16_folders_deep() {
    let mut desk = Desk::new();
    let [at, past] = [16, 17].map(|depth| format!("deliverables/{}a.png", "d/".repeat(depth)));
    desk.put(&at, "кадр");
    desk.approve();
    assert!(files_of(&desk.package()).contains_key(&at));
    desk.put(past, "кадр");
    assert_eq!(blockers(&mut desk), "too_deep");
    assert_eq!(desk.shift("withdraw", &"d/".repeat(17))["qa"], "current");
}
