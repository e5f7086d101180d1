//! What a note of each topic may say, who may say it, and when two notes say the same.

use hermes_studio_policy::Code;
use hermes_studio_policy::authority::Authority::{Agent, Confirmed, Relayed};
use hermes_studio_policy::authority::memory::Statement;
use serde_json::{Value, json};

use crate::notebook::{Notebook, found, statement, wrote};
use crate::refused;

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
fn only_the_owner_speaks_of_their_profile_and_their_taste() {
    for topic in ["profile", "taste", "lessons", "tools", "results"] {
        for by in [Agent, Relayed, Confirmed] {
            let outcome = Notebook::new().add(by, &[note(topic, json!({}))]);
            if by == Agent && ["profile", "taste"].contains(&topic) {
                refused(outcome, Code::InvalidArgument, &format!("belongs in `{topic}`"));
            } else {
                assert_eq!(outcome, wrote("M1"), "{by} {topic}");
            }
        }
    }
}

#[test]
fn two_notes_are_equal_whatever_their_letter_case_spacing_and_order_of_kinds() {
    for (topic, changes, is_equal) in [
        ("lessons", json!({"text": " МЯГКИИ\u{306}\n свет"}), true),
        ("lessons", json!({"text": "Мягкий цвет"}), false),
        ("lessons", json!({"topic": "taste"}), false),
        ("results", json!({"slug": "port"}), false),
        ("tools", json!({"name": "KLING", "kinds": ["image", "video", "image"]}), true),
        ("tools", json!({"name": "Veo"}), false),
        ("tools", json!({"kinds": ["video"]}), false),
        ("tools", json!({"available": false}), false),
    ] {
        let mut notebook = Notebook::new();
        notebook.add(Relayed, &[note(topic, json!({}))]).unwrap();
        let outcome = notebook.add(Relayed, &[note(topic, changes.clone())]);
        assert_eq!(outcome, if is_equal { found("M1") } else { wrote("M2") }, "{changes}");
    }
}
