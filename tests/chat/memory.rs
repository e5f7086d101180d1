//! `studio_memory`.

use serde_json::{Value, json};

use crate::test_project::*;
use crate::words::*;

const MEMORY: &str = "studio_memory";

fn note(topic: &str, text: &str) -> Value {
    json!({"action": "add", "topic": topic, "text": text})
}

/// Calls the tool with this authority. The owner accepts if they are asked.
fn remember(
    project: &mut TestProject,
    authority: &str,
    arguments: Value,
) -> (Option<String>, Value) {
    project.client.call_answering(MEMORY, by(authority, arguments), json!({"action": "accept"}))
}

fn start(project: &mut TestProject) -> Value {
    project.client.ok("get_guidance", json!({"module": "start"}))
}

fn asks_for_an_interview(project: &mut TestProject) -> bool {
    start(project).to_string().contains("interview")
}

#[test]
fn an_interview_is_asked_for_until_there_is_an_answer_or_a_note() {
    let mut project = TestProject::new();
    assert!(asks_for_an_interview(&mut project));
    project.studio.write("guidance/taste.md", "Люблю туман.");
    assert!(!asks_for_an_interview(&mut project));
    project.studio.write("guidance/taste.md", "");
    let items = json!([{"topic": "profile", "text": "Керамистка"}, {"topic": "taste", "text": "Без эмодзи"}]);
    remember(&mut project, "relayed", json!({"action": "add", "items": items}));
    assert!(!asks_for_an_interview(&mut project));

    project.studio.write("guidance/taste.md", "Люблю туман.");
    project.restart(&[]);
    let context = project.ok("prompt_context", json!({"target_kind": "text"}));
    for reply in [&context, &start(&mut project)] {
        assert_eq!(column(&reply["memory"], "text"), ["Керамистка", "Без эмодзи"]);
        assert_eq!(column(&reply["memory"], "authority"), ["relayed"; 2]);
        assert_mentions(reply, "Люблю туман.");
    }
}

#[test]
fn an_equal_note_is_not_added_again_but_is_raised() {
    let mut project = TestProject::new();
    for (authority, text, is_asked, changed, stored) in [
        ("agent", "Утро лучше", false, true, "agent"),
        ("agent", " утро  лучше ", false, false, "agent"),
        ("confirmed", "Утро лучше", true, true, "confirmed"),
        ("confirmed", "Утро лучше", false, false, "confirmed"),
        ("relayed", "Утро лучше", false, false, "confirmed"),
    ] {
        let (question, reply) = remember(&mut project, authority, note("lessons", text));
        assert_eq!((question.is_some(), &reply["result"]["changed"]), (is_asked, &json!(changed)));
        assert_fields(
            &reply["result"]["notes"][0],
            json!({"id": "M1", "text": "Утро лучше", "authority": stored}),
        );
    }
}

#[test]
fn only_an_equal_or_higher_word_retracts_a_note_and_it_stays_on_disk() {
    for (first, adds) in AUTHORITIES.iter().enumerate() {
        for (second, retracts) in AUTHORITIES.iter().enumerate() {
            let mut project = TestProject::new();
            remember(&mut project, adds, note("lessons", "Без эмодзи"));
            let (_, reply) =
                remember(&mut project, retracts, json!({"action": "retract", "id": "m1"}));
            assert_eq!(reply["ok"], second >= first, "{adds}, then {retracts}: {reply}");
            let left = project.client.ok(MEMORY, json!({}))["notes"].as_array().unwrap().len();
            assert_eq!(left, usize::from(second < first));
            assert!(project.studio.read(".hermes/memory/memory.json").contains("Без эмодзи"));
        }
    }
}

#[test]
fn a_declined_or_faulty_note_records_nothing() {
    let mut project = TestProject::new();
    let declined = project.client.call_answering(
        MEMORY,
        by("confirmed", note("taste", "С эмодзи")),
        json!({"action": "decline"}),
    );
    assert!(declined.0.unwrap().contains("> «С эмодзи»"));
    assert_eq!(declined.1["error"]["answer"], "declined");
    let batch = json!({"action": "add", "items": [{"topic": "lessons", "text": "Да"}, {"topic": "taste", "text": "Нет"}]});
    for (arguments, code, words) in [
        (note("profile", "Керамистка"), "invalid_argument", "Only the owner"),
        (batch, "invalid_argument", "Only the owner"),
        (note("lessons", " "), "invalid_argument", "`text`"),
        (note("lessons", &"я".repeat(4_001)), "too_large", "4000"),
        (note("results", "100 просмотров"), "invalid_argument", "`slug`"),
        (merged(note("results", "100"), json!({"slug": "pp"})), "not_found", "Nearest: p"),
        (
            merged(note("tools", "Новый"), json!({"name": "X", "kinds": ["film"]})),
            "invalid_argument",
            "film",
        ),
        (json!({"action": "retract", "id": "M1"}), "not_found", "M1"),
    ] {
        assert_mentions(&project.client.refused(MEMORY, arguments, code)["message"], words);
    }
    assert!(!project.studio.path(".hermes/memory/memory.json").exists());
}

#[test]
fn a_generator_joins_the_registry_where_the_owners_file_wins() {
    let mut project = TestProject::new();
    project.studio.write(
        "knowledge/tools/registry.json",
        r#"[{"name": "Alpha", "kinds": ["video"], "available": false}]"#,
    );
    for (authority, name, available) in
        [("relayed", "ALPHA", true), ("confirmed", "Beta", true), ("relayed", "beta", false)]
    {
        let tool = json!({"action": "add", "topic": "tools", "name": name, "kinds": "Видео", "available": available});
        assert_eq!(remember(&mut project, authority, tool).1["ok"], true);
    }
    let context = project.ok("prompt_context", json!({"target_kind": "video"}));
    assert_eq!(column(&context["tools"], "name"), ["Beta", "Alpha"]);
    assert_fields(&context["tools"][0], json!({"available": true, "authority": "confirmed"}));
}

#[test]
fn five_thousand_notes_fit_the_replies_and_hide_no_confirmed_one() {
    let mut project = TestProject::new();
    let rule = "Никогда не ставить эмодзи. ".repeat(80).trim().to_owned();
    remember(&mut project, "confirmed", note("lessons", &rule));
    for batch in 0..5 {
        let items = (0..1_000).map(
            |number| json!({"text": format!("Правило {batch}-{number}: \"всегда\" с эмодзи")}),
        );
        remember(
            &mut project,
            "relayed",
            json!({"action": "add", "topic": "taste", "items": Value::from_iter(items)}),
        );
    }
    for reply in [start(&mut project), project.ok("prompt_context", json!({"target_kind": "text"}))]
    {
        let shown = column(&reply["memory"], "text");
        assert_eq!((shown[0], &reply["omitted"]), (&*rule, &json!(5_001 - shown.len())));
    }
    let last = project.client.ok(MEMORY, json!({"offset": 5_000}));
    assert_eq!((column(&last["notes"], "id"), &last["next_offset"]), (vec!["M5001"], &Value::Null));
}

#[test]
fn a_damaged_memory_is_named_and_kept_and_stops_no_other_work() {
    let mut project = TestProject::new();
    project.studio.write(".hermes/memory/memory.json", "{");
    project.client.refused(MEMORY, note("lessons", "Утро"), "corrupt");
    assert_eq!(project.studio.read(".hermes/memory/memory.json"), "{");
    let (status, digest) =
        (project.ok(STATUS, json!({})), project.ok(STATUS, json!({"view": "digest"})));
    for reply in [
        start(&mut project),
        project.ok("prompt_context", json!({"target_kind": "text"})),
        status,
        digest,
    ] {
        assert_mentions(&reply["problems"], "memory.json");
    }
}

#[test]
fn the_owner_confirms_and_retracts_a_note_on_the_command_line() {
    let mut project = TestProject::new();
    remember(&mut project, "relayed", note("taste", "Без эмодзи"));
    remember(&mut project, "agent", note("lessons", "Утро"));
    assert_eq!(
        [project.command(&["confirm", "M1"]).0, project.command(&["confirm", "M2"]).0],
        [0, 1]
    );
    assert_eq!(column(&start(&mut project)["memory"], "authority"), ["confirmed", "agent"]);
    assert!(project.command(&["retract", "M1", "--reason", "Передумала"]).1.contains("Без эмодзи"));
    assert_eq!(column(&start(&mut project)["memory"], "id"), ["M2"]);
}
