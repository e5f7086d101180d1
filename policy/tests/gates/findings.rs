//! The codes and the words of blockers and warnings.

use hermes_studio_policy::authority::verdicts::Decision;
use hermes_studio_policy::egress::files::FileFault;
use hermes_studio_policy::gates::facts::Facts;
use hermes_studio_policy::model::findings::{Blocker, Warning};
use hermes_studio_policy::model::stage::Stage;
use hermes_studio_policy::{Finding, Section};
use serde_json::json;

use crate::digest;
use crate::project::Project;

#[track_caller]
fn reads(finding: impl Into<Finding>, code: &str, words: &str) {
    let finding = finding.into();
    assert_eq!(finding.code, code);
    assert!(finding.message.contains(words), "{}", finding.message);
}

#[test]
fn a_finding_serialises_as_its_code_and_its_message() {
    assert_eq!(
        json!(Blocker::StageNotReady { stage: Stage::Review }),
        json!({"code": "stage_not_ready", "message": "The stage is `review`. Set `ready` with set_project_stage."})
    );
    let warning = Warning::VideoNoticeBesideVideo { document: Section::Brief };
    assert_eq!(json!(warning), json!(Finding::from(warning)));
}

#[test]
fn a_blocker_gives_the_figure_and_the_limit() {
    reads(Blocker::TooManyFiles { count: 301 }, "too_many_files", "301 files; the limit is 300.");
    reads(
        Blocker::TotalTooLarge { bytes: 7 },
        "total_too_large",
        "7 bytes; the limit is 104857600.",
    );
}

#[test]
fn a_bad_name_is_told_what_is_wrong_with_it() {
    let bad = |fault| Blocker::BadFile { path: "a".into(), bytes: 7, fault };
    reads(bad(FileFault::Hidden), "hidden_file", "\"a\" (7 bytes) is hidden.");
    reads(bad(FileFault::UnsafeName), "unsafe_name", "no device name");
    reads(bad(FileFault::UnknownFormat), "unknown_format", "ogg mp4");
    reads(bad(FileFault::Collision { other: "A".into() }), "name_collision", "collides with \"A\"");
}

#[test]
fn open_tasks_are_counted_and_only_twenty_are_named() {
    let ids = (1..=21).map(|number| format!("T{number}")).collect();
    let finding = Finding::from(Blocker::TasksOpen { ids });
    reads(finding.clone(), "tasks_open", "21 (T1, T2,");
    reads(finding, "tasks_open", "T19, T20).");
}

#[test]
fn a_warning_gives_what_is_needed_to_act_on_it() {
    let mut project = Project::new();
    project.spend("6", None);
    reads(
        Warning::OverCap(project.totals().unwrap()),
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
