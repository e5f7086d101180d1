//! `tests/fixtures/format-1` is a studio that version 0.1 wrote. Every later version must read it
//! as these tests do, so the fixture is never written again.

use std::fs;

use serde_json::{Value, json};

use crate::common::{Client, TempStudio, cycle};

const ZIP: &str = "043edee2d236bdc20adbcf628f3bea8a5c133d4b27f86567ab096000486a0742";
const REVISION: &str = "8bc313d4d9a9a2055ec6b44d";
const SECTIONS: &str = "brief meaning decisions journal constraints shotlist prompts feedback
    research sources canon world_records world_continuity post script video_prompts portfolio_case
    delivery_readme project tasks budget costs qa_metadata feedback_log qa metrics radar";

#[test]
fn every_section_reads_as_it_was_written() {
    let studio = fixture();
    let mut server = studio.serve();
    let status = server.ok("studio_status", json!({}));
    assert_eq!(status["problems"], json!([]));
    let mut rows = columns(&status["projects"], &["slug", "title", "stage", "qa"]);
    rows.sort();
    assert_eq!(
        rows,
        [
            "mayak|Маяк|ready|current",
            "pending|Прерванная запись|brief|failed",
            "receipt|Второй эпизод|brief|none"
        ]
    );

    for section in SECTIONS.split_whitespace() {
        let read = read(&mut server, "mayak", section);
        assert_eq!(
            (&read["exists"], &read["revision"]),
            (&json!(true), &json!(REVISION)),
            "{section}"
        );
        let part = match section {
            "brief" | "delivery_readme" => "Видео не создавалось.",
            "sources" => "https://example.org/lighthouses",
            "qa" => "Промпт не проверен на модели",
            "metrics" => "2026-01-12,40",
            _ if read["text"].is_null() => continue,
            _ => &format!("Маяк: {section}\n"),
        };
        assert!(read["text"].as_str().unwrap().contains(part), "{read}");
    }
    let context = server.ok("prompt_context", json!({"slug": "receipt", "target_kind": "video"}));
    assert_eq!(context["sections"]["canon"], "Маяк: canon\n");
    assert_eq!(context["generator_available"], false);
    assert_eq!(context["studio_feedback"][0]["id"], "mayak:V1");
    let hits = server.ok("search_knowledge", json!({"query": "туман"}));
    assert_eq!(hits["results"][0]["title"], "Свет");
}

#[test]
fn every_record_has_its_values() {
    let studio = fixture();
    let mut server = studio.serve();
    let mut rows =
        |section, fields: &[&str]| columns(&read(&mut server, "mayak", section)["data"], fields);
    assert_eq!(
        rows("project", &["format", "title", "stage", "target_kind"]),
        ["1|Маяк|ready|video"]
    );
    assert_eq!(
        rows("tasks", &["id", "title", "status", "depends_on", "note"]),
        ["T1|Написать промпт|done|[]|Один кадр", "T2|Снять с дрона|cancelled|[\"T1\"]|"]
    );
    assert_eq!(
        rows("costs", &["id", "amount", "currency", "description", "voided/reason"]),
        ["C1|0.7|EUR|Музыка|null", "C2|3|EUR|Ошибка|Записано дважды", "C3|150|RUB|Шрифт|null"]
    );
    assert_eq!(
        rows("budget", &["cap", "changes/0/to", "changes/0/by", "changes/1/by"]),
        ["15.5|20|owner|agent"]
    );
    assert_eq!(
        rows(
            "feedback_log",
            &["id", "target", "decision", "standing", "retracts", "provenance", "outdated"]
        ),
        [
            "mayak:V1|deliverables/draft.svg|reject|true|null|user|true",
            "mayak:V2|script|keep|true|null|user|false",
            "mayak:V3|null|null|null|mayak:V2|user|false",
        ]
    );
    assert_eq!(
        rows("qa_metadata", &["qa", "provenance", "checks/craft/status", "video_generated"]),
        ["current|agent_self_review|pass|false"]
    );
    let budget = server.ok("project_budget", json!({"slug": "mayak"}));
    assert_eq!(columns(&budget, &["spent", "remaining", "other_currencies/RUB"]), ["0.7|14.8|150"]);
}

#[test]
fn history_and_the_withheld_file_come_back() {
    let studio = fixture();
    let mut server = studio.serve();
    let history =
        server.ok("read_project", json!({"slug": "mayak", "section": "post", "view": "history"}));
    let texts = ["Правка руками\r\n", "Черновик\n"];
    assert_eq!(columns(&history["versions"], &["sha256"]), texts.map(cycle::sha256));
    let restore = json!({
        "slug": "mayak", "kind": "post", "mode": "restore",
        "version": cycle::sha256(texts[0]), "expected_sha256": history["sha256"],
    });
    let revision = server.ok("save_document", restore)["revision"].take();
    assert_eq!(studio.read("projects/mayak/deliverables/post.md"), texts[0]);

    let withheld = studio.read("projects/mayak/withheld/draft.svg");
    let reinstate = json!({"slug": "mayak", "action": "reinstate", "target": "draft.svg", "expected_revision": revision});
    server.ok("project_delivery", reinstate);
    assert_eq!(studio.read("projects/mayak/deliverables/draft.svg"), withheld);
}

#[test]
fn the_package_is_made_again_byte_for_byte() {
    let studio = fixture();
    let mut server = studio.serve();
    assert_eq!(read(&mut server, "mayak", "overview")["data"]["exports"][0]["current"], true);
    let path = studio.path(format!("projects/mayak/exports/mayak-{}.zip", &ZIP[..12]));
    let old = fs::read(&path).unwrap();
    fs::remove_file(&path).unwrap();

    let package = json!({"slug": "mayak", "action": "package", "expected_revision": REVISION});
    assert_eq!(server.ok("project_delivery", package)["sha256"], ZIP);
    assert_eq!(fs::read(&path).unwrap(), old);
    assert!(cycle::unpack(&path).contains_key("deliverables/кадры/сцена 1.svg"));
}

#[test]
fn the_receipt_answers_a_repeat() {
    let cost = json!({
        "slug": "receipt", "action": "record_fact", "amount": "1.25", "description": "Фотография",
        "expected_revision": "9bb1e9477ec732da079a2d72",
    });
    let studio = fixture();
    let result = studio.serve().ok("project_budget", cost);
    assert_eq!(columns(&result, &["id", "spent", "changed"]), ["C1|1.25|false"]);
}

#[test]
fn the_pending_commit_is_read_whole_and_then_finished() {
    let studio = fixture();
    let before = studio.snapshot();
    assert!(studio.path("projects/pending/qa.json").exists());
    assert!(!studio.path("projects/pending/qa.md").exists());
    let seen = read(&mut Client::launch(studio.command(&["--read-only"])), "pending", "qa");
    assert!(seen["text"].as_str().unwrap().contains("Текста ещё нет совсем"));
    assert_eq!(studio.snapshot(), before);

    assert_eq!(read(&mut studio.serve(), "pending", "qa"), seen);
    assert_eq!(seen["text"], studio.read("projects/pending/qa.md"));
    assert!(!studio.path(".hermes/journal/pending/pending.json").exists());
}

/// A copy of the fixture, made file by file as git makes one.
fn fixture() -> TempStudio {
    TempStudio::from_fixture("format-1")
}

fn read(server: &mut Client, slug: &str, section: &str) -> Value {
    server.ok("read_project", json!({"slug": slug, "section": section}))
}

/// These fields of an object, or of each in a list, as a line of text each.
fn columns(rows: &Value, fields: &[&str]) -> Vec<String> {
    let line = |row: &Value| {
        let cells =
            fields.iter().map(|field| row.pointer(&format!("/{field}")).unwrap_or_default());
        let cells = cells.map(|cell| cell.as_str().map_or_else(|| cell.to_string(), String::from));
        Vec::from_iter(cells).join("|")
    };
    rows.as_array().map_or_else(|| vec![line(rows)], |rows| rows.iter().map(line).collect())
}
