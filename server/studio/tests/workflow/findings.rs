//! The codes and the words of blockers and warnings.

use hermes_studio_core::findings::{Explained, Finding, Warning, not_accepted, not_found};
use hermes_studio_core::spending;
use hermes_studio_policy::authority::Authority::{Confirmed, Relayed};
use hermes_studio_policy::authority::consent::Consent::Wanted;
use hermes_studio_policy::authority::verdicts::Decision;
use hermes_studio_policy::egress::files::FileFault;
use hermes_studio_policy::egress::qa::Outcome;
use hermes_studio_policy::model::blocker::Blocker;
use hermes_studio_policy::model::stage::Stage;
use hermes_studio_policy::{Answer, Code, Section};
use serde_json::json;

use crate::digest;
use crate::owner::{PICTURE, approve, question};
use crate::project::Project;
use crate::refused;
use crate::samples::{POST, says, user};

#[track_caller]
fn reads(finding: impl Into<Finding>, code: &str, words: &str) {
    let finding = finding.into();
    assert_eq!(finding.code, code);
    assert!(finding.message.contains(words), "{}", finding.message);
}

#[test]
fn a_finding_serialises_as_its_code_and_its_message() {
    assert_eq!(
        json!(Finding::from(&Blocker::StageNotReady { stage: Stage::Review })),
        json!({"code": "stage_not_ready", "message": "The stage is `review`. Set `ready` with set_project_stage."})
    );
    let warning = Warning::VideoNoticeBesideVideo { document: Section::Brief };
    assert_eq!(json!(warning), json!(Finding::from(warning)));
}

#[test]
fn a_blocker_gives_the_figure_and_the_limit() {
    reads(&Blocker::TooManyFiles { count: 301 }, "too_many_files", "301 files; the limit is 300.");
    reads(
        &Blocker::TotalTooLarge { bytes: 7 },
        "total_too_large",
        "7 bytes; the limit is 104857600.",
    );
}

#[test]
fn a_bad_name_is_told_what_is_wrong_with_it() {
    let bad = |fault| Blocker::BadFile { path: "a".into(), bytes: 7, fault };
    reads(&bad(FileFault::Hidden), "hidden_file", "\"a\" (7 bytes) is hidden.");
    reads(&bad(FileFault::UnsafeName), "unsafe_name", "no device name");
    reads(&bad(FileFault::UnknownFormat), "unknown_format", "ogg mp4");
    reads(
        &bad(FileFault::Collision { other: "A".into() }),
        "name_collision",
        "collides with \"A\"",
    );
}

#[test]
fn open_tasks_are_counted_and_only_twenty_are_named() {
    let ids = (1..=21).map(|number| format!("T{number}")).collect();
    let finding = Finding::from(&Blocker::TasksOpen { ids });
    reads(finding.clone(), "tasks_open", "21 (T1, T2,");
    reads(finding, "tasks_open", "T19, T20).");
}

#[test]
fn a_warning_gives_what_is_needed_to_act_on_it() {
    let mut project = Project::new();
    project.spend("6", None);
    reads(
        Warning::OverCap(spending::totals(&project).unwrap()),
        "over_cap",
        "6 USD is spent, over the cap of 5.",
    );
    let too_large = Warning::TooLargeForChat { bytes: 7 };
    reads(too_large, "too_large_for_chat", "7 bytes, and Telegram sends at most 50000000.");
    let shrank =
        Warning::DocumentShrank { kind: Section::Post, before: 9, after: 4, version: digest(1) };
    reads(shrank.clone(), "document_shrank", "`post` shrank from 9 to 4 bytes");
    reads(shrank, "document_shrank", &digest(1).to_string());
    let (id, target, reason) = ("mayak:V1".into(), "post".into(), "я".repeat(201));
    let objection = Warning::FeedbackUnresolved { id, target, decision: Decision::Revise, reason };
    let cut = format!("`post` is unchanged since mayak:V1 said revise: {}", "я".repeat(200));
    assert_eq!(Finding::from(objection), Finding::new("feedback_unresolved", cut));
}

#[test]
fn the_blocker_quotes_the_reason_and_names_the_ways_out_that_have_enough_authority() {
    for (by, way) in [(Relayed, "`provenance: \"user\"`."), (Confirmed, "with `confirm: true`.")] {
        let mut project = Project::with(&[PICTURE]);
        let fields = json!({"target": "a.png", "decision": "revise", "reason": "я".repeat(501)});
        project.say(by, fields).unwrap();
        project.remove(PICTURE);
        project.put("deliverables/b.png", PICTURE);
        let words = format!(
            "revise to the bytes of deliverables/b.png (mayak:V1, {by}): \"{}\". Change the file or withdraw it.",
            "я".repeat(500)
        );
        let refusal = refused(project.set_stage(Stage::Ready), Code::NotReady, &words);
        assert!(refusal.message.ends_with(way), "{refusal}");
    }
}

#[test]
fn what_is_not_found_names_the_five_nearest() {
    let known = ["z", "x", "w", "v", "mayak-2", "mayak"];
    let refusal = not_found("project", "mayk", known, "Look.");
    assert_eq!(
        refusal.to_string(),
        "There is no project `mayk`. Nearest: mayak, mayak-2, v, w, x. Look."
    );
    let refusal = not_found("project", &"я".repeat(9000), [""; 0], "Look.");
    assert!(refusal.message.ends_with("none exists.") && refusal.message.len() < 500);
    assert_eq!(
        json!(Explained::from(refusal.clone())),
        json!({"code": "not_found", "message": refusal.message, "hint": "Look."})
    );
}

#[test]
fn a_blocker_names_the_way_to_clear_it() {
    reads(
        &Blocker::VideoNoticeMissing { document: Section::Brief },
        "video_notice_missing",
        "`brief` must say \"No video was generated\"",
    );
    let mut project = Project::with(&[POST]);
    project.review(Outcome::Fail, &user()).unwrap();
    refused(
        project.set_stage(Stage::Ready),
        Code::NotReady,
        "record a passing QA with `confirm: true` or",
    );
}

#[test]
fn a_gates_refusal_of_a_name_gets_the_nearest() {
    refused(
        Project::new().judge(&[says("keep", "post")], &user()),
        Code::NotFound,
        "`post`. Nearest: brief.",
    );
}

#[test]
fn a_question_that_is_not_accepted_says_why_and_keeps_its_text_from_the_agent() {
    let project = Project::with(&[POST]);
    let asked = question(approve(&project, Wanted));
    for (answer, word, cause) in [
        (Answer::Declined, "declined", "The owner declined"),
        (Answer::Cancelled, "cancelled", "did not answer"),
        (Answer::Unsupported, "unsupported", "cannot ask"),
    ] {
        let refusal = refused::<()>(Err(not_accepted(&asked, answer)), Code::NotConfirmed, cause);
        let (message, hint) = (&refusal.message, &refusal.hint);
        let reply =
            json!({"code": "not_confirmed", "message": message, "hint": hint, "answer": word});
        assert_eq!(json!(Explained::from(refusal.clone())), reply);
    }
}
