//! A project's blockers and warnings, in words for the owner.

use hermes_studio_core::findings::Warning;
use hermes_studio_core::limits;
use hermes_studio_core::media::Content;
use hermes_studio_core::ops::ProjectState;
use hermes_studio_policy::Keyword;
use hermes_studio_policy::authority::objections::{Objection, State, Subject};
use hermes_studio_policy::egress::files::FileFault;
use hermes_studio_policy::egress::qa::Check;
use hermes_studio_policy::model::blocker::Blocker;
use hermes_studio_policy::model::stage::Stage;

use super::damage::Damage;
use super::html::Page;
use super::words::{Words, file_name};

/// The upper limit on the blockers that are listed, and on the warnings.
const MAX_LISTED: usize = 50;

pub(super) fn blockers(page: &mut Page<'_>, state: &ProjectState, damage: &Damage) {
    let words = page.words;
    if damage.is_any() {
        put!(
            page,
            r#"<section class="callout bad"><h3>{}</h3><ul>"#,
            words.get("delivery.damaged")
        );
        damage.items(page, &state.slug);
        put!(page, "</ul></section>");
    }
    let blockers = Vec::from_iter(state.blockers().filter(|blocker| !damage.explains(blocker)));
    let is_objected = !state.check.objections.is_empty();
    let clear = if state.check.structure.warnings.is_empty() { "good" } else { "warn" };
    let (tone, title) = match state.manifest.stage {
        Stage::Archived => return,
        Stage::Ready if !blockers.is_empty() => ("bad", "delivery.ready_but_blocked"),
        _ if !blockers.is_empty() => (if is_objected { "bad" } else { "warn" }, "delivery.blocked"),
        _ if damage.is_any() => return,
        Stage::Ready if state.is_packaged() => (clear, "delivery.packaged"),
        Stage::Ready => (clear, "delivery.ready"),
        _ => ("info", "delivery.only_stage_left"),
    };
    put!(page, r#"<section class="callout {}"><h3>{}</h3>"#, tone, words.get(title));
    list(page, blockers.into_iter().map(|blocker| blocker_text(words, blocker)).collect());

    let warnings = state.check.structure.warnings.iter();
    let warnings: Vec<_> = warnings.map(|warning| warning_text(words, warning)).collect();
    if !warnings.is_empty() {
        page.element("h4", words.get("delivery.warnings"));
        list(page, warnings);
    }
    put!(page, "</section>");
}

fn list(page: &mut Page<'_>, lines: Vec<String>) {
    put!(page, "<ul>");
    lines.iter().take(MAX_LISTED).for_each(|line| page.element("li", line));
    if lines.len() > MAX_LISTED {
        page.element("li", fill!(page.words, "delivery.more", count = lines.len() - MAX_LISTED));
    }
    put!(page, "</ul>");
}

fn blocker_text(words: Words, blocker: &Blocker) -> String {
    match blocker {
        Blocker::Unreadable(_) => words.get("board.reading_failed").into(),
        Blocker::BriefMissing => words.get("blocker.brief_missing").into(),
        Blocker::NoDeliverables => words.get("blocker.no_deliverables").into(),
        Blocker::TooManyFiles { .. } => {
            fill!(words, "blocker.too_many_files", limit = limits::DELIVERY_FILES)
        }
        Blocker::TotalTooLarge { .. } => {
            fill!(words, "blocker.total_too_large", limit = words.size(limits::DELIVERY_BYTES))
        }
        Blocker::VideoNoticeMissing { document } => {
            let title = words.keyword("section", *document);
            fill!(words, "blocker.video_notice_missing", document = title)
        }
        Blocker::BadFile { path, fault, .. } => fill!(
            words,
            "blocker.bad_file",
            file = file_name(path),
            fault = fault_text(words, fault)
        ),
        Blocker::HiddenContent { path, holds } => {
            let kinds = Vec::from_iter(holds.iter().map(|kind| {
                let [en, ru] = kind.words();
                words.0.say(en, ru)
            }));
            fill!(words, "blocker.hidden_content", file = file_name(path), kinds = kinds.join("; "))
        }
        Blocker::RuleBroken { document, breach } => fill!(
            words,
            "blocker.rule_broken",
            document = words.keyword("section", *document),
            found = breach.words.join("», «"),
            note = breach.note
        ),
        Blocker::QaMissing => words.get("blocker.qa_missing").into(),
        Blocker::QaFailed => words.get("blocker.qa_failed").into(),
        Blocker::QaStale | Blocker::ChangedAfterQa { .. } => words.get("blocker.qa_stale").into(),
        Blocker::TasksOpen { ids } => words.count("blocker.tasks_open", ids.len()),
        Blocker::DependencyOpen { task, dependency, .. } => {
            fill!(words, "blocker.dependency_open", task = task, dependency = dependency)
        }
        Blocker::StageNotReady { .. } => words.get("blocker.stage_not_ready").into(),
        Blocker::OwnerObjection(Objection {
            subject,
            authority,
            is_clients,
            reason,
            state,
            ..
        }) => {
            let (by, reason) = (words.keyword("authority", *authority), format!("{reason:.300}"));
            let by = if *is_clients { words.get("verdicts.by_client") } else { by };
            let text = match subject {
                Subject::File { path, .. } => fill!(
                    words,
                    "blocker.objection_to_file",
                    file = file_name(path),
                    by = by,
                    reason = reason
                ),
                Subject::Qa => {
                    // The stored reason is the evidence of each failed check, after its keyword.
                    let reason = Check::ALL.iter().fold(reason, |reason, &check| {
                        let name = words.keyword("check", check);
                        reason.replace(&format!("{check}: "), &format!("{name}: "))
                    });
                    fill!(words, "blocker.objection_to_qa", by = by, reason = reason)
                }
            };
            match state {
                State::Unchanged => text,
                State::Changed => format!("{} {text}", words.get("digest.changed")),
            }
        }
        Blocker::ApprovalMissing => words.get("blocker.approval_missing").into(),
    }
}

fn warning_text(words: Words, warning: &Warning) -> String {
    match warning {
        Warning::VideoNoticesDiffer => words.get("warning.video_notices_differ").into(),
        Warning::TooLargeForChat { .. } => words.get("warning.too_large_for_chat").into(),
        Warning::OverCap(_) => words.get("warning.over_cap").into(),
        Warning::VideoNoticeBesideVideo { document } => {
            fill!(words, "warning.video_notice", document = words.keyword("section", *document))
        }
        Warning::FeedbackUnresolved { target, .. } => {
            fill!(words, "warning.feedback_unresolved", target = words.target(target))
        }
        Warning::DocumentShrank { kind, .. } => {
            fill!(words, "warning.document_shrank", document = words.keyword("section", *kind))
        }
        Warning::DamagedText { path, damage, places, .. } => {
            let lines = Vec::from_iter(places.iter().map(|it| it.line.to_string())).join(", ");
            let fault = words.keyword("damage", *damage);
            fill!(
                words,
                "warning.damaged_text",
                file = file_name(path),
                fault = fault,
                lines = lines
            )
        }
        Warning::EditMatchedLoosely { .. } => words.get("warning.edit_matched_loosely").into(),
        Warning::FileMissing { path, .. } => {
            fill!(words, "warning.file_missing", file = file_name(path))
        }
        Warning::FileNotKept { path, .. } => {
            fill!(words, "warning.file_not_kept", file = file_name(path))
        }
        Warning::ConflictCopy { path } => {
            fill!(words, "warning.conflict_copy", file = file_name(path))
        }
        Warning::TakeOutdated { path, .. } => {
            fill!(words, "warning.take_outdated", file = file_name(path))
        }
        Warning::TakesUnreadable(_) => words.get("warning.takes_unreadable").into(),
        Warning::WillBlock(blocker) => blocker_text(words, blocker),
        Warning::FormatMismatch { path, content } => match content {
            Content::Empty => fill!(words, "warning.empty_file", file = file_name(path)),
            Content::WebPage => fill!(words, "warning.web_page", file = file_name(path)),
            _ => fill!(words, "warning.format_mismatch", file = file_name(path)),
        },
    }
}

fn fault_text(words: Words, fault: &FileFault) -> &'static str {
    match fault {
        FileFault::Flaw(flaw) => words.keyword("flaw", *flaw),
        FileFault::UnsafeName => words.get("file_fault.unsafe_name"),
        FileFault::Hidden => words.get("file_fault.hidden"),
        FileFault::UnknownFormat => words.get("file_fault.unknown_format"),
        FileFault::Collision { .. } => words.get("file_fault.collision"),
    }
}
