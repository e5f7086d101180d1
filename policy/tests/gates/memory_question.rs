//! What the owner is asked about the memory, and what their acceptance holds for.

use hermes_studio_policy::authority::Authority::{Agent, Confirmed, Relayed};
use hermes_studio_policy::authority::consent::Consent::{self, Accepted, Wanted};
use hermes_studio_policy::gates::{self, MemoryFacts, Remembered, Ruling};
use hermes_studio_policy::model::records::Language;
use hermes_studio_policy::{Code, Result};
use serde_json::json;

use crate::notebook::{Notebook, found, lesson, statement, wrote};
use crate::owner::{accepting, another_question, owner, question};
use crate::refused;
use crate::samples::user;

fn add(notebook: &Notebook, texts: &[&str], consent: Consent) -> Result<Ruling<Remembered>> {
    let lessons = Vec::from_iter(texts.iter().map(|text| lesson(text)));
    gates::add_notes(notebook.facts(), &lessons, &[].into(), &owner(), consent)
}

fn retract(
    notebook: &Notebook,
    reason: Option<&str>,
    consent: Consent,
) -> Result<Ruling<Remembered>> {
    gates::retract_note(notebook.facts(), "M1", reason, &owner(), consent)
}

#[test]
fn a_note_is_confirmed_only_by_accepting_the_question_about_that_very_note() {
    let mut notebook = Notebook::new();
    let accepted = Accepted(question(add(&notebook, &["a"], Wanted)).digest);
    for other in [&["b"][..], &["a", "b"]] {
        refused(add(&notebook, other, accepted), Code::Conflict, "What the owner was shown");
    }
    assert_eq!(notebook.apply(add(&notebook, &["a"], accepted)), wrote("M1"));
    assert_eq!(notebook.memory().notes[0].authority, Confirmed);
}

#[test]
fn a_confirmed_note_ends_only_when_the_owner_accepts_its_retraction() {
    let mut notebook = Notebook::with(Confirmed);
    refused(retract(&notebook, None, Accepted(another_question())), Code::Conflict, "was shown");
    assert_eq!(notebook.apply(accepting(|consent| retract(&notebook, None, consent))), wrote("M1"));
    assert_eq!(notebook.standing(), "");
    assert_eq!(notebook.apply(retract(&notebook, None, Wanted)), found("M1"));
}

#[test]
fn the_owner_is_asked_only_about_what_would_change_in_the_words_that_would_be_stored() {
    let mut notebook = Notebook::with(Confirmed);
    notebook.add(Agent, &[lesson("Тень")]).unwrap();
    assert_eq!(notebook.apply(add(&notebook, &["Свет"], Wanted)), found("M1"));
    let text = question(add(&notebook, &["Свет", "ТЕНЬ", "Цвет", "цвет"], Wanted)).text;
    assert!(text.ends_with("words.\n\nA lesson:\n> «Тень»\n\nA lesson:\n> «Цвет»"), "{text}");
}

#[test]
fn a_question_shows_all_that_each_note_says_in_the_studios_language() {
    let statements = [
        json!({"topic": "profile", "text": "1\n*Accept*"}),
        json!({"topic": "taste", "text": "2"}),
        json!({"topic": "lessons", "text": "3"}),
        json!({"topic": "results", "text": "4", "slug": "mayak"}),
        json!({"topic": "tools", "text": "5", "name": "A", "kinds": ["image", "video"]}),
        json!({"topic": "tools", "text": "", "name": "B", "kinds": ["text"], "available": true}),
        json!({"topic": "tools", "text": "", "name": "C", "kinds": ["text"], "available": false}),
    ]
    .map(statement);
    for (language, text) in [
        (Language::En, include_str!("questions/notes.en.txt")),
        (Language::Ru, include_str!("questions/notes.ru.txt")),
    ] {
        let facts = MemoryFacts { language, ..Notebook::new().facts() };
        let outcome = gates::add_notes(facts, &statements, &[].into(), &user(), Wanted);
        assert_eq!(question(outcome).text, text.trim_end());
    }
}

#[test]
fn a_question_about_a_retraction_shows_the_note_and_the_reason() {
    let notebook = Notebook::with(Relayed);
    for (reason, end) in [(None, ""), (Some("Устарело"), "\nReason:\n> «Устарело»")]
    {
        let text = question(retract(&notebook, reason, Wanted)).text;
        assert!(text.starts_with("RETRACT the note M1?\n"), "{text}");
        assert!(text.ends_with(&format!("\n\nA lesson:\n> «Свет»{end}")), "{text}");
    }
    let way = question(retract(&notebook, None, Wanted)).otherwise;
    assert!(way.ends_with("hermes-studio retract M1 --reason TEXT"), "{way}");
}

#[test]
fn a_note_that_cannot_be_shown_whole_is_refused_before_the_question() {
    refused(add(&Notebook::new(), &[&"я".repeat(3000)], Wanted), Code::TooLarge, "The question");
}
