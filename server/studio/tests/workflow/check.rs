//! The warnings of the check, and the totals behind one of them.

use hermes_studio_core::check;
use hermes_studio_core::ops::is_outdated;
use hermes_studio_core::spending;
use hermes_studio_policy::authority::Authority::{Confirmed, Relayed};
use hermes_studio_policy::authority::objections::StudioVerdicts;
use hermes_studio_policy::gates::facts::Facts;
use hermes_studio_policy::{Section, gates};
use serde_json::json;

use crate::owner::{PICTURE, pairs};
use crate::project::Project;
use crate::samples::{POST, agent, says, user};
use crate::warning_codes;

const PROMPTS: &str = "deliverables/image-prompts.md";

#[test]
fn totals_are_exact_and_keep_currencies_and_void_costs_apart() {
    let mut project = Project::new();
    for (amount, code) in
        [("0.1", None), ("500", Some("RUB")), ("4.9", Some("USD")), ("0.000001", None)]
    {
        project.spend(amount, code);
    }
    let totals = spending::totals(&project).unwrap();
    assert_eq!((totals.remaining.to_string().as_str(), totals.over_cap), ("-0.000001", true));
    project.apply(gates::void_cost(&project, "C4", None, crate::COMMAND_LINE, None)).unwrap();
    assert_eq!(
        json!(spending::totals(&project).unwrap()),
        json!({"currency": "USD", "cap": "5", "spent": "5", "remaining": "0", "over_cap": false, "other_currencies": {"RUB": "500"}})
    );
}

#[test]
fn overspending_and_an_unanswered_objection_warn_but_do_not_block() {
    let mut project = Project::with(&[POST]);
    let studio = StudioVerdicts::default();
    let warnings =
        |project: &Project| warning_codes(&check::full_check(project, &studio).unwrap().warnings);
    project.spend("5", None);
    assert!(warnings(&project).is_empty());
    project.spend("0.01", None);
    project.judge(&[says("revise", "post")], &agent()).unwrap();
    assert_eq!(warnings(&project), ["over_cap", "feedback_unresolved"]);
    assert!(check::full_check(&project, &studio).unwrap().blockers.is_empty());
    project.put(POST, "Иначе");
    assert_eq!(warnings(&project), ["over_cap"]);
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
    let standing = check::unanswered(&log, |target| inventory.hash_of(target));
    assert_eq!(
        Vec::from_iter(standing.iter().map(|verdict| &verdict.id)),
        ["mayak:V4", "mayak:V3"]
    );
}

#[test]
fn a_verdict_on_the_files_name_is_answered_by_one_on_the_kind() {
    let (mut project, studio) = (Project::with(&[PROMPTS]), StudioVerdicts::default());
    for target in ["image-prompts.md", PROMPTS] {
        project.say(Relayed, says("revise", target)).unwrap();
    }
    assert_eq!(check::full_check(&project, &studio).unwrap().warnings.len(), 2);
    project.say(Relayed, says("keep", "image_prompts")).unwrap();
    assert!(check::full_check(&project, &studio).unwrap().warnings.is_empty());
}

#[test]
fn an_objection_to_a_working_document_only_warns_and_one_to_the_brief_blocks() {
    let mut project = Project::with(&[POST, "meaning.md"]);
    project.say(Confirmed, says("revise", "meaning")).unwrap();
    let warnings = check::full_check(&project, &StudioVerdicts::default()).unwrap().warnings;
    assert_eq!(warning_codes(&warnings), ["feedback_unresolved"]);
    project.say(Confirmed, says("revise", "brief")).unwrap();
    assert_eq!(project.objections(), ["mayak:V2"]);
}

#[test]
fn a_retraction_in_another_project_also_ends_the_warning() {
    let (mut mayak, mut port) = (Project::with(&[POST]), Project::named("port", &[]));
    mayak.say(Relayed, says("reject", "post")).unwrap();
    port.sees(&[&mayak]);
    port.say(Relayed, json!({"retracts": "mayak:V1"})).unwrap();
    let warnings = |project: &Project| {
        warning_codes(
            &check::full_check(project, &StudioVerdicts::beside(project).unwrap())
                .unwrap()
                .warnings,
        )
    };
    assert_eq!(warnings(&mayak), ["feedback_unresolved"]);
    mayak.sees(&[&port]);
    assert!(warnings(&mayak).is_empty());
}

#[test]
fn a_lower_keep_is_recorded_and_leaves_both_the_objection_and_its_warning() {
    for (first, then, undoes) in pairs() {
        let mut project = Project::with(&[POST]);
        project.say(first, says("reject", "post")).unwrap();
        project.say(then, says("keep", "post")).unwrap();
        assert_eq!(project.verdicts()[1].authority(), then);
        let warnings = check::full_check(&project, &StudioVerdicts::default()).unwrap().warnings;
        let gone = [warnings.is_empty(), project.objections().is_empty()];
        assert_eq!(gone, [undoes; 2], "{first}, then {then}");
    }
}

#[test]
fn confirming_an_objection_brings_it_back_from_a_relayed_keep_or_retraction() {
    for answer in [says("keep", "a.png"), json!({"retracts": "V1"})] {
        let mut project = Project::with(&[PICTURE]);
        project.say(Relayed, says("reject", "a.png")).unwrap();
        project.say(Relayed, answer).unwrap();
        let warnings = |project: &Project| {
            check::full_check(project, &StudioVerdicts::default()).unwrap().warnings.len()
        };
        assert_eq!((project.objections().len(), warnings(&project)), (0, 0));
        project.apply(gates::owner_confirm(crate::OWNER, &project, "V1")).unwrap();
        assert_eq!((project.objections().len(), warnings(&project)), (1, 1));
    }
}

#[test]
fn notices_that_cannot_all_be_true_warn() {
    let mut project = Project::with(&[POST]);
    project.put("brief.md", "No video was generated");
    project.put(Section::DeliveryReadme.path(), "The video is delivered separately");
    assert_eq!(
        warning_codes(&check::structure(&project).unwrap().warnings),
        ["video_notices_differ"]
    );
    project.put("deliverables/a.mp4", "Видео");
    assert_eq!(
        warning_codes(&check::structure(&project).unwrap().warnings),
        ["video_notice_beside_video"]
    );
}

#[test]
fn a_verdict_is_outdated_once_its_target_has_changed_or_gone() {
    let mut project = Project::with(&[POST, "deliverables/a.png"]);
    project.judge(&[says("keep", "post.md"), says("reject", "a.png")], &user()).unwrap();
    project.judge(&[json!({"retracts": "V1"})], &user()).unwrap();
    let outdated = |project: &Project| {
        Vec::from_iter(project.verdicts().iter().map(|one| is_outdated(project, one).unwrap()))
    };
    assert_eq!(outdated(&project), [false; 3]);
    project.put(POST, "Иначе");
    assert_eq!(outdated(&project), [true, false, false]);
    project.remove("deliverables/a.png");
    assert_eq!(outdated(&project), [true, true, false]);
}
