//! Recording a QA, and how long it holds.

use hermes_studio_policy::authority::consent::Consent;
use hermes_studio_policy::egress::qa::{self, Check, Outcome, Status};
use hermes_studio_policy::gates::facts::Facts;
use hermes_studio_policy::gates::{self, NewQa};
use hermes_studio_policy::{Keyword, Section, hash};
use serde_json::json;

use crate::project::{NOW, Project};
use crate::samples::{POST, agent, checks, craft, says, user};
use crate::{blocked_by, conflicts, stale};

#[test]
fn a_failing_qa_is_always_recorded_and_a_passing_one_needs_the_structure() {
    let (mut project, both) = (Project::new(), Ok(vec![Section::QaMetadata, Section::Qa]));
    let new = NewQa { checks: &craft(Outcome::Pass), limitations: &[], reviewer: &agent() };
    conflicts(&project, gates::qa(&project, &new, Consent::NotWanted, &stale()));
    assert_eq!(blocked_by(project.review(Outcome::Pass, &agent())), ["no_deliverables"]);
    assert_eq!(project.review(Outcome::Fail, &agent()), both);
    project.put(POST, "Свет");
    assert_eq!(project.review(Outcome::Pass, &agent()), both);
}

#[test]
fn a_qa_holds_for_the_judged_bytes_alone_and_stale_outranks_failed() {
    let edits: [fn(&mut Project); 5] = [
        |project| project.put(POST, "Иначе"),
        |project| project.put("brief.md", "Иначе"),
        |project| project.put("meaning.md", "Новый"),
        |project| project.put("deliverables/b.png", "Новый"),
        |project| project.remove(POST),
    ];
    for (outcome, status) in [(Outcome::Pass, Status::Current), (Outcome::Fail, Status::Failed)] {
        for edit in edits {
            let mut project = Project::with(&[POST]);
            assert_eq!(project.qa_status(), Ok(Status::None));
            project.review(outcome, &agent()).unwrap();
            project.put("journal.md", "Позже");
            project.spend("1", None);
            assert_eq!(project.qa_status(), Ok(status));
            edit(&mut project);
            assert_eq!(project.qa_status(), Ok(Status::Stale));
        }
    }
}

#[test]
fn only_a_later_reject_or_revise_objects_to_a_qa() {
    for (later, status) in [
        (says("reject", "post"), Status::Stale),
        (says("revise", "post"), Status::Stale),
        (says("keep", "post"), Status::Current),
        (json!({"retracts": "V1"}), Status::Current),
    ] {
        let mut project = Project::with(&[POST]);
        project.judge(&[says("reject", "post")], &agent()).unwrap();
        project.review(Outcome::Pass, &agent()).unwrap();
        project.judge(&[later], &agent()).unwrap();
        assert_eq!(project.qa_status(), Ok(status));
        project
            .edit(Section::FeedbackLog, |log| log["verdicts"][1]["id"] = json!("written by hand"));
        assert_eq!(project.qa_status(), Ok(status));
        project.review(Outcome::Pass, &agent()).unwrap();
        assert_eq!(project.qa_status(), Ok(Status::Current));
    }
}

#[test]
fn the_record_says_who_judged_which_bytes_and_keeps_unknown_fields() {
    let mut project = Project::ready(&[]);
    project.edit(Section::QaMetadata, |record| record["client"] = json!("Порт"));
    for (reviewer, independent) in [(agent(), false), (user(), true)] {
        project.review(Outcome::Pass, &reviewer).unwrap();
        let record = project.json(Section::QaMetadata);
        let keys = ["independent", "identity_verified", "recorded", "client", "source_ref"];
        assert_eq!(
            json!(keys.map(|key| &record[key])),
            json!([independent, false, NOW, "Порт", reviewer.source_ref])
        );
        assert_eq!(
            record["judged"],
            json!([["brief.md", hash::of("Бриф")], [POST, hash::of(POST)]])
        );
    }
}

#[test]
fn a_qa_passes_only_with_all_five_checks() {
    for &check in Check::ALL {
        let mut checks = checks(check, Outcome::NotApplicable, "Здесь этого нет");
        assert!(qa::passed(&checks));
        checks.remove(&check);
        assert!(!qa::passed(&checks));
    }
}
