//! Each limit, at its edge and just past it.

use serde_json::{Value, json};

use crate::common::cycle::sha256;
use crate::test_project::*;

const MIB: u64 = 1 << 20;

fn blockers(project: &mut TestProject) -> String {
    column(&project.check()["blockers"], "code").join(" ")
}

#[test]
fn a_document_has_at_most_256_kib_however_it_is_made() {
    let (mut project, full) = (TestProject::new(), "я".repeat(128 * 1024 - 1) + "ab");
    let over = format!("{full}c");
    project.ok(CREATE, json!({"slug": "q", "title": "a", "brief": full}));
    project.refused(CREATE, json!({"title": "a", "brief": over}), "too_large", "262145");
    project.save("script", &full);
    project.save_with("script", json!({"mode": "edit", "edits": [{"old": "ab", "new": ""}]}));
    assert_eq!(
        project.save_with("script", json!({"mode": "append", "text": "b"}))["changed"],
        true
    );
    project.studio.write("projects/q/deliverables/script.md", &over);
    for mode in [
        json!({"text": over}),
        json!({"mode": "append", "text": "c"}),
        json!({"mode": "edit", "edits": [{"old": "b", "new": "bc"}]}),
        json!({"mode": "copy", "from_slug": "q"}),
    ] {
        let save = project.with_hash("script", mode);
        project.refused(SAVE, save, "too_large", "262144");
    }
}

#[test]
fn an_owners_text_has_at_most_8_mib_and_is_restored_whatever_its_size() {
    let (mut project, long) = (TestProject::new(), "a".repeat(8 << 20));
    project.write_file("meaning.md", &long);
    project.save("meaning", "Короче");
    assert_eq!(
        project.save_with("meaning", json!({"mode": "restore", "version": sha256(&long)}))["sha256"],
        sha256(&long)
    );
    project.write_file("meaning.md", long + "a");
    assert_mentions(
        &project.refused(READ, json!({"section": "meaning"}), "too_large", "8388609"),
        "8388608",
    );
    project.save("post", POST);
}

#[test]
fn a_record_is_never_written_too_large_to_read() {
    let mut project = TestProject::new();
    let record = r#"{"format": 1, "tasks": [], "more": "TEXT"}"#;
    project.write_file(
        "tasks.json",
        record.replace("TEXT", &"a".repeat((8 << 20) - record.len() + 4)),
    );
    project.ok(TASKS, json!({}));
    project.refused(TASKS, task("Ещё"), "too_large", "tasks.json");
    project.write_file("tasks.json", project.text("tasks.json") + "\n");
    project.refused(TASKS, json!({}), "too_large", "8388609");
}

#[test]
fn each_text_field_is_limited_in_characters() {
    type Call = fn(String) -> Value;
    let fields: [(&str, &str, usize, Call); 9] = [
        (CREATE, "title", 200, |text| json!({"title": text, "brief": BRIEF})),
        (STATUS, "query", 4000, |text| json!({"query": text})),
        (TASKS, "title", 200, |text| task(&text)),
        (TASKS, "note", 4000, |text| merged(task("a"), json!({"note": text}))),
        (BUDGET, "description", 4000, |text| merged(cost("1"), json!({"description": text}))),
        (REVIEW, "source_ref", 4000, |text| merged(qa("fail"), json!({"source_ref": text}))),
        (REVIEW, "limitations", 4000, |text| merged(qa("fail"), json!({"limitations": [text]}))),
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
    let mut project = TestProject::new();
    for (tool, field, limit, call) in fields {
        let [past, at] = [limit + 1, limit].map(|size| {
            let arguments = call("🎬".repeat(size));
            if [CREATE, STATUS].contains(&tool) {
                arguments
            } else {
                project.with_revision(arguments)
            }
        });
        let error = project.refused(tool, past, "too_large", field);
        assert_mentions(&error, &format!("{} characters; the limit is {limit}", limit + 1));
        project.ok(tool, at);
    }
}

#[test]
fn a_deliverable_has_at_most_32_mib_and_a_delivery_100() {
    let mut project = TestProject::new();
    project.write_sparse("deliverables/0.png", 32 * MIB + 1);
    assert_eq!(blockers(&mut project), "file_too_large");
    for (number, size) in [32 * MIB, 32 * MIB, 32 * MIB, 4 * MIB + 1].into_iter().enumerate() {
        project.write_sparse(&format!("deliverables/{number}.png"), size);
    }
    assert_eq!(blockers(&mut project), "total_too_large");
    project.write_sparse("deliverables/3.png", 4 * MIB);
    project.approve();
    assert!(project.package()["bytes"].as_u64() > Some(100 * MIB));
}

#[test]
fn a_huge_deliverable_counts_by_its_metadata_and_stops_no_work() {
    let mut project = TestProject::new();
    project.write_sparse("deliverables/raw.mov", 4096 * MIB);
    let revision = project.save("post", POST)["revision"].take();
    project.write_sparse("deliverables/raw.mov", 4097 * MIB);
    assert_ne!(project.revision(), revision);
    assert_fields(&project.overview()["artifacts"][0], json!({"name": "raw.mov", "sha256": null}));
    assert_eq!(project.change(REVIEW, qa("fail"))["qa"], "failed");
    project.move_deliverable("withdraw", "raw.mov");
    assert_eq!(blockers(&mut project), "");
}

#[test]
fn a_delivery_has_at_most_300_files() {
    let mut project = TestProject::with_post();
    (0..300).for_each(|number| project.write_file(format!("deliverables/{number}.png"), "кадр"));
    assert_eq!(blockers(&mut project), "too_many_files");
    project.rename("deliverables/0.png", "deliverables/.DS_Store");
    project.approve();
    assert_eq!(files_of(&project.package()).len(), 304);
}

#[test]
fn deliverables_go_at_most_16_folders_deep() {
    let mut project = TestProject::new();
    let [at, past] = [16, 17].map(|depth| format!("deliverables/{}a.png", "d/".repeat(depth)));
    project.write_file(&at, "кадр");
    project.approve();
    assert!(files_of(&project.package()).contains_key(&at));
    project.write_file(past, "кадр");
    assert_eq!(blockers(&mut project), "too_deep");
    assert_eq!(project.move_deliverable("withdraw", &"d/".repeat(17))["qa"], "current");
}

#[test]
fn tiny_unknown_fields_are_refused_or_take_little_memory() {
    use crate::common::{Client, TempStudio, cycle::create};

    let studio = TempStudio::new();
    let mut client = Client::launch(studio.command(&[]));
    create(&mut client, "p");
    let (before, tiny) = (client.peak_memory(), |count| json!(vec![json!({"a": 0}); count]));
    let cost = |objects| json!({"id": "C1", "amount": "1", "currency": "USD", "description": "x", "recorded": "", "mine": tiny(objects)});
    let costs = |costs| {
        studio.write("projects/p/costs.json", json!({"format": 1, "costs": costs}).to_string())
    };
    costs(vec![cost(1_000); 330]);
    assert_eq!(client.ok("project_budget", json!({"slug": "p"}))["spent"], "330");
    costs(vec![cost(330_000)]);
    client.refused("project_budget", json!({"slug": "p"}), "corrupt");
    costs(Vec::new());
    let mut manifest: serde_json::Value =
        serde_json::from_str(&studio.read("projects/p/project.json")).unwrap();
    manifest["mine"] = tiny(330_000);
    studio.write("projects/p/project.json", manifest.to_string());
    let refusal = client.refused("read_project", json!({"slug": "p"}), "corrupt");
    assert!(refusal.to_string().contains("the limit is 20000"), "{refusal}");
    if let Some((before, after)) = before.zip(client.peak_memory()) {
        println!("{before} before, {after} after");
        assert!(after < 3 * before, "{before} grew to {after}");
    }
}
