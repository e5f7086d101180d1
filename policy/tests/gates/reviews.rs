//! The QA and verdicts.

use hermes_studio_policy::qa::{self, Answer, Check, Checks, Outcome, Status};
use hermes_studio_policy::verdicts::{self, Item, Provenance, Reviewer, Verdict};
use hermes_studio_policy::{Change, Code, Finding, Keyword, Section};
use serde_json::{Value, from_value, json};

use crate::{allowed, conflicts, digest, fresh, refused, slug, stale};

/// Five passing checks, but for one.
fn checks(check: Check, status: Outcome, evidence: &str) -> Checks {
    let pass = |&check| (check, Answer::new(Outcome::Pass, format!("Looked at {check}")));
    let mut checks: Checks = Check::ALL.iter().map(pass).collect();
    checks.insert(check, Answer::new(status, evidence.into()));
    checks
}

fn craft(status: Outcome) -> Checks {
    checks(Check::Craft, status, "Один кадр, одно движение")
}

#[test]
fn all_five_checks_are_needed_and_only_two_may_not_apply() {
    for &check in Check::ALL {
        let mut checks = checks(check, Outcome::NotApplicable, "Здесь этого нет");
        let optional = matches!(check, Check::FactsAndSources | Check::RightsAndPrivacy);
        assert_eq!(qa::validate(&checks, &[]).is_ok(), optional, "{check}");
        assert!(qa::passed(&checks));
        checks.remove(&check);
        refused(
            qa::validate(&checks, &[]),
            Code::InvalidArgument,
            &format!("`{check}` is missing"),
        );
        assert!(!qa::passed(&checks));
    }
}

#[test]
fn evidence_is_concrete() {
    let check =
        |evidence: &str| qa::validate(&checks(Check::Delivery, Outcome::Pass, evidence), &[]);
    assert_eq!((check(&"я".repeat(12)), check(&"я".repeat(4000))), (Ok(()), Ok(())));
    refused(check(&format!(" {} ", "я".repeat(11))), Code::InvalidArgument, "at least 12");
    refused(check(&"я".repeat(4001)), Code::TooLarge, "checks.delivery.evidence");
    refused(check("LOOKED  at\ncraft"), Code::InvalidArgument, "same `evidence` as `craft`");
    refused(
        qa::validate(&craft(Outcome::Pass), &["я".repeat(4001)]),
        Code::TooLarge,
        "limitations",
    );
}

#[test]
fn a_failing_qa_is_always_recorded_and_a_passing_one_needs_the_structure() {
    let broken = || vec![Finding::new("no_deliverables", "Nothing.")];
    for (outcome, structure) in [(Outcome::Fail, broken()), (Outcome::Pass, vec![])] {
        let permit = qa::record(&craft(outcome), structure, fresh()).unwrap();
        assert_eq!(allowed(permit), [Section::QaMetadata, Section::Qa].map(Change::Write));
        conflicts(qa::record(&craft(outcome), broken(), stale()));
    }
    let refusal =
        refused(qa::record(&craft(Outcome::Pass), broken(), fresh()), Code::NotReady, "Nothing.");
    assert_eq!(refusal.blockers, broken());
}

#[test]
fn a_qa_holds_for_the_judged_bytes_alone_and_stale_outranks_failed() {
    let file = |name: &str, byte| (name.to_owned(), digest(byte));
    let judged = vec![file("a", 1)];
    for (outcome, status) in [(Outcome::Pass, Status::Current), (Outcome::Fail, Status::Failed)] {
        let checks = craft(outcome);
        assert_eq!(qa::status(&checks, &judged, &judged, false), status);
        assert_eq!(qa::status(&checks, &judged, &judged, true), Status::Stale);
        for now in
            [vec![], vec![file("a", 2)], vec![file("b", 1)], vec![file("a", 1), file("b", 1)]]
        {
            assert_eq!(qa::status(&checks, &judged, &now, false), Status::Stale);
        }
    }
}

fn agent() -> Reviewer {
    Reviewer::new(Provenance::AgentSelfReview, None).unwrap()
}

fn user() -> Reviewer {
    Reviewer::new(Provenance::User, Some("1 мая: «да»".into())).unwrap()
}

fn item(mut fields: Value) -> Item {
    fields.as_object_mut().unwrap().entry("reason").or_insert("Почему".into());
    from_value(fields).unwrap()
}

fn says(decision: &str, target: &str) -> Value {
    json!({"decision": decision, "target": target})
}

fn append(log: &mut Vec<Verdict>, seen: usize, items: &[Value], reviewer: &Reviewer) {
    let items = items.iter().map(|fields| (item(fields.clone()), Some(digest(1)))).collect();
    let permit = verdicts::record((&slug(), log, seen), items, reviewer, "today", fresh());
    assert_eq!(allowed(permit.unwrap()), [Change::Write(Section::FeedbackLog)]);
}

fn log(items: &[Value]) -> Vec<Verdict> {
    let mut log = Vec::new();
    append(&mut log, 0, items, &agent());
    log
}

#[test]
fn speaking_for_the_user_needs_a_source() {
    for source in [None, Some(" ".into())] {
        refused(Reviewer::new(Provenance::User, source), Code::InvalidArgument, "`source_ref`");
    }
    refused(
        Reviewer::new(Provenance::User, Some("я".repeat(4001))),
        Code::TooLarge,
        "`source_ref`",
    );
}

#[test]
fn an_item_is_a_verdict_with_a_reason_or_a_retraction() {
    for good in [
        says("keep", "post"),
        json!({"retracts": "V1"}),
        json!({"retracts": "V1", "target": "post", "decision": "keep"}),
    ] {
        assert_eq!(item(good).validate(&agent()), Ok(()));
    }
    for (bad, field) in [
        (json!({}), "no `target`"),
        (json!({"decision": "keep"}), "no `target`"),
        (json!({"target": "post"}), "no `decision`"),
        (json!({"retracts": "V1", "decision": "keep"}), "no `target`"),
        (json!({"retracts": "V1", "standing": true}), "no `target`"),
        (json!({"retracts": "V1", "reason": " "}), "`reason`"),
    ] {
        refused(item(bad).validate(&user()), Code::InvalidArgument, field);
    }
}

#[test]
fn a_self_review_neither_makes_nor_retracts_the_owners_taste() {
    let standing = item(json!({"target": "post", "decision": "reject", "standing": true}));
    assert_eq!(standing.validate(&user()), Ok(()));
    refused(standing.validate(&agent()), Code::InvalidArgument, "`standing`");
    let mut log = log(&[says("reject", "post")]);
    append(&mut log, 0, &[says("reject", "post")], &user());
    assert_eq!(verdicts::check_retraction(&log[0], &agent()), Ok(()));
    assert_eq!(verdicts::check_retraction(&log[1], &user()), Ok(()));
    refused(verdicts::check_retraction(&log[1], &agent()), Code::InvalidArgument, "`retracts`");
}

#[test]
fn only_a_later_reject_or_revise_objects_to_a_qa() {
    for (later, objects) in [
        (says("reject", "post"), true),
        (says("revise", "post"), true),
        (says("keep", "post"), false),
        (json!({"retracts": "V1"}), false),
    ] {
        let mut log = log(&[says("reject", "post"), later]);
        assert_eq!((verdicts::sequence(&log), log[1].id.as_str()), (2, "mayak:V2"));
        assert_eq!([1, 2].map(|seen| verdicts::objected_since(&log, seen)), [objects, false]);
        log[1].id = "written by hand".into();
        assert_eq!((verdicts::sequence(&log), verdicts::objected_since(&log, 1)), (2, objects));
    }
    conflicts(verdicts::record((&slug(), &mut Vec::new(), 0), vec![], &agent(), "", stale()));
}

#[test]
fn pruning_the_log_cannot_hide_a_later_objection() {
    let mut log = log(&vec![says("keep", "post"); 3]);
    log.clear();
    append(&mut log, 3, &[says("reject", "post")], &agent());
    assert_eq!((log[0].id.as_str(), verdicts::sequence(&log)), ("mayak:V4", 4));
    assert_eq!([3, 4].map(|seen| verdicts::objected_since(&log, seen)), [true, false]);
}

#[test]
fn an_objection_stands_until_it_is_kept_retracted_or_its_target_changes() {
    let log = log(&[
        says("reject", "post"),
        says("keep", "post"),
        says("revise", "post"),
        says("reject", "script"),
        says("keep", "brief"),
        says("reject", "changed"),
        says("reject", "retracted"),
        json!({"retracts": "mayak:V7", "target": "other"}),
        says("keep", "script"),
        json!({"retracts": "mayak:V9"}),
    ]);
    let standing =
        verdicts::unanswered(&log, |target| Some(digest(if target == "changed" { 2 } else { 1 })));
    assert_eq!(
        Vec::from_iter(standing.iter().map(|verdict| &verdict.id)),
        ["mayak:V4", "mayak:V3"]
    );
}
