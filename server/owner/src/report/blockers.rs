//! A project's blockers and warnings, in words for the owner.

use std::mem::discriminant;

use hermes_studio_core::file_names::natural_order;
use hermes_studio_core::findings::Warning;
use hermes_studio_core::limits;
use hermes_studio_core::media::Content;
use hermes_studio_core::ops::ProjectState;
use hermes_studio_policy::authority::Rank;
use hermes_studio_policy::authority::objections::{Objection, State, Subject};
use hermes_studio_policy::egress::files::FileFault;
use hermes_studio_policy::egress::qa::Check;
use hermes_studio_policy::model::blocker::Blocker;
use hermes_studio_policy::model::stage::Stage;
use hermes_studio_policy::{Keyword, Section};

use super::board::Card;
use super::html::Page;
use super::words::{Words, file_name};

/// The upper limit on the blockers that are listed, and on the warnings.
const MAX_LISTED: usize = 50;

pub(super) fn blockers(page: &mut Page<'_>, state: &ProjectState, card: &Card) {
    let (words, damage, warnings) = (page.words, &card.damage, &state.check.structure.warnings);
    if damage.is_any() {
        page.callout("bad", words.get("delivery.damaged"));
        damage.list(page, &state.slug);
        put!(page, "</section>");
    }
    let blockers = Vec::from_iter(state.blockers().filter(|blocker| !damage.explains(blocker)));
    let clear = if warnings.is_empty() { "good" } else { "warn" };
    let (tone, title) = match state.manifest.stage {
        Stage::Archived => return,
        _ if card.is_done() => return,
        Stage::Ready if !blockers.is_empty() => ("bad", "delivery.ready_but_blocked"),
        _ if card.objector.is_some() => ("bad", "delivery.blocked"),
        _ if !blockers.is_empty() => ("warn", "delivery.blocked"),
        _ if damage.is_any() => return,
        Stage::Ready if card.is_packaged => (clear, "delivery.packaged"),
        Stage::Ready => (clear, "delivery.ready"),
        _ => ("info", "delivery.only_stage_left"),
    };
    page.callout(tone, words.get(title));
    list(page, blockers, blocker_text);
    if !warnings.is_empty() {
        page.element("h4", words.get("delivery.warnings"));
        list(page, warnings.iter().collect(), warning_text);
    }
    put!(page, "</section>");
}

/// Findings of one kind stay together, in the natural order of the files that they name.
fn list<T>(page: &mut Page<'_>, all: Vec<&T>, text: fn(Words, &T) -> String) {
    let kind = |one: &T| all.iter().position(|it| discriminant(*it) == discriminant(one));
    let mut lines = Vec::from_iter(all.iter().map(|one| (kind(one), text(page.words, one))));
    lines.sort_by_cached_key(|(kind, line)| (*kind, natural_order(line)));
    if lines.len() > MAX_LISTED {
        let count = lines.drain(MAX_LISTED..).len();
        lines.push((None, fill!(page.words, "delivery.more", count = count)));
    }
    page.list("", &lines, |page, (_, line)| put!(page, "{}", line));
}

fn blocker_text(words: Words, blocker: &Blocker) -> String {
    match blocker {
        Blocker::Unreadable(cause) => {
            let details = words.0.say(&*cause.message, words.get("board.details"));
            format!("{} {details}", words.get("board.reading_failed"))
        }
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
        Blocker::BadFile { path, fault, .. } => {
            format!("{}: {}.", file_name(path), fault_text(words, fault))
        }
        Blocker::HiddenContent { path, holds } => {
            fill!(
                words,
                "blocker.hidden_content",
                file = file_name(path),
                kinds = words.hidden(holds)
            )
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
        Blocker::OwnerObjection(objection) => objection_text(words, objection),
        Blocker::ApprovalMissing => words.get("blocker.approval_missing").into(),
    }
}

fn objection_text(words: Words, objection: &Objection) -> String {
    let by = match objection.rank {
        Rank::Client => words.get("verdicts.by_client"),
        rank => words.keyword("authority", rank.authority()),
    };
    let reason = format!("{:.300}", objection.reason);
    let text = match &objection.subject {
        Subject::File { path, .. } => {
            let file = file_name(path);
            fill!(words, "blocker.objection_to_file", file = file, by = by, reason = reason)
        }
        Subject::Qa => {
            // The stored reason is the evidence of each failed check, after its keyword.
            let reason = Check::ALL.iter().fold(reason, |reason, &check| {
                let name = words.keyword("check", check);
                reason.replace(&format!("{check}: "), &format!("{name}: "))
            });
            fill!(words, "blocker.objection_to_qa", by = by, reason = reason)
        }
    };
    match objection.state {
        State::Unchanged => text,
        State::Changed => format!("{text} {}", words.get("digest.changed")),
    }
}

fn warning_text(words: Words, warning: &Warning) -> String {
    let file = |path: &str, key| format!("{}: {}", file_name(path), words.get(key));
    let document =
        |kind: Section, key| format!("{}: {}", words.keyword("section", kind), words.get(key));
    match warning {
        Warning::VideoNoticesDiffer => words.get("warning.video_notices_differ").into(),
        Warning::TooLargeForChat { .. } => words.get("warning.too_large_for_chat").into(),
        Warning::OverCap(_) => words.get("warning.over_cap").into(),
        Warning::VideoNoticeBesideVideo { document: kind } => {
            document(*kind, "warning.video_notice")
        }
        Warning::FeedbackUnresolved { target, .. } => {
            fill!(words, "warning.feedback_unresolved", target = words.target(target))
        }
        Warning::DocumentShrank { kind, .. } => document(*kind, "warning.document_shrank"),
        Warning::DamagedText { path, damage, places, .. } => {
            let lines = Vec::from_iter(places.iter().map(|it| it.line.to_string())).join(", ");
            let fault = words.keyword("damage", *damage);
            let file = file_name(path);
            fill!(words, "warning.damaged_text", file = file, fault = fault, lines = lines)
        }
        Warning::EditMatchedLoosely { .. } => words.get("warning.edit_matched_loosely").into(),
        Warning::FileMissing { path, .. } => file(path, "warning.file_missing"),
        Warning::FileNotKept { path, .. } => file(path, "warning.file_not_kept"),
        Warning::ConflictCopy { path } => file(path, "warning.conflict_copy"),
        Warning::TakeOutdated { path, .. } => file(path, "warning.take_outdated"),
        Warning::TakesUnreadable(_) => words.get("warning.takes_unreadable").into(),
        Warning::WillBlock(blocker) => blocker_text(words, blocker),
        Warning::FormatMismatch { path, content } => match content {
            Content::Empty => file(path, "warning.empty_file"),
            Content::WebPage => file(path, "warning.web_page"),
            _ => file(path, "warning.format_mismatch"),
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
