//! Adding, retracting and confirming the notes of the studio's memory.

use hermes_studio_policy::authority::Authority::{Agent, Confirmed, Relayed};
use hermes_studio_policy::authority::consent::Consent::{NotWanted, Wanted};
use hermes_studio_policy::{Code, gates};
use serde_json::json;

use crate::missing;
use crate::notebook::{Notebook, found, lesson, remembered, statement, wrote};
use crate::owner::pairs;
use crate::project::Given;
use crate::project::NOW;
use crate::refused;
use crate::samples::{agent, user};

#[test]
fn a_note_is_stored_with_who_said_it_and_unknown_fields_are_kept() {
    let mut notebook = Notebook::with(Relayed);
    (notebook.0["mine"], notebook.0["notes"][0]["mine"]) = (json!(1), json!(2));
    notebook.retract(Confirmed, "M1").unwrap();
    let note = json!({
        "id": "M1", "topic": "lessons", "text": "Свет", "provenance": "user", "mine": 2,
        "source_ref": "1 мая: «да»", "authority": "relayed", "recorded": NOW,
        "retracted": {"authority": "confirmed", "reason": "Устарело", "recorded": NOW},
    });
    assert_eq!(notebook.0, json!({"format": 1, "notes": [note], "mine": 1}));
}

#[test]
fn a_new_note_is_numbered_past_every_other_and_a_repeat_in_one_call_is_added_once() {
    let mut notebook = Notebook::with(Agent);
    notebook.0["notes"][0]["id"] = json!("M7");
    assert_eq!(notebook.add(Agent, &["a", "Свет", "b", "a"].map(lesson)), wrote("M8 M7 M9 M8"));
    notebook.retract(Agent, "M9").unwrap();
    assert_eq!(notebook.add(Agent, &[lesson("b")]), wrote("M10"));
    assert_eq!(notebook.standing(), "M7 M8 M10");
}

#[test]
fn an_equal_note_is_not_added_again_and_can_raise_its_authority_but_never_lower_it() {
    for (first, then, _) in pairs() {
        let (mut notebook, expected) = (Notebook::with(first), Notebook::with(first.max(then)));
        let outcome = notebook.add(then, &[lesson("СВЕТ")]);
        assert_eq!(outcome, Ok(("M1".into(), then > first)), "{first}, then {then}");
        assert_eq!(notebook.0, expected.0, "{first}, then {then}");
    }
}

#[test]
fn one_bad_note_refuses_the_whole_call() {
    let outcome = Notebook::new()
        .add(Agent, &[lesson("a"), statement(json!({"topic": "taste", "text": "b"}))]);
    refused(outcome, Code::InvalidArgument, "belongs in `taste`");
}

#[test]
fn a_note_is_retracted_only_by_a_word_of_equal_or_higher_authority() {
    for (first, then, undoes) in pairs() {
        let mut notebook = Notebook::with(first);
        let outcome = notebook.retract(then, " m1 ");
        if undoes {
            assert_eq!((outcome, notebook.standing()), (wrote("M1"), String::new()));
            assert_eq!(notebook.retract(Agent, "M1"), found("M1"));
        } else {
            let words = format!("M1 is the owner's word ({first})");
            assert!(refused(outcome, Code::InvalidArgument, &words).hint.contains("confirm: true"));
        }
    }
}

#[test]
fn a_retraction_needs_a_known_id_and_a_reason_of_at_most_4000_characters() {
    let mut notebook = Notebook::new();
    notebook.add(Agent, &["a", "b"].map(lesson)).unwrap();
    notebook.retract(Agent, "M1").unwrap();
    missing(notebook.retract(Agent, "M3"), "M2");
    let retract = |length| {
        gates::retract_note(notebook.facts(), "M2", Some(&"я".repeat(length)), &agent(), NotWanted)
    };
    assert!(retract(4000).is_ok());
    refused(retract(4001), Code::TooLarge, "`reason`");
}

#[test]
fn the_owners_command_confirms_a_relayed_note_and_never_the_agents() {
    let confirm = |notebook: &mut Notebook| {
        notebook.apply(gates::owner_confirm_note(crate::OWNER, notebook.memory(), "M1"))
    };
    refused(confirm(&mut Notebook::with(Agent)), Code::InvalidArgument, "the agent's own word");
    let mut notebook = Notebook::with(Relayed);
    assert_eq!([confirm(&mut notebook), confirm(&mut notebook)], [wrote("M1"), found("M1")]);
    refused(notebook.retract(Relayed, "M1"), Code::InvalidArgument, "(confirmed)");
}

#[test]
fn confirming_a_note_brings_it_back_from_a_relayed_retraction_but_not_from_a_confirmed_one() {
    for (by, standing) in [(Relayed, "M1"), (Confirmed, "")] {
        let mut notebook = Notebook::with(Relayed);
        notebook.retract(by, "M1").unwrap();
        notebook.apply(gates::owner_confirm_note(crate::OWNER, notebook.memory(), "M1")).unwrap();
        assert_eq!(notebook.standing(), standing);
    }
}

#[test]
fn the_last_eighth_of_the_memorys_8_mib_is_kept_for_confirmed_words() {
    // What does not fit is refused before the owner is asked.
    for (fitting, overflowing, limit) in
        [(NotWanted, NotWanted, 7 << 20), (crate::COMMAND_LINE, Wanted, 8 << 20)]
    {
        let add = |padding: usize, consent| {
            let mut facts = Notebook::with(Agent).facts();
            facts.memory.notes[0].recorded = "a".repeat(padding);
            let added = gates::add_notes(facts, &[lesson("a")], &[].into(), &user(), consent);
            added?.given().map(|added| remembered(added.permit).unwrap().len())
        };
        let room = limit - add(0, fitting).unwrap();
        assert_eq!(add(room, fitting), Ok(limit));
        refused(add(room + 1, overflowing), Code::TooLarge, &format!("the limit is {limit}."));
    }
}
