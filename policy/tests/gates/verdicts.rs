//! What a verdict must say, and which objections still stand.

use hermes_studio_policy::Code;
use hermes_studio_policy::authority::verdicts::{self, Provenance, Reviewer};
use hermes_studio_policy::gates::facts::Facts;
use serde_json::json;

use crate::project::Project;
use crate::refused;
use crate::samples::{POST, agent, item, says, user};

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
    let mut project = Project::with(&[POST]);
    for reviewer in [agent(), user()] {
        project.judge(&[says("reject", "post")], &reviewer).unwrap();
    }
    let mut retract = |id, reviewer| project.judge(&[json!({"retracts": id})], &reviewer);
    assert!(retract("V1", agent()).is_ok());
    refused(retract("V2", agent()), Code::InvalidArgument, "`retracts`");
    assert!(retract("V2", user()).is_ok());
}

#[test]
fn an_objection_stands_until_it_is_kept_retracted_or_its_target_changes() {
    let mut project = Project::with(&[POST, "deliverables/script.md", "meaning.md", "prompts.md"]);
    for fields in [
        says("reject", "post"),
        says("keep", "post"),
        says("revise", "post"),
        says("reject", "script"),
        says("keep", "brief"),
        says("reject", "meaning"),
        says("reject", "prompts"),
        json!({"retracts": "V7", "target": "brief"}),
        says("keep", "script"),
        json!({"retracts": "V9"}),
    ] {
        project.judge(&[fields], &agent()).unwrap();
    }
    project.put("meaning.md", "Иначе");
    let (log, inventory) = (project.verdicts(), project.inventory().unwrap());
    let standing = verdicts::unanswered(&log, |target| inventory.hash_of(target));
    assert_eq!(
        Vec::from_iter(standing.iter().map(|verdict| &verdict.id)),
        ["mayak:V4", "mayak:V3"]
    );
}

#[test]
fn a_shortened_verdict_keeps_the_start_of_its_texts() {
    for (length, end) in [(300, ""), (301, "…")] {
        let (text, start) = ("я".repeat(length), "я".repeat(300) + end);
        let reviewer = Reviewer::new(Provenance::User, Some(text.clone())).unwrap();
        let mut verdict = crate::samples::verdict("p:V1", says("keep", "post"), &reviewer);
        (verdict.item.reason, verdict.reviewer) = (text, reviewer);
        verdict.shorten();
        assert_eq!(
            (&verdict.item.reason, verdict.reviewer.source_ref.as_ref()),
            (&start, Some(&start))
        );
    }
}
