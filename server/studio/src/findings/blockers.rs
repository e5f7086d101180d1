//! The words that the agent gets for each blocker.

use hermes_studio_policy::authority::Rank;
use hermes_studio_policy::authority::objections::{Objection, State, Subject};
use hermes_studio_policy::authority::rules::Breach;
use hermes_studio_policy::egress::hidden::Hidden;
use hermes_studio_policy::egress::notice::VideoNotice;

use super::Finding;
use crate::completeness::sentences;
use crate::limits;
use crate::prelude::*;

impl From<&Blocker> for Finding {
    fn from(blocker: &Blocker) -> Self {
        let state = if let Blocker::OwnerObjection(it) = blocker { Some(it.state) } else { None };
        Self { state, ..Self::new(code(blocker), message(blocker)) }
    }
}

/// Its stable code, for programs.
fn code(blocker: &Blocker) -> &'static str {
    match blocker {
        Blocker::Unreadable(refusal) => refusal.code.name(),
        Blocker::BriefMissing => "brief_missing",
        Blocker::NoDeliverables => "no_deliverables",
        Blocker::TooManyFiles { .. } => "too_many_files",
        Blocker::TotalTooLarge { .. } => "total_too_large",
        Blocker::VideoNoticeMissing { .. } => "video_notice_missing",
        Blocker::BadFile { fault, .. } => fault.code(),
        Blocker::HiddenContent { .. } => "hidden_content",
        Blocker::RuleBroken { .. } => "rule_broken",
        Blocker::QaMissing => "qa_missing",
        Blocker::QaFailed => "qa_failed",
        Blocker::QaStale | Blocker::ChangedAfterQa { .. } => "qa_stale",
        Blocker::TasksOpen { .. } => "tasks_open",
        Blocker::DependencyOpen { .. } => "dependency_open",
        Blocker::StageNotReady { .. } => "stage_not_ready",
        Blocker::OwnerObjection(_) => "owner_objection",
        Blocker::ApprovalMissing => "approval_missing",
    }
}

fn message(blocker: &Blocker) -> String {
    match blocker {
        Blocker::Unreadable(refusal) => refusal.to_string(),
        Blocker::BriefMissing => "The brief is missing or empty. Save `brief`.".into(),
        Blocker::NoDeliverables => {
            "There is no non-empty deliverable besides the README. Save `post`, `script`, \
             `image_prompts`, `video_prompts` or `portfolio_case`, or add a file with project_files."
                .into()
        }
        Blocker::TooManyFiles { count } => {
            let limit = limits::DELIVERY_FILES;
            format!("There are {count} files; the limit is {limit}. Withdraw some.")
        }
        Blocker::TotalTooLarge { bytes } => {
            let limit = limits::DELIVERY_BYTES;
            format!("The files have {bytes} bytes; the limit is {limit}. Withdraw some.")
        }
        Blocker::VideoNoticeMissing { document } => {
            let [en, ru, zh] = sentences(VideoNotice::NotGenerated);
            let [apart_en, apart_ru, apart_zh] = sentences(VideoNotice::DeliveredSeparately);
            format!(
                "There is no video, so `{document}` must say \"{en}\", \"{ru}\" or \"{zh}\". If the \
                 client gets it by another way, say \"{apart_en}\", \"{apart_ru}\" or \"{apart_zh}\"."
            )
        }
        Blocker::BadFile { path, bytes, fault } => {
            format!("\"{path}\" ({bytes} bytes) {fault}. Replace or withdraw it.")
        }
        Blocker::HiddenContent { path, holds } => format!(
            "\"{path}\" holds {}. Packing cannot remove that. Ask the owner for a copy without it, \
             or withdraw it. If they want it sent untouched, package with its name in `as_is`.",
            hidden_text(holds)
        ),
        Blocker::RuleBroken { document, breach: Breach { note, authority, words } } => format!(
            "`{document}` has «{:.600}», which the owner's note {note} bans. Rewrite that. If the owner \
             wants this very text, record their `keep` on it with {}.",
            words.join("», «"),
            owners_word(*authority)
        ),
        Blocker::QaMissing => "There is no QA. Record one with review_project.".into(),
        Blocker::QaFailed => "The QA failed. Mend what it found, then record a new one.".into(),
        Blocker::QaStale => {
            "The work changed, or was objected to, after the QA. Review it and record a new QA.".into()
        }
        Blocker::ChangedAfterQa { path } => {
            format!("{path} changed after the QA. Review it and record a new QA.")
        }
        Blocker::TasksOpen { ids } => {
            let (count, first) = (ids.len(), ids[..ids.len().min(20)].join(", "));
            format!("Open tasks: {count} ({first}). Set each to done or cancelled.")
        }
        Blocker::DependencyOpen { task, dependency, status } => {
            format!("{task} depends on {dependency}, which is `{status}`. Finish it first.")
        }
        Blocker::StageNotReady { stage } => {
            format!("The stage is `{stage}`. Set `ready` with set_project_stage.")
        }
        Blocker::OwnerObjection(objection) => objection_text(objection),
        Blocker::ApprovalMissing => {
            "This studio packs only what the owner has approved, and they have not approved the \
             files as they are now. Call review_project with the action \"approve\"."
                .into()
        }
    }
}

/// Quotes the owner's reason, and names the ways out.
fn objection_text(Objection { id, subject, rank, reason, state, .. }: &Objection) -> String {
    let (who, unseen) =
        if *rank == Rank::Client { ("client", "The owner has") } else { ("owner", "They have") };
    let (authority, with) = (rank.authority(), owners_word(rank.authority()));
    let then = "show the owner the result, and call review_project with the action \"approve\"";
    match (subject, state) {
        (Subject::File { decision, path }, State::Unchanged) => format!(
            "The {who} said {decision} to the bytes of {path} ({id}, {authority}): \"{reason:.500}\". \
             Change the file or withdraw it. After a change, {then}. If the owner has changed their mind, record \
             `keep` with {with}."
        ),
        (Subject::File { decision, path }, State::Changed) => format!(
            "The {who} said {decision} to {path} ({id}, {authority}): \"{reason:.500}\". {unseen} \
             not seen what has changed since. Finish the work, {then}, or record their `keep` on \
             each new or changed file with {with}."
        ),
        (Subject::Qa, State::Unchanged) => format!(
            "The owner failed the QA of these very files ({authority}): \"{reason}\". Mend what they \
             found, {then}. If the owner has changed their mind, record a passing QA with {with}."
        ),
        (Subject::Qa, State::Changed) => format!(
            "The owner failed the QA ({authority}): \"{reason}\". They have not seen what has changed \
             since. Finish the work, {then}, or record their passing QA with {with}."
        ),
    }
}

/// The arguments that give a word at least this authority.
fn owners_word(authority: Authority) -> &'static str {
    match authority {
        Authority::Confirmed => "`confirm: true`",
        _ => "`confirm: true` or `provenance: \"user\"`",
    }
}

fn hidden_text(kinds: &BTreeSet<Hidden>) -> String {
    Vec::from_iter(kinds.iter().map(|kind| kind.words()[0])).join("; ")
}
