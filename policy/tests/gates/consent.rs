//! A word is confirmed only by the owner's acceptance of the very question that the gate wrote.

use hermes_studio_policy::authority::Authority::{Agent, Relayed};
use hermes_studio_policy::authority::consent::Consent::{self, Accepted, NotWanted, Wanted};
use hermes_studio_policy::egress::qa::Outcome;
use hermes_studio_policy::gates::{self, NewQa, Ruling};
use hermes_studio_policy::{Code, Refusal, Result, Revision, Section};
use serde_json::json;

use crate::owner::{PICTURE, another_question, approve, feedback, owner, qa, question};
use crate::project::Project;
use crate::samples::{POST, craft, item, says};
use crate::{blocked_by, conflicts, refused, stale};

type Gate = fn(&Project, Consent, &Revision) -> Result<Ruling>;

const KEEP: Gate = |project, consent, seen| {
    gates::feedback(project, &[item(says("keep", "post"))], &owner(), consent, seen)
};
const PASS: Gate = |project, consent, seen| {
    let new = NewQa { checks: &craft(Outcome::Pass), limitations: &[], reviewer: &owner() };
    gates::qa(project, &new, consent, seen)
};
const APPROVE: Gate = |project, consent, seen| gates::approve(project, consent, seen);

#[track_caller]
fn changed(outcome: Result<Ruling>) {
    refused(outcome, Code::Conflict, "changed while the question was open");
}

#[test]
fn a_gate_asks_first_and_records_a_confirmed_word_once_it_is_accepted_or_commanded() {
    for (gate, section, at) in [
        (KEEP, Section::FeedbackLog, "/verdicts/0/authority"),
        (PASS, Section::QaMetadata, "/authority"),
        (APPROVE, Section::Approval, "/authority"),
    ] {
        let asked = Project::with(&[POST]);
        let asked = question(gate(&asked, Wanted, &asked.seen()));
        for consent in [Accepted(asked.digest), crate::COMMAND_LINE] {
            let mut project = Project::with(&[POST]);
            project.apply(gate(&project, consent, &project.seen())).unwrap();
            assert_eq!(project.json(section).pointer(at).unwrap(), "confirmed");
        }
    }
}

#[test]
fn an_acceptance_counts_only_for_its_own_question() {
    let project = Project::with(&[POST]);
    let (gates, seen) = ([KEEP, PASS, APPROVE], project.seen());
    let asked = gates.map(|gate| question(gate(&project, Wanted, &seen)).digest);
    for (number, gate) in gates.into_iter().enumerate() {
        changed(gate(&project, Accepted(another_question()), &seen));
        changed(gate(&project, Accepted(asked[(number + 1) % 3]), &seen));
        changed(gate(&Project::named("port", &[POST]), Accepted(asked[number]), &seen));
    }
    changed(qa(&project, Outcome::Fail, Accepted(asked[1])));
    for other in [
        says("reject", "post"),
        json!({"target": "post", "decision": "keep", "standing": true}),
        json!({"target": "post", "decision": "keep", "reason": "Иначе"}),
    ] {
        changed(feedback(&project, &[other], Accepted(asked[0])));
    }
}

#[test]
fn only_an_acceptance_outlives_a_change_to_what_was_not_shown() {
    for gate in [KEEP, PASS, APPROVE] {
        let mut project = Project::with(&[POST]);
        let seen = project.seen();
        let asked = question(gate(&project, Wanted, &seen));
        project.spend("1", None);
        project.say(Agent, says("keep", "brief")).unwrap();
        for consent in [NotWanted, Wanted, crate::COMMAND_LINE] {
            conflicts(&project, gate(&project, consent, &seen));
        }
        project.apply(gate(&project, Accepted(asked.digest), &seen)).unwrap();
    }
}

#[test]
fn a_verdict_is_bound_to_its_target_and_a_qa_or_an_approval_to_all_that_is_judged() {
    for (path, holds) in
        [(POST, [false; 3]), ("meaning.md", [true, false, false]), ("journal.md", [true; 3])]
    {
        for (gate, holds) in [KEEP, PASS, APPROVE].into_iter().zip(holds) {
            let mut project = Project::with(&[POST, "meaning.md"]);
            let asked = question(gate(&project, Wanted, &project.seen()));
            project.put(path, "Иначе");
            assert_eq!(question(gate(&project, Wanted, &project.seen())).text, asked.text);
            let outcome = gate(&project, Accepted(asked.digest), &stale());
            if holds { drop(outcome.unwrap()) } else { changed(outcome) }
        }
    }
}

#[test]
fn an_acceptance_lifts_no_objection_that_came_while_the_question_was_open() {
    for gate in [KEEP, PASS, APPROVE] {
        let mut project = Project::with(&[POST]);
        let asked = question(gate(&project, Wanted, &project.seen()));
        project.say(Relayed, says("reject", "post")).unwrap();
        project.assess(Relayed, Outcome::Fail);
        changed(gate(&project, Accepted(asked.digest), &project.seen()));
    }
}

#[test]
fn what_is_refused_before_the_question_is_a_conflict_after_it() {
    let (mut project, accepted) = (Project::new(), Accepted(another_question()));
    let long = json!({"target": "brief", "decision": "keep", "reason": "я".repeat(3000)});
    for (fields, code) in [
        (says("keep", "post"), Code::NotFound),
        (json!({"retracts": "V1"}), Code::NotFound),
        (long, Code::TooLarge),
    ] {
        let items = [fields];
        refused(feedback(&project, &items, Wanted), code, "");
        changed(feedback(&project, &items, accepted));
    }
    assert_eq!(blocked_by(qa(&project, Outcome::Pass, Wanted)), ["no_deliverables"]);
    changed(qa(&project, Outcome::Pass, accepted));
    // A damaged file is still reported as what it is.
    let torn = Refusal::new(Code::Corrupt, "Torn.", "Mend it.");
    project.others = Ok(vec![(Project::named("port", &[]).slug, Err(torn))]);
    refused(feedback(&project, &[json!({"retracts": "port:V1"})], accepted), Code::Corrupt, "Torn");
}

#[test]
fn the_hint_gives_the_command_that_does_the_same() {
    let mut project = Project::with(&[PICTURE]);
    project.say(Relayed, says("keep", "a.png")).unwrap();
    for (outcome, command) in [
        (feedback(&project, &[says("keep", "a.png")], Wanted), "confirm ID"),
        (
            feedback(&project, &[json!({"retracts": "v1"})], Wanted),
            "retract mayak:V1 --reason TEXT",
        ),
        (qa(&project, Outcome::Pass, Wanted), "approve mayak"),
        (approve(&project, Wanted), "approve mayak"),
    ] {
        let hint = question(outcome).otherwise;
        assert!(hint.ends_with(&format!("hermes-studio {command}")), "{hint}");
    }
}
