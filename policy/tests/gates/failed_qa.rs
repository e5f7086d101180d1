//! The owner's failed QA, which stays open through any edit.

use hermes_studio_policy::authority::Authority::{Agent, Confirmed, Relayed};
use hermes_studio_policy::authority::consent::Consent;
use hermes_studio_policy::authority::objections::Subject;
use hermes_studio_policy::egress::qa::{Answer, Check, Outcome};
use hermes_studio_policy::gates::{self, NewQa};
use hermes_studio_policy::model::blocker::Blocker;
use hermes_studio_policy::model::stage::Stage;

use crate::blocked_by;
use crate::owner::{PICTURE, pairs};
use crate::project::Project;
use crate::samples::{POST, craft, says, user};

#[test]
fn a_failed_qa_is_undone_only_by_a_qa_of_equal_or_higher_authority() {
    for (first, then, undoes) in pairs() {
        let mut project = Project::ready(&[]);
        project.assess(first, Outcome::Fail);
        assert_eq!(project.objections().len(), usize::from(first != Agent));
        // The second QA replaces the record that carried the failure on.
        for _ in 0..2 {
            project.assess(then, Outcome::Pass);
            let blockers = blocked_by(gates::package(&project, &project.seen()));
            let expected = Vec::from_iter((!undoes).then_some("owner_objection"));
            assert_eq!(blockers, expected, "{first}, then {then}");
        }
    }
}

#[test]
fn a_lower_failure_does_not_take_the_place_of_a_higher_one() {
    let mut project = Project::with(&[POST]);
    project.assess(Confirmed, Outcome::Fail);
    project.assess(Relayed, Outcome::Fail);
    assert_eq!(project.objections(), ["confirmed QA", "relayed QA"]);
    project.assess(Relayed, Outcome::Pass);
    assert_eq!(project.objections(), ["confirmed QA"]);
}

#[test]
fn a_failed_qa_stands_through_any_edit_until_the_owner_has_kept_every_deliverable() {
    type Edit = fn(&mut Project);
    let edits: [(Edit, bool); 10] = [
        (|project| project.put("meaning.md", "Иначе"), true),
        (|project| project.put("deliverables/copy.png", PICTURE), true),
        (|project| drop(project.say(Confirmed, says("keep", "a.png")).unwrap()), true),
        (
            |project| {
                project.remove(PICTURE);
                project.put("deliverables/z.png", PICTURE);
            },
            true,
        ),
        (|project| project.put(PICTURE, "Иначе"), true),
        (|project| project.put("brief.md", "Иначе"), true),
        (|project| project.put("deliverables/b.png", "Новый"), true),
        (|project| project.remove(PICTURE), true),
        (|project| project.remove("qa.json"), true),
        (
            |project| {
                project.put(POST, "Иначе");
                project.say(Confirmed, says("keep", "post")).unwrap();
                project.say(Confirmed, says("keep", "a.png")).unwrap();
            },
            false,
        ),
    ];
    for (number, (edit, stands)) in edits.into_iter().enumerate() {
        let mut project = Project::with(&[POST, PICTURE, "meaning.md"]);
        project.assess(Confirmed, Outcome::Fail);
        edit(&mut project);
        project.assess(Agent, Outcome::Pass);
        assert_eq!(project.objections().len(), usize::from(stands), "edit {number}");
    }
}

#[test]
fn a_failure_returns_with_its_bytes_whoever_passed_other_bytes_in_between() {
    for by in [Agent, Relayed, Confirmed] {
        let mut project = Project::with(&[POST]);
        project.assess(Relayed, Outcome::Fail);
        project.put(POST, "Иначе");
        project.assess(by, Outcome::Pass);
        assert_eq!(project.objections().is_empty(), by != Agent);
        project.put(POST, POST);
        assert_eq!(project.objections(), ["relayed QA"], "{by}");
    }
}

#[test]
fn the_blocker_quotes_the_checks_that_failed_up_to_500_characters() {
    let (mut project, mut checks) = (Project::with(&[POST]), craft(Outcome::Fail));
    checks.insert(Check::Delivery, Answer::new(Outcome::Fail, "я".repeat(500)));
    let new = NewQa { checks: &checks, limitations: &[], reviewer: &user() };
    project.apply(gates::qa(&project, &new, Consent::NotWanted, &project.seen())).unwrap();
    let start = "craft: Один кадр, одно движение; delivery: ";
    let reason = format!("{start}{}", "я".repeat(500 - start.chars().count()));
    let refusal = project.set_stage(Stage::Ready).unwrap_err();
    let Blocker::OwnerObjection(found) = &refusal.blockers[0] else { panic!("{refusal:?}") };
    assert_eq!(
        (&found.subject, found.rank.authority(), &found.reason),
        (&Subject::Qa, Relayed, &reason)
    );
}

#[test]
fn a_qa_carries_on_the_20_newest_relayed_failures_and_every_confirmed_one() {
    for (failures, oldest) in [(20, 0), (22, 2)] {
        let mut project = Project::with(&[POST]);
        for by in [Confirmed, Relayed] {
            for number in 0..failures {
                project.put(POST, format!("{by} {number}"));
                project.assess(by, Outcome::Fail);
            }
        }
        project.put(POST, "Иначе");
        project.assess(Confirmed, Outcome::Pass);
        for (by, oldest) in [(Confirmed, 0), (Relayed, oldest)] {
            for number in 0..failures {
                project.put(POST, format!("{by} {number}"));
                let stands = !project.objections().is_empty();
                assert_eq!(stands, number >= oldest, "{by} {number} of {failures}");
            }
        }
    }
}

#[test]
fn the_owners_pass_of_more_files_undoes_their_failure_and_one_of_fewer_does_not() {
    for (passed, stands) in [(&[PICTURE, "deliverables/b.png"][..], false), (&[], true)] {
        let mut project = Project::with(&[POST, PICTURE]);
        project.assess(Confirmed, Outcome::Fail);
        project.remove(PICTURE);
        passed.iter().for_each(|path| project.put(path, path));
        project.assess(Confirmed, Outcome::Pass);
        project.put(PICTURE, PICTURE);
        assert_eq!(project.objections().len(), usize::from(stands));
    }
}

#[test]
fn an_approval_answers_a_failure_that_was_mended_by_adding_a_file() {
    let mut project = Project::with(&[POST]);
    project.assess(Confirmed, Outcome::Fail);
    project.put(PICTURE, PICTURE);
    project.approve();
    assert!(project.objections().is_empty());
    project.remove(PICTURE);
    assert_eq!(project.objections(), ["confirmed QA"]);
}
