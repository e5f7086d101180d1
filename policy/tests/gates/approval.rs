//! The owner's approval, and what a package says of it and of its QA's authority.

use hermes_studio_policy::authority::Authority::{Agent, Confirmed, Relayed};
use hermes_studio_policy::authority::approval::{self, Status};
use hermes_studio_policy::authority::consent::Consent;
use hermes_studio_policy::egress::package::{Package, Source};
use hermes_studio_policy::egress::qa::Outcome;
use hermes_studio_policy::model::stage::Stage;
use hermes_studio_policy::{Section, gates};
use serde_json::{Value, json};

use crate::blocked_by;
use crate::owner::{PICTURE, approve, question};
use crate::project::{NOW, Project};
use crate::samples::{POST, says};

/// The `project.json` and the `qa.md` of the project's package.
fn generated(project: &Project) -> (Value, String) {
    let entries = Package::of(project).unwrap().entries.into_iter();
    let texts = entries.filter_map(|entry| match entry.source {
        Source::Generated(bytes) => String::from_utf8(bytes).ok(),
        Source::File(_) => None,
    });
    let [about, qa] = Vec::from_iter(texts).try_into().unwrap();
    (serde_json::from_str(&about).unwrap(), qa)
}

#[test]
fn an_approval_asks_even_if_the_caller_did_not_want_it_to() {
    let project = Project::with(&[POST]);
    let [unwanted, wanted] = [Consent::NotWanted, Consent::Wanted];
    assert_eq!(question(approve(&project, unwanted)), question(approve(&project, wanted)));
}

#[test]
fn an_approval_holds_for_the_judged_files_whatever_qa_comes_later() {
    for path in [POST, PICTURE, "brief.md", "meaning.md"] {
        let mut project = Project::with(&[POST]);
        assert_eq!(approval::status(&project), Ok(Status::None));
        project.approve();
        project.assess(Agent, Outcome::Pass);
        project.put("journal.md", "Позже");
        assert_eq!(approval::status(&project), Ok(Status::Current));
        project.put(path, "Иначе");
        assert_eq!(approval::status(&project), Ok(Status::Stale), "{path}");
    }
}

#[test]
fn a_studio_that_needs_approval_packs_only_under_a_current_one() {
    for is_needed in [false, true] {
        let missing = Vec::from_iter(is_needed.then_some("approval_missing"));
        let blockers = |project: &Project| blocked_by(gates::package(project, &project.seen()));
        let mut project = Project::with(&[POST]);
        project.settings.owner_approval = is_needed;
        project.assess(Confirmed, Outcome::Pass);
        project.set_stage(Stage::Ready).unwrap();
        assert_eq!(blockers(&project), missing);
        project.approve();
        assert!(blockers(&project).is_empty());
        project.put(POST, "Иначе");
        project.assess(Confirmed, Outcome::Pass);
        assert_eq!(blockers(&project), missing);
    }
}

#[test]
fn an_approval_lifts_no_objection_to_the_very_bytes_that_would_leave() {
    let mut project = Project::with(&[POST]);
    project.say(Relayed, says("reject", "post")).unwrap();
    project.assess(Relayed, Outcome::Fail);
    project.approve();
    assert_eq!(project.objections(), ["relayed QA", "mayak:V1"]);
}

#[test]
fn approving_again_writes_only_for_other_files_and_keeps_unknown_fields() {
    let mut project = Project::with(&[POST]);
    project.approve();
    project.edit(Section::Approval, |record| record["mine"] = json!(1));
    assert_eq!(project.approve(), []);
    project.put(POST, "Иначе");
    assert_eq!(project.approve(), [Section::Approval]);
    assert_eq!(project.json(Section::Approval)["mine"], 1);
}

#[test]
fn a_package_tells_of_an_approval_only_while_it_is_current() {
    let line = r#"approval: Some((Confirmed, "2026-05-01"))"#;
    let mut project = Project::with(&[POST]);
    project.assess(Agent, Outcome::Pass);
    let unapproved = generated(&project);
    project.approve();
    let (about, qa) = generated(&project);
    assert_eq!(about["approval"], json!({"authority": "confirmed", "date": NOW}));
    assert!(qa.contains(line) && !unapproved.1.contains(line), "{qa}");
    project.put(POST, "Иначе");
    project.assess(Agent, Outcome::Pass);
    assert_eq!(generated(&project), unapproved);
}

#[test]
fn a_package_gives_the_authority_of_its_qa() {
    for by in [Agent, Relayed, Confirmed] {
        let mut project = Project::with(&[POST]);
        project.assess(by, Outcome::Pass);
        let (about, qa) = generated(&project);
        assert_eq!(about["qa"]["authority"], json!(by));
        assert!(qa.contains(&format!(" authority: {by:?}")), "{qa}");
    }
}

#[test]
fn a_qa_with_no_stored_authority_gives_a_package_that_names_none() {
    let mut project = Project::ready(&[]);
    let (_, with_authority) = generated(&project);
    project.edit(Section::QaMetadata, |record| {
        record.as_object_mut().unwrap().remove("authority").unwrap();
    });
    let (about, qa) = generated(&project);
    assert_eq!(about["qa"], json!({"provenance": "user", "date": NOW, "identity_verified": false}));
    assert_eq!(qa, with_authority.replace("states_authority: true", "states_authority: false"));
}
