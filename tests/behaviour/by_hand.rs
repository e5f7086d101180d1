//! Files as the owner's editors leave them.

use serde_json::{Value, json};

use crate::common::TempStudio;
use crate::common::cycle::sha256;
use crate::test_project::*;

/// Each record's file and section, and a write that would replace it.
fn records() -> [(&'static str, &'static str, &'static str, Value); 6] {
    [
        ("tasks.json", "tasks", TASKS, merged(task("Ещё"), json!({"status": "done"}))),
        ("budget.json", "budget", BUDGET, json!({"action": "lower_cap", "cap": "1"})),
        ("costs.json", "costs", BUDGET, cost("1")),
        ("feedback-log.json", "feedback_log", REVIEW, verdict("post", "keep")),
        ("qa.json", "qa_metadata", REVIEW, qa("fail")),
        ("project.json", "project", STAGE, json!({"stage": "archived"})),
    ]
}

fn with_every_record() -> TestProject {
    let mut project = TestProject::with_post();
    project.ok(TASKS, merged(task("Дело"), json!({"status": "done"})));
    project.change(BUDGET, cost("1"));
    project.verdict("post", "keep");
    project.approve();
    project
}

/// The text with a BOM, as UTF-8 and as UTF-16 in both byte orders.
fn encodings(text: &str) -> [Vec<u8>; 3] {
    let marked = format!("\u{feff}{text}");
    let wide = |unit: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(unit).collect();
    [marked.clone().into(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)]
}

#[test]
fn a_diff_from_a_text_that_history_never_had_points_to_the_current_one() {
    let mut project = TestProject::new();
    project.write_file("meaning.md", "Раз");
    let seen = project.read("meaning")["sha256"].take();
    project.write_file("meaning.md", "Два");
    let diff = json!({"section": "meaning", "view": "diff", "version": seen});
    let error = project.refused(READ, diff, "not_found", "version");
    assert_mentions(&error["hint"], "read the current one");
}

#[test]
fn a_document_reads_and_edits_the_same_in_every_encoding() {
    let (mut project, text) = (TestProject::new(), "# Мои\u{306} мир\r\nраз 🎬\r\nдва\r\n");
    for bytes in encodings(text) {
        project.write_file("world/bible.md", &bytes);
        assert_fields(&project.read("canon"), json!({"text": text, "sha256": sha256(&bytes)}));
        assert_eq!(
            project.ok(READ, json!({"section": "canon", "heading": "Мой мир"}))["text"],
            text
        );
        assert_fields(
            &project.ok(SAVE, json!({"kind": "canon", "text": text})),
            json!({"changed": false, "sha256": sha256(&bytes)}),
        );

        project.save_with(
            "canon",
            json!({"mode": "edit", "edits": [{"old": "Мой мир\nраз", "new": "Мир\nодин"}]}),
        );
        project.save_with("canon", json!({"mode": "append", "text": "три\n"}));
        assert_eq!(project.text("world/bible.md"), "# Мир\r\nодин 🎬\r\nдва\r\nтри\r\n");
        project.save_with("canon", json!({"mode": "restore", "version": sha256(&bytes)}));
        assert_eq!(std::fs::read(project.path("world/bible.md")).unwrap(), bytes);
    }
}

#[test]
fn the_video_notice_counts_in_every_encoding() {
    let mut project = TestProject::new();
    project.save("video_prompts", "Кадр 1");
    for bytes in encodings("Видео не\r\nсоздавалось\r\n") {
        project.write_file("brief.md", &bytes);
        project.write_file("deliverables/README.md", &bytes);
        project.approve();
        assert_eq!(files_of(&project.package())["brief.md"], bytes);
    }
}

#[test]
fn an_unknown_encoding_is_named_and_is_no_dead_end() {
    let (mut project, legacy) = (TestProject::with_post(), b"\xcc\xe0\xff\xea");
    project.write_file("brief.md", legacy);
    project.refused(
        READ,
        json!({"section": "brief"}),
        "corrupt",
        "projects/p/brief.md is not UTF-8",
    );
    assert_mentions(&project.check()["blockers"][0], "not UTF-8");
    let save = json!({"kind": "brief", "text": BRIEF, "expected_sha256": project.overview()["documents"]["brief"]["sha256"]});
    project.refused(SAVE, merged(save.clone(), json!({"mode": "append"})), "corrupt", "brief.md");
    project.ok(SAVE, save);
    assert_eq!(
        project.save_with("brief", json!({"mode": "restore", "version": sha256(legacy)}))["sha256"],
        sha256(legacy)
    );
}

#[test]
fn records_and_settings_read_the_same_in_every_encoding() {
    let mut project = with_every_record();
    for (file, section, ..) in records() {
        let data = project.read(section)["data"].take();
        for bytes in encodings(&project.text(file).replace('\n', "\r\n")) {
            project.write_file(file, bytes);
            assert_eq!(project.read(section)["data"], data);
        }
    }
    project.package();
    for bytes in encodings("[budget]\r\ncurrency = \"RUB\" # рубли\r\ndefault_cap = \"1.50\"\r\n")
    {
        assert_fields(
            &TestProject::with_settings(bytes).ok(BUDGET, json!({})),
            json!({"currency": "RUB", "cap": "1.5"}),
        );
    }
}

#[test]
fn bad_settings_stop_the_start_and_unknown_ones_are_reported() {
    for (settings, cause) in [
        ("format = 2", "format is 2"),
        ("language = 'de'", "`language`"),
        ("[budget]\ndefault_cap = -1", "`default_cap`"),
        ("[budget", "line 1"),
    ] {
        let studio = TempStudio::new();
        studio.write("studio.toml", settings);
        let output = studio.command(&[]).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(2) && said.contains("studio.toml") && said.contains(cause),
            "{said}"
        );
    }
    assert_mentions(
        &TestProject::with_settings("[budget]\ndefault_kap = 5").ok(STATUS, json!({}))["problems"],
        "budget.default_kap",
    );
}

#[test]
fn records_keep_the_fields_that_they_do_not_know() {
    let (mut project, note) = (with_every_record(), json!({"моё": [1, "два", null]}));
    for (file, section, tool, write) in records() {
        let first = ["/tasks/0", "/costs/0", "/verdicts/0"]
            .into_iter()
            .filter(|item| project.record(file).pointer(item).is_some());
        let places: Vec<_> = first.chain([""]).collect();
        for place in &places {
            project
                .edit_record(file, |record| record.pointer_mut(place).unwrap()["x"] = note.clone());
        }
        assert_eq!(project.change(tool, write)["changed"], true, "{section}");
        for place in places {
            assert_eq!(project.record(file).pointer(place).unwrap()["x"], note, "{file}{place}");
        }
    }
}

#[test]
fn a_damaged_or_newer_record_is_named_never_overwritten_and_holds_up_no_other_project() {
    let mut project = with_every_record();
    project.create("q");
    for (file, section, tool, write) in records() {
        let good = project.text(file);
        let newer = merged(project.record(file), json!({"format": 2})).to_string();
        for (bytes, cause) in [
            (&good.as_bytes()[..20], "EOF"),
            (b"", "EOF"),
            (b"[]", "expected"),
            (b"\xcc\xe0", "UTF-8"),
            (newer.as_bytes(), "format is 2"),
        ] {
            project.write_file(file, bytes);
            let path = format!("projects/p/{file}");
            assert_mentions(
                &project.refused(READ, json!({"section": section}), "corrupt", &path),
                cause,
            );
            let revision = project.call(READ, json!({"section": "brief"}))["result"]["revision"]
                .as_str()
                .unwrap_or("none")
                .to_owned();
            project.refused(
                tool,
                merged(write.clone(), json!({"expected_revision": revision})),
                "corrupt",
                &path,
            );
            let status = project.ok(STATUS, json!({}));
            assert_eq!(
                (column(&status["projects"], "slug"), column(&status["problems"], "slug")),
                (vec!["q"], vec!["p"])
            );
            project.ok("prompt_context", json!({"slug": "q", "target_kind": "text"}));
        }
        project.write_file(file, good);
    }
    project.package();
}
