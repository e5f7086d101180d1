//! A note's `due`, `numbers`, `channel` and `avoid`.

use serde_json::{Value, json};

use crate::test_project::*;
use crate::words::*;

const MEMORY: &str = "studio_memory";

fn add(project: &mut TestProject, authority: &str, items: Value) -> (Option<String>, Value) {
    let arguments = by(authority, json!({"action": "add", "items": items}));
    project.client.call_answering(MEMORY, arguments, json!({"action": "accept"}))
}

#[test]
fn the_owner_is_shown_every_field_and_only_rules_are_in_memory() {
    let mut project = TestProject::new();
    let items = json!([
        {"topic": "profile", "channel": "Глина и дым"},
        {"topic": "taste", "avoid": ["уникальный", "—"]},
        {"topic": "results", "slug": "p", "numbers": {"views": 1200, "rate": 4.5}},
        {"topic": "ideas", "text": "Обжиг", "due": "2031-03-02"},
        {"topic": "reminders", "text": "Аренда", "due": "2031-03-05"},
    ]);
    let (question, reply) = add(&mut project, "confirmed", items.clone());
    for shown in ["Глина и дым", "уникальный", "«—»", "views: 1200", "rate: 4.5", "2031-03-05"]
    {
        assert!(question.as_ref().unwrap().contains(shown), "{shown}: {question:?}");
    }
    for (at, item) in items.as_array().unwrap().iter().enumerate() {
        assert_fields(&reply["result"]["notes"][at], item.clone());
    }
    assert_eq!(add(&mut project, "confirmed", items).1["result"]["changed"], false);
    let start = project.client.ok("get_guidance", json!({"module": "start"}));
    for reply in [start, project.ok("prompt_context", json!({"target_kind": "text"}))] {
        assert_eq!(column(&reply["memory"], "id"), ["M1", "M2"]);
    }
}

#[test]
fn a_bad_field_is_named_and_nothing_of_the_call_is_stored() {
    let mut project = TestProject::new();
    let numbers = |numbers| json!({"topic": "results", "slug": "p", "numbers": numbers});
    for (item, field) in [
        (json!({"topic": "ideas", "text": "a", "due": "2031-02-30"}), "`items[1].due`"),
        (json!({"topic": "reminders", "text": "a"}), "needs `due`"),
        (json!({"topic": "lessons", "text": "a", "due": "2031-02-03"}), "cannot have `due`"),
        (json!({"topic": "lessons", "text": "a", "avoid": ["b"]}), "cannot have `avoid`"),
        (json!({"topic": "taste", "text": "a", "channel": "b"}), "cannot have `channel`"),
        (json!({"topic": "ideas", "text": "a", "numbers": {"b": 1}}), "cannot have `numbers`"),
        (numbers(json!({"views": "many"})), "`items[1].numbers.views`"),
        (numbers(json!({"views": "1e999"})), "`items[1].numbers.views`"),
        (numbers(json!([1])), "`items[1].numbers`"),
        (numbers(json!({"views": 1, "Views": 2})), "`numbers`"),
        (numbers(json!({" ": 1})), "`numbers`"),
    ] {
        let items = json!([{"topic": "ideas", "text": "Обжиг"}, item]);
        assert_mentions(&add(&mut project, "relayed", items).1["error"], field);
    }
    assert_eq!(project.client.ok(MEMORY, json!({}))["notes"], json!([]));
}

#[test]
fn a_number_that_is_corrected_back_is_the_latest_again() {
    let mut project = TestProject::new();
    let views = |it: Value| json!({"topic": "results", "slug": "p", "numbers": {"views": it}});
    let both = json!([views(json!(100)), views(json!(200))]);
    for (items, ids) in [
        (both.clone(), &["M1", "M2"][..]),
        (both, &["M1", "M2"]),
        (json!([views(json!("100"))]), &["M3"]),
        (json!([views(json!(100.0))]), &["M3"]),
    ] {
        assert_eq!(column(&add(&mut project, "agent", items).1["result"]["notes"], "id"), ids);
    }
}
