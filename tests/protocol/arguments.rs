//! Arguments as models really send them: accepted where the meaning is plain,
//! and otherwise refused with the cause and nothing changed.

use serde_json::{Value, json};

use crate::common::cycle::{self, BRIEF, sha256};
use crate::with_project;

#[test]
fn null_and_blank_mean_absent() {
    let (_studio, mut client) = with_project();
    let overview = client.ok("read_project", json!({"slug": "p"}));
    for absent in [json!(null), json!(""), json!(" ")] {
        let mut arguments = json!({"slug": "p", "unknown": null});
        for field in ["section", "offset", "view", "version", "heading"] {
            arguments[field] = absent.clone();
        }
        assert_eq!(client.ok("read_project", arguments), overview);
        let save =
            json!({"slug": "p", "kind": "brief", "text": "Затёрто", "expected_sha256": absent});
        client.refused("save_document", save, "conflict");
    }
    for arguments in [json!(null), json!({"stage": null, "query": ""})] {
        assert_eq!(client.ok("studio_status", arguments)["projects"][0]["slug"], "p");
    }
}

#[test]
fn an_empty_text_is_a_text_and_fields_left_blank_are_not_in_the_way() {
    let (studio, mut client) = with_project();
    let save = json!({"slug": "p", "kind": "journal", "text": "", "mode": "", "edits": [], "version": "", "from_slug": ""});
    assert_eq!(client.ok("save_document", save)["sha256"], sha256(""));
    assert_eq!(studio.read("projects/p/journal.md"), "");
    let edits = json!({"old": "на рассвете", "new": ""});
    let edit = json!({"slug": "p", "kind": "brief", "mode": "edit", "text": "", "edits": edits, "expected_sha256": sha256(BRIEF)});
    client.ok("save_document", edit);
    assert_eq!(studio.read("projects/p/brief.md"), BRIEF.replace("на рассвете", ""));
}

#[test]
fn numbers_come_in_any_spelling() {
    let (_studio, mut client) = with_project();
    for offset in [json!(6), json!(6.0), json!("6"), json!(" 6 "), json!("6.0")] {
        let page =
            client.ok("read_project", json!({"slug": "p", "section": "brief", "offset": offset}));
        assert_eq!(page["text"], BRIEF["Ролик ".len()..]);
    }
    for amount in [json!(0.1), json!(" 0.7 "), json!(2), json!(1e-6)] {
        let revision = client.revision("p");
        let cost = json!({"slug": "p", "action": "record_fact", "amount": amount, "description": 2026, "expected_revision": revision});
        client.ok("project_budget", cost);
    }
    assert_eq!(client.ok("project_budget", json!({"slug": "p"}))["spent"], "2.800001");
}

#[test]
fn lists_come_as_strings_or_as_one_item_at_every_depth() {
    let (_studio, mut client) = with_project();
    client.ok("project_tasks", json!({"slug": "p", "action": "add", "title": "First"}));
    let spellings: [fn(Value) -> Value; 5] = [
        |task| json!([task, null]),
        |task| task,
        |task| json!([task]).to_string().into(),
        |task| task.to_string().into(),
        |task| json!([task.to_string()]),
    ];
    let mut number = 1;
    for spell in spellings {
        for depends_on in [json!(["T1"]), json!("T1"), json!(r#"["T1"]"#)] {
            number += 1;
            let task = json!({"title": number, "depends_on": depends_on, "status": " Blocked", "id": "", "note": null});
            let added = client
                .ok("project_tasks", json!({"slug": "p", "action": "add", "items": spell(task)}));
            let task = &added["tasks"][0];
            assert_eq!(
                (&task["id"], &task["status"]),
                (&json!(format!("T{number}")), &json!("blocked"))
            );
            assert_eq!(task["depends_on"], json!(["T1"]));
        }
    }
}

#[test]
fn a_review_takes_objects_and_flags_as_strings() {
    let (studio, mut client) = with_project();
    cycle::save_new(&mut client, "p", "post", "Пост.");
    let saved = cycle::save_new(&mut client, "p", "delivery_readme", cycle::README);
    let item =
        json!({"target": "post", "decision": "KEEP", "reason": "Коротко", "standing": "True"});
    let feedback = json!({"slug": "p", "action": "feedback", "items": item, "provenance": "User", "source_ref": "чат", "expected_revision": saved["revision"]});
    let revision = client.ok("review_project", feedback)["revision"].take();
    let log = client.ok("read_project", json!({"slug": "p", "section": "feedback_log"}));
    assert_eq!(log["data"][0]["standing"], true);

    let mut checks = cycle::passing_checks();
    checks["craft"]["status"] = "PASS ".into();
    checks["craft"] = checks["craft"].to_string().into();
    let qa = json!({"slug": "p", "action": "qa", "checks": checks.to_string(), "limitations": "[draft] без звука", "expected_revision": revision});
    assert_eq!(client.ok("review_project", qa)["qa"], "current");
    assert!(studio.read("projects/p/qa.md").contains("без звука"));
}

#[test]
fn words_and_hashes_ignore_case_and_kind_stands_for_section() {
    let (_studio, mut client) = with_project();
    let hash = format!(" {} ", sha256(BRIEF).to_uppercase());
    let save = json!({"slug": "p", "section": " Brief", "mode": "APPEND", "text": " Ещё. ", "expected_sha256": hash});
    client.ok("save_document", save);
    let read = client.ok("read_project", json!({"slug": "p", "kind": "BRIEF", "section": "brief"}));
    assert!(read["text"].as_str().unwrap().starts_with(&format!("{BRIEF} Ещё. ")));
    assert_eq!(client.ok("get_guidance", json!({"module": " SOP-QA "}))["module"], "sop-qa");
}

#[test]
fn sources_may_come_as_the_array_itself() {
    let (studio, mut client) = with_project();
    let sources = json!([{
        "id": "s1", "title": "Маяки", "url": "https://example.org/a", "accessed": "2026-01-01",
        "tier": "B", "claim": "Высота 40 м", "boundary": "Один маяк", "provenance": "Статья",
    }]);
    client.ok("save_document", json!({"slug": "p", "kind": "sources", "text": sources}));
    let stored: Value =
        serde_json::from_str(&studio.read("projects/p/research/sources.json")).unwrap();
    assert_eq!(stored, sources);
}

/// Each row is a tool, its arguments besides the slug, and words that the message must hold.
fn assert_refused(rows: &str) {
    let (studio, mut client) = with_project();
    let before = studio.snapshot();
    for row in rows.trim().lines() {
        let cells: Vec<_> = row.split('|').map(str::trim).collect();
        let mut arguments: Value = serde_json::from_str(cells[1]).unwrap();
        if cells[0] != "search_knowledge" && arguments.get("slug").is_none() {
            arguments["slug"] = "p".into();
        }
        let error = client.refused(cells[0], arguments, "invalid_argument");
        for words in &cells[2..] {
            assert!(error["message"].as_str().unwrap().contains(words), "{row}\n{error}");
        }
    }
    assert_eq!(studio.snapshot(), before);
}

#[test]
fn a_refusal_names_the_field_what_came_and_what_is_accepted() {
    assert_refused(
        r#"
        read_project      | {"secton": "brief"}                   | `secton` | nearest is `section`
        save_document     | {"kind": "post", "sha256": "a"}       | `sha256` | nearest is `expected_sha256`
        read_project      | {"slug": ""}                          | `slug` is missing
        read_project      | {"slug": "../p"}                      | `slug` | ../p
        read_project      | {"slug": ["p"]}                       | `slug` came as ["p"] | a string
        read_project      | {"offset": -1, "view": "all"}         | `offset` came as -1 | whole number | `view` came as "all" | outline
        read_project      | {"offset": 1.5}                       | `offset` came as 1.5
        read_project      | {"kind": "post", "section": "brief"}  | "post" | "brief"
        save_document     | {"kind": "poem", "text": "a"}         | `kind` came as "poem" | video_prompts
        save_document     | {"kind": "post"}                      | `text` is missing
        save_document     | {"kind": "post", "text": ["a"]}       | `text` came as ["a"]
        save_document     | {"kind": "post", "mode": "edit", "edits": [{"old": "a", "new": "b"}, {"old": "a", "nwe": "b"}]} | `edits[1].nwe` | nearest is `new`
        save_document     | {"kind": "post", "mode": "edit", "edits": "[{\"old\": "} | `edits` | not valid JSON
        project_tasks     | {"action": "add", "items": [{"title": "a"}, {"note": "b"}]} | `items[1].title` is missing
        project_tasks     | {"action": "set", "id": "T1", "status": "done"} | `expected_revision` is missing
        set_project_stage | {"slug": "nowhere", "stage": "ready"} | `expected_revision` is missing
        project_delivery  | {"action": "package", "expected_revision": ""} | `expected_revision` is missing
        review_project    | {"action": "qa", "expected_revision": "a", "checks": {"craft": {"status": "ok"}}} | `checks.craft.status` came as "ok" | `checks.craft.evidence` is missing | `checks.delivery` is missing
        project_budget    | {"action": "lower_cap", "expected_revision": "a", "cap": 12345678901.123456} | `cap` | in a string
    "#,
    );
}

#[test]
fn an_argument_that_would_be_dropped_is_refused() {
    assert_refused(
        r#"
        save_document    | {"kind": "post", "text": "a", "edits": {"old": "a", "new": "b"}} | `edits` | "replace" | "edit"
        save_document    | {"kind": "post", "mode": "copy", "from_slug": "q", "text": "a"} | `text` | "copy"
        save_document    | {"kind": "post", "text": "a", "from_slug": "q"} | `from_slug`
        save_document    | {"kind": "post", "text": "a", "version": "a"} | `version` | "restore"
        project_tasks    | {"title": "a"} | `title` | "list" | "add"
        project_tasks    | {"id": "T1", "status": "done"} | `id` | `status`
        project_tasks    | {"action": "add", "title": "a", "items": [{"title": "b"}]} | `title` | `items`
        project_budget   | {"amount": 5, "description": "a"} | `amount` | "record_fact"
        project_budget   | {"action": "record_fact", "amount": 5, "description": "a", "cap": 1, "expected_revision": "a"} | `cap`
        project_budget   | {"action": "lower_cap", "cap": 0, "currency": "RUB", "expected_revision": "a"} | `currency`
        project_delivery | {"target": "post"} | `target` | "withdraw"
        review_project   | {"action": "feedback", "limitations": "a", "expected_revision": "a"} | `limitations`
        review_project   | {"action": "qa", "items": {"target": "brief", "decision": "keep", "reason": "a"}, "expected_revision": "a"} | `items`
        search_knowledge | {"query": "a", "id": "b"} | `query` | `id`
    "#,
    );
}

#[test]
fn a_read_only_section_is_refused_as_such() {
    let (_studio, mut client) = with_project();
    client.refused("save_document", json!({"slug": "p", "kind": "qa", "text": "a"}), "read_only");
}

#[test]
fn a_refusal_fits_a_reply_whatever_it_quotes() {
    let (studio, mut client) = with_project();
    // `Client` checks each reply's size. These characters grow the most when escaped twice.
    let huge = "\"\u{1}".repeat(4_000);
    for tool in client.result("tools/list", json!({}))["tools"].as_array().unwrap() {
        let fields = tool["inputSchema"]["properties"].as_object().unwrap();
        let unknown = (0..300).map(|number| (format!("{}{number}", &huge[..60]), "a"));
        let mut calls = vec![Value::from_iter(unknown), json!({"kind": huge, "section": "post"})];
        calls.extend(fields.keys().map(|field| json!({"slug": "p", field: huge})));
        for arguments in calls {
            let reply = client.call(tool["name"].as_str().unwrap(), arguments);
            assert_ne!(reply["error"]["code"], "internal");
        }
    }

    for number in 0..290 {
        studio.write(format!("projects/p/deliverables/{}{number}.exe", "a".repeat(200)), "a");
    }
    let revision = client.revision("p");
    let qa = json!({"slug": "p", "action": "qa", "checks": cycle::passing_checks(), "expected_revision": revision});
    let error = client.refused("review_project", qa, "not_ready");
    let (shown, omitted) =
        (error["blockers"].as_array().unwrap().len(), error["omitted"].as_u64().unwrap());
    assert!(shown > 20 && shown + omitted as usize >= 290, "{shown} and {omitted}");
}
