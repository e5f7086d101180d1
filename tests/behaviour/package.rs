//! The structural check and the ZIP.

use std::fs;
use std::io::Cursor;

use serde_json::{Value, json};

use crate::common::cycle::sha256;
use crate::documents::{KINDS, any_text};
use crate::test_project::*;

fn bytes_of(package: &Value) -> Vec<u8> {
    fs::read(package["path"].as_str().unwrap()).unwrap()
}

#[test]
fn a_package_holds_exactly_the_delivery_and_nothing_private() {
    let mut project = TestProject::new();
    for (kind, file) in
        KINDS.into_iter().chain([("image_prompts", "deliverables/image-prompts.md")])
    {
        project.save(kind, &any_text("PRIVATE draft"));
        let is_packed = kind == "brief" || file.starts_with("deliverables/");
        project.save(kind, &any_text(if is_packed { "No video was generated" } else { "PRIVATE" }));
    }
    for file in
        ["metrics.csv", "radar.md", "stray.md", "deliverables/.DS_Store", "deliverables/old.png"]
    {
        project.write_file(file, "PRIVATE");
    }
    project.move_deliverable("withdraw", "old.png");
    project.write_file("deliverables/кадры/сцена 1.png", [159, 255]);
    project.write_file("deliverables/мои\u{306}.png", "NFD");
    project.change(BUDGET, merged(cost("1"), json!({"description": "PRIVATE"})));
    project.ok(TASKS, merged(task("PRIVATE"), json!({"status": "done"})));
    let user = json!({"provenance": "user", "source_ref": "PRIVATE chat"});
    project.change(REVIEW, merged(user.clone(), json!({"action": "feedback", "items": {"target": "post", "decision": "keep", "reason": "PRIVATE"}})));
    project.change(REVIEW, merged(qa("pass"), user));
    project.change(STAGE, json!({"stage": "ready"}));
    for record in ["project.json", "qa.json"] {
        project.edit_record(record, |record| record["note"] = "PRIVATE".into());
    }
    let review = project.text("qa.md");
    project.write_file("qa.md", "PRIVATE, and not what the QA said");

    let package = project.package();
    let (files, bytes) = (files_of(&package), bytes_of(&package));
    let delivered = [
        "README.md",
        "image-prompts.md",
        "portfolio-case.md",
        "post.md",
        "script.md",
        "video-prompts.md",
        "кадры/сцена 1.png",
        "мой.png",
    ];
    let names = format!(
        "SHA256SUMS,brief.md,{},project.json,qa.md",
        delivered.map(|name| format!("deliverables/{name}")).join(",")
    );
    assert_eq!(files.keys().cloned().collect::<Vec<_>>().join(","), names);
    assert_fields(
        &package,
        json!({"sha256": sha256(&bytes), "bytes": bytes.len(), "file_count": 12, "changed": true}),
    );
    assert!(
        files
            .values()
            .chain([&bytes])
            .all(|bytes| !String::from_utf8_lossy(bytes).contains("PRIVATE"))
    );
    assert_eq!(files["deliverables/кадры/сцена 1.png"], [159, 255]);
    assert_eq!(files["qa.md"], review.as_bytes());
    assert!(review.contains("No video was generated"));
    assert_eq!(
        serde_json::from_slice::<Value>(&files["project.json"]).unwrap(),
        json!({
            "format": 1, "slug": "mayak", "title": "Маяк", "created": project.record("project.json")["created"], "video_generated": false, "video_notice": "not_generated",
            "qa": {"provenance": "user", "authority": "relayed", "date": project.record("qa.json")["recorded"], "identity_verified": false},
        })
    );

    let mut archive = zip::ZipArchive::new(Cursor::new(&bytes)).unwrap();
    for index in 0..archive.len() {
        let entry = archive.by_index(index).unwrap();
        for flags in [entry.header_start() + 6, entry.central_header_start() + 8] {
            let is_utf8 = bytes[flags as usize + 1] & 0x08 != 0;
            assert!(is_utf8 || entry.name_raw().is_ascii());
        }
    }
}

#[test]
fn the_same_project_gives_the_same_package_anywhere() {
    let mut project = TestProject::with_post();
    project.write_file("deliverables/и\u{306}.png", "кадр");
    project.write_file("deliverables/к.png", "ещё");
    project.approve();
    let first = project.package();
    assert!(first["path"].as_str().unwrap().contains(&first["sha256"].as_str().unwrap()[..12]));
    project.save("journal", "Упаковано");
    project.change(BUDGET, cost("1"));
    assert_fields(&project.package(), json!({"path": first["path"], "changed": false}));

    let mut other = TestProject::with_settings("language = 'ru'");
    for (path, bytes) in project.studio.snapshot().into_iter().rev() {
        if let (Some(bytes), Ok(path)) = (bytes, path.strip_prefix("projects/p"))
            && !path.starts_with("exports")
        {
            other.write_file(path.to_str().unwrap().replace("и\u{306}", "й"), bytes);
        }
    }
    assert_eq!(bytes_of(&other.package()), bytes_of(&first));
}

#[test]
fn a_lost_package_is_made_again_and_an_altered_one_is_not_passed_off() {
    let mut project = TestProject::with_post();
    project.approve();
    let first = project.package();
    let (path, bytes) = (first["path"].as_str().unwrap(), bytes_of(&first));
    fs::remove_file(path).unwrap();
    assert_eq!(project.package(), first);
    fs::write(path, "the owner's own").unwrap();
    assert_eq!(bytes_of(&project.package()), bytes);
    assert_eq!(bytes_of(&first), b"the owner's own");
}

#[test]
fn a_project_stays_ready_when_its_gate_closes_but_cannot_be_packaged() {
    let mut project = TestProject::new();
    let blockers = |project: &mut TestProject| {
        let error = project.refused_change(
            DELIVERY,
            json!({"action": "package"}),
            "not_ready",
            "cannot be packaged",
        );
        column(&error["blockers"], "code").join(" ")
    };
    assert_eq!(blockers(&mut project), "qa_missing stage_not_ready no_deliverables");
    project.save("post", POST);
    project.approve();
    project.ok(TASKS, task("Ещё дело"));
    assert_eq!(blockers(&mut project), "tasks_open");
    project.change(REVIEW, qa("fail"));
    assert_eq!(blockers(&mut project), "qa_failed tasks_open");
    project.save("brief", " ");
    assert_eq!(blockers(&mut project), "qa_stale tasks_open brief_missing");
    assert_eq!(project.overview()["stage"], "ready");
}

#[test]
fn a_readme_and_empty_files_are_no_delivery() {
    let mut project = TestProject::new();
    project.save("delivery_readme", "Что внутри");
    project.save("post", " \n");
    project.write_file("deliverables/a.png", "");
    let check = project.check();
    assert_fields(
        &check,
        json!({"passed": false, "video_generated": false, "deliverables_path": project.path("deliverables"), "revision": project.revision()}),
    );
    assert_eq!(column(&check["blockers"], "code"), ["no_deliverables"]);
    project.remove("deliverables/a.png");
    project.write_file("deliverables/a.txt", "кадр");
    assert_fields(
        &project.check(),
        json!({"passed": true, "blockers": [], "warnings": [], "skipped": []}),
    );
}

#[test]
fn a_prompt_only_project_must_say_that_there_is_no_video() {
    let mut project = TestProject::new();
    assert_mentions(&project.save("video_prompts", "Кадр 1")["warnings"], "No video was generated");
    let error = project.refused_change(REVIEW, qa("pass"), "not_ready", "No video was generated");
    assert_eq!(column(&error["blockers"], "code"), ["video_notice_missing"; 2]);
    project.save("brief", "Ролик. ВИДЕО НЕ СОЗДАВАЛОСЬ.");
    assert_mentions(&project.check()["blockers"][0], "`delivery_readme`");
    assert_eq!(project.save("delivery_readme", "未生成视频")["warnings"], json!([]));
    assert_fields(
        &project.check(),
        json!({"passed": true, "video_generated": false, "warnings": []}),
    );

    project.write_file(
        "deliverables/ролик.MP4",
        b"\0\0\0\x10ftypisom\0\0\0\0\0\0\0\x10moov\0\0\0\x08mvhd",
    );
    let check = project.check();
    assert_fields(&check, json!({"passed": true, "video_generated": true}));
    assert_eq!(column(&check["warnings"], "code"), ["video_notice_beside_video"; 2]);
    project.approve();
    let about = files_of(&project.package()).remove("project.json").unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&about).unwrap()["video_generated"], true);

    project
        .ok(CREATE, json!({"slug": "q", "title": "Ролик", "brief": BRIEF, "target_kind": "video"}));
    project.ok(SAVE, json!({"slug": "q", "kind": "script", "text": "Сценарий"}));
    assert_eq!(
        column(&project.ok(DELIVERY, json!({"slug": "q"}))["blockers"], "code"),
        ["video_notice_missing"; 2]
    );
}

#[test]
fn the_check_warns_of_overspending_and_of_objections_not_yet_answered() {
    let mut project = TestProject::with_post();
    let warnings = |project: &mut TestProject| {
        let check = project.check();
        assert_eq!(check["passed"], true);
        column(&check["warnings"], "code").join(" ")
    };
    project.verdict("post", "revise");
    assert_eq!(warnings(&mut project), "feedback_unresolved");
    project.verdict("post", "keep");
    assert_eq!(warnings(&mut project), "");
    project.verdict("post", "reject");
    project.change(BUDGET, cost("10.000001"));
    assert_eq!(warnings(&mut project), "over_cap feedback_unresolved");
    project.save("post", "Иначе");
    assert_eq!(warnings(&mut project), "over_cap");
}
