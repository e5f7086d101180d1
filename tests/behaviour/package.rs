//! The structural check and the ZIP.

use std::fs;
use std::io::Cursor;

use serde_json::{Value, json};

use crate::common::cycle::sha256;
use crate::desk::*;
use crate::documents::{KINDS, any_text};

fn bytes_of(package: &Value) -> Vec<u8> {
    fs::read(package["path"].as_str().unwrap()).unwrap()
}

#[test]
fn a_package_holds_exactly_the_delivery_and_nothing_private() {
    let mut desk = Desk::new();
    for (kind, file) in KINDS {
        desk.save(kind, &any_text("PRIVATE draft"));
        let is_packed = kind == "brief" || file.starts_with("deliverables/");
        desk.save(kind, &any_text(if is_packed { "No video was generated" } else { "PRIVATE" }));
    }
    for file in
        ["metrics.csv", "radar.md", "stray.md", "deliverables/.DS_Store", "deliverables/old.png"]
    {
        desk.put(file, "PRIVATE");
    }
    desk.shift("withdraw", "old.png");
    desk.put("deliverables/кадры/сцена 1.png", [0, 159, 255]);
    desk.put("deliverables/мои\u{306}.png", "NFD");
    desk.change(BUDGET, with(cost("1"), json!({"description": "PRIVATE"})));
    desk.ok(TASKS, with(task("PRIVATE"), json!({"status": "done"})));
    let user = json!({"provenance": "user", "source_ref": "PRIVATE chat"});
    desk.change(REVIEW, with(user.clone(), json!({"action": "feedback", "items": {"target": "post", "decision": "keep", "reason": "PRIVATE"}})));
    desk.change(REVIEW, with(qa("pass"), user));
    desk.change(STAGE, json!({"stage": "ready"}));
    for record in ["project.json", "qa.json"] {
        desk.amend(record, |record| record["note"] = "PRIVATE".into());
    }
    let review = desk.text("qa.md");
    desk.put("qa.md", "PRIVATE, and not what the QA said");

    let package = desk.package();
    let (files, bytes) = (files_of(&package), bytes_of(&package));
    let delivered = [
        "README.md",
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
    has(
        &package,
        json!({"sha256": sha256(&bytes), "bytes": bytes.len(), "file_count": 11, "changed": true}),
    );
    assert!(
        files
            .values()
            .chain([&bytes])
            .all(|bytes| !String::from_utf8_lossy(bytes).contains("PRIVATE"))
    );
    assert_eq!(files["deliverables/кадры/сцена 1.png"], [0, 159, 255]);
    assert_eq!(files["qa.md"], review.as_bytes());
    assert!(review.contains("No video was generated"));
    assert_eq!(
        serde_json::from_slice::<Value>(&files["project.json"]).unwrap(),
        json!({
            "format": 1, "slug": "p", "title": "Маяк", "created": desk.record("project.json")["created"], "video_generated": false,
            "qa": {"provenance": "user", "date": desk.record("qa.json")["recorded"], "identity_verified": false},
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
    let mut desk = Desk::with_post();
    desk.put("deliverables/и\u{306}.png", "кадр");
    desk.put("deliverables/к.png", "ещё");
    desk.approve();
    let first = desk.package();
    assert!(first["path"].as_str().unwrap().contains(&first["sha256"].as_str().unwrap()[..12]));
    desk.save("journal", "Упаковано");
    desk.change(BUDGET, cost("1"));
    has(&desk.package(), json!({"path": first["path"], "changed": false}));

    let mut other = Desk::with_settings("language = 'ru'");
    for (path, bytes) in desk.studio.snapshot().into_iter().rev() {
        if let (Some(bytes), Ok(path)) = (bytes, path.strip_prefix("projects/p"))
            && !path.starts_with("exports")
        {
            other.put(path.to_str().unwrap().replace("и\u{306}", "й"), bytes);
        }
    }
    assert_eq!(bytes_of(&other.package()), bytes_of(&first));
}

#[test]
fn a_lost_package_is_made_again_and_an_altered_one_is_not_passed_off() {
    let mut desk = Desk::with_post();
    desk.approve();
    let first = desk.package();
    let (path, bytes) = (first["path"].as_str().unwrap(), bytes_of(&first));
    fs::remove_file(path).unwrap();
    assert_eq!(desk.package(), first);
    fs::write(path, "the owner's own").unwrap();
    assert_eq!(bytes_of(&desk.package()), bytes);
    assert_eq!(bytes_of(&first), b"the owner's own");
}

#[test]
fn a_project_stays_ready_when_its_gate_closes_but_cannot_be_packaged() {
    let mut desk = Desk::new();
    let blockers = |desk: &mut Desk| {
        let error =
            desk.denied(DELIVERY, json!({"action": "package"}), "not_ready", "cannot be packaged");
        each(&error["blockers"], "code").join(" ")
    };
    assert_eq!(blockers(&mut desk), "qa_missing stage_not_ready no_deliverables");
    desk.save("post", POST);
    desk.approve();
    desk.ok(TASKS, task("Ещё дело"));
    assert_eq!(blockers(&mut desk), "tasks_open");
    desk.change(REVIEW, qa("fail"));
    assert_eq!(blockers(&mut desk), "qa_failed tasks_open");
    desk.save("brief", " ");
    assert_eq!(blockers(&mut desk), "qa_stale tasks_open brief_missing");
    assert_eq!(desk.overview()["stage"], "ready");
}

#[test]
fn a_readme_and_empty_files_are_no_delivery() {
    let mut desk = Desk::new();
    desk.save("delivery_readme", "Что внутри");
    desk.save("post", " \n");
    desk.put("deliverables/a.png", "");
    let check = desk.check();
    has(
        &check,
        json!({"passed": false, "video_generated": false, "deliverables_path": desk.path("deliverables"), "revision": desk.revision()}),
    );
    assert_eq!(each(&check["blockers"], "code"), ["no_deliverables"]);
    desk.put("deliverables/a.png", "кадр");
    has(&desk.check(), json!({"passed": true, "blockers": [], "warnings": [], "skipped": []}));
}

#[test]
fn a_prompt_only_project_must_say_that_there_is_no_video() {
    let mut desk = Desk::new();
    mentions(&desk.save("video_prompts", "Кадр 1")["warnings"], "No video was generated");
    let error = desk.denied(REVIEW, qa("pass"), "not_ready", "No video was generated");
    assert_eq!(each(&error["blockers"], "code"), ["video_notice_missing"; 2]);
    desk.save("brief", "Ролик. ВИДЕО НЕ СОЗДАВАЛОСЬ.");
    mentions(&desk.check()["blockers"][0], "`delivery_readme`");
    assert_eq!(desk.save("delivery_readme", "未生成视频")["warnings"], json!([]));
    has(&desk.check(), json!({"passed": true, "video_generated": false, "warnings": []}));

    desk.put("deliverables/ролик.MP4", "video");
    let check = desk.check();
    has(&check, json!({"passed": true, "video_generated": true}));
    assert_eq!(each(&check["warnings"], "code"), ["video_notice_beside_video"; 2]);
    desk.approve();
    let about = files_of(&desk.package()).remove("project.json").unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&about).unwrap()["video_generated"], true);

    desk.ok(CREATE, json!({"slug": "q", "title": "Ролик", "brief": BRIEF, "target_kind": "video"}));
    desk.ok(SAVE, json!({"slug": "q", "kind": "script", "text": "Сценарий"}));
    assert_eq!(
        each(&desk.ok(DELIVERY, json!({"slug": "q"}))["blockers"], "code"),
        ["video_notice_missing"; 2]
    );
}

#[test]
fn the_check_warns_of_overspending_and_of_objections_not_yet_answered() {
    let mut desk = Desk::with_post();
    let warnings = |desk: &mut Desk| {
        let check = desk.check();
        assert_eq!(check["passed"], true);
        each(&check["warnings"], "code").join(" ")
    };
    desk.verdict("post", "revise");
    assert_eq!(warnings(&mut desk), "feedback_unresolved");
    desk.verdict("post", "keep");
    assert_eq!(warnings(&mut desk), "");
    desk.verdict("post", "reject");
    desk.change(BUDGET, cost("10.000001"));
    assert_eq!(warnings(&mut desk), "over_cap feedback_unresolved");
    desk.save("post", "Иначе");
    assert_eq!(warnings(&mut desk), "over_cap");
}
