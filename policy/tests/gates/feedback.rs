//! Recording verdicts: their targets, their ids, and what they retract.

use hermes_studio_policy::authority::consent::Consent;
use hermes_studio_policy::authority::verdicts::Verdict;
use hermes_studio_policy::egress::qa::{Outcome, Status};
use hermes_studio_policy::gates;
use hermes_studio_policy::gates::facts::{Facts, OtherLog};
use hermes_studio_policy::{Code, Refusal, Result, Section, Slug, hash};
use serde_json::{Value, json};

use crate::project::{NOW, Project};
use crate::samples::{POST, agent, item, says, user, verdict};
use crate::{conflicts, missing, refused, stale};

fn log(slug: &str, verdicts: Result<Vec<Verdict>>) -> OtherLog {
    (Slug::parse("slug", slug).unwrap(), verdicts)
}

/// The verdict that a self-review records as a new project's first, beside these projects.
fn first_among(others: &[OtherLog], fields: Value) -> Result<Verdict> {
    let mut project = Project::new();
    project.others = Ok(others.to_vec());
    project.judge(&[fields], &agent())?;
    Ok(project.verdicts().remove(0))
}

#[test]
fn a_verdict_is_bound_to_the_bytes_of_its_target() {
    let mut project = Project::with(&[POST, "deliverables/a.png"]);
    let written = project.judge(&[says("keep", "post.md"), says("reject", "a.png")], &user());
    assert_eq!(written, Ok(vec![Section::FeedbackLog]));
    assert_eq!(
        json!(project.verdicts()[0]),
        json!({
            "id": "mayak:V1", "target": "post", "decision": "keep", "reason": "Почему", "recorded": NOW,
            "target_sha256": hash::of(POST), "provenance": "user", "source_ref": user().source_ref,
            "authority": "relayed",
        })
    );
}

#[test]
fn a_verdict_needs_a_target_that_exists_and_the_present_revision() {
    let project = Project::new();
    let judge = |target| {
        gates::feedback(
            &project,
            &[item(says("keep", target))],
            &agent(),
            Consent::NotWanted,
            &stale(),
        )
    };
    for target in ["post", "project"] {
        missing(judge(target), "brief");
    }
    conflicts(&project, judge("brief"));
}

#[test]
fn pruning_the_log_cannot_hide_a_later_objection() {
    for kept in [0, 1] {
        let mut project = Project::with(&[POST]);
        project.judge(&vec![says("keep", "post"); 3], &agent()).unwrap();
        project.review(Outcome::Pass, &agent()).unwrap();
        project.edit(Section::FeedbackLog, |log| {
            log["verdicts"].as_array_mut().unwrap().truncate(kept)
        });
        project.judge(&[says("reject", "post")], &agent()).unwrap();
        assert_eq!(project.verdicts()[kept].id, "mayak:V4");
        assert_eq!(project.qa_status(), Ok(Status::Stale));
        project.review(Outcome::Pass, &agent()).unwrap();
        assert_eq!(project.qa_status(), Ok(Status::Current));
    }
}

#[test]
fn an_id_that_another_project_holds_or_retracts_is_not_given_out_again() {
    let held = verdict("mayak:V3", says("keep", "post"), &agent());
    let retracting = verdict("port:V9", json!({"retracts": "mayak:V5"}), &agent());
    for (verdicts, id) in [
        (vec![], "mayak:V1"),
        (vec![held.clone()], "mayak:V4"),
        (vec![held, retracting], "mayak:V6"),
    ] {
        assert_eq!(
            first_among(&[log("port", Ok(verdicts))], says("keep", "brief")).unwrap().id,
            id
        );
    }
}

#[test]
fn other_projects_are_read_only_for_a_first_verdict_a_retraction_or_the_owners_keep() {
    let reads_others = |earlier: &[Value], fields, reviewer| {
        let mut project = Project::new();
        project.judge(earlier, &agent()).unwrap();
        project.others = Err(Refusal::new(Code::Busy, "Locked.", "Wait."));
        project.judge(&[fields], &reviewer).is_err_and(|refusal| refusal.code == Code::Busy)
    };
    let earlier = [says("keep", "brief")];
    assert!(reads_others(&[], says("keep", "brief"), agent()));
    assert!(reads_others(&earlier, json!({"retracts": "V1"}), agent()));
    assert!(reads_others(&earlier, says("keep", "brief"), user()));
    assert!(!reads_others(&earlier, says("keep", "brief"), agent()));
    assert!(!reads_others(&earlier, says("reject", "brief"), user()));
}

#[test]
fn a_retraction_looks_in_the_project_that_the_id_names_and_then_in_any() {
    let standing = json!({"target": "post", "decision": "keep", "standing": true});
    let own = |id| verdict(id, says("keep", "post"), &agent());
    let others = [
        log("copy", Ok(vec![verdict("port:V1", standing, &user()), own("renamed:V1")])),
        log("port", Ok(vec![own("port:V1")])),
        log("torn", Err(Refusal::new(Code::Corrupt, "The log is torn.", "Mend it."))),
    ];
    let retract =
        |id| first_among(&others, json!({"retracts": id})).map(|new| new.item.retracts.unwrap());
    assert_eq!(retract(" port:v1 ").unwrap(), "port:V1");
    assert_eq!(retract("renamed:V1").unwrap(), "renamed:V1");
    missing(retract("V1"), "port:V1");
    refused(retract("torn:V1"), Code::Corrupt, "The log is torn.");
}
