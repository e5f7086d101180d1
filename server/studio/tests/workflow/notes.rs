//! The form of the memory's notes, and their order.

use hermes_studio_core::forms;
use hermes_studio_core::notes::by_importance;
use hermes_studio_policy::authority::Authority::{Agent, Confirmed, Relayed};
use hermes_studio_policy::authority::memory::Statement;
use hermes_studio_policy::{Code, Result};
use serde_json::{Value, json};

use crate::notebook::{Notebook, ids, lesson, statement};
use crate::refused;

fn check(topic: &str, changes: Value) -> Result<()> {
    forms::check_note(&note(topic, changes), Relayed)
}

#[test]
fn a_note_has_the_fields_of_its_topic_and_no_others() {
    for (topic, changes, words) in [
        ("taste", json!({"text": " "}), "needs `text`"),
        ("results", json!({"text": ""}), "needs `text`"),
        ("results", json!({"slug": null}), "needs `slug`"),
        ("tools", json!({"name": null}), "needs `name`"),
        ("tools", json!({"kinds": []}), "needs `kinds`"),
        ("tools", json!({"slug": "mayak"}), "cannot have `slug`"),
        ("lessons", json!({"slug": "mayak"}), "cannot have `slug`"),
        ("results", json!({"name": "Kling"}), "cannot have `name`"),
        ("lessons", json!({"kinds": ["video"]}), "cannot have `kinds`"),
        ("profile", json!({"available": false}), "cannot have `available`"),
    ] {
        refused(check(topic, changes), Code::InvalidArgument, &format!("`{topic}` {words}."));
    }
    assert_eq!(check("tools", json!({"text": "Дорого", "available": false})), Ok(()));
}

#[test]
fn a_text_has_at_most_4000_characters_and_a_name_or_the_kinds_200() {
    let fields = |over: usize| {
        [
            ("`text`", json!({"text": "я".repeat(4000 + over)})),
            ("`name`", json!({"name": "я".repeat(200 + over)})),
            ("`kinds`", json!({"kinds": ["я".repeat(100), "ю".repeat(100 + over)]})),
        ]
    };
    for ((field, most), (_, more)) in fields(0).into_iter().zip(fields(1)) {
        assert_eq!(check("tools", most), Ok(()));
        refused(check("tools", more), Code::TooLarge, field);
    }
}

/// A complete note of this topic, with these fields changed.
fn note(topic: &str, changes: Value) -> Statement {
    let mut fields = match topic {
        "tools" => json!({"text": "", "name": "Kling", "kinds": ["video", "image"]}),
        "results" => json!({"text": "Мягкий свет", "slug": "mayak"}),
        _ => json!({"text": "Мягкий свет"}),
    };
    fields["topic"] = json!(topic);
    fields.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    statement(fields)
}

#[test]
fn notes_get_room_by_authority_then_by_topic_then_the_newest_first() {
    let mut notebook = Notebook::with(Confirmed);
    notebook.add(Relayed, &[statement(json!({"topic": "profile", "text": "a"}))]).unwrap();
    notebook.add(Relayed, &["b", "c", "d"].map(lesson)).unwrap();
    notebook.add(Agent, &[lesson("e")]).unwrap();
    notebook.retract(Relayed, "M4").unwrap();
    assert_eq!(ids(by_importance(&notebook.memory())), "M1 M2 M5 M3 M6");
}
