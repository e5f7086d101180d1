//! The QA and the verdicts, each shown with who is said to have given it.

use hermes_studio_core::Studio;
use hermes_studio_core::findings::Warning;
use hermes_studio_core::ops::{DatedVerdict, ProjectState};
use hermes_studio_policy::Result;
use hermes_studio_policy::authority::objections::StudioVerdicts;
use hermes_studio_policy::authority::taste::is_standing;
use hermes_studio_policy::authority::verdicts::Verdict;
use hermes_studio_policy::authority::{Authority, Rank};
use hermes_studio_policy::egress::qa::{Outcome, Status};

use super::board::Card;
use super::files::File;
use super::html::{Page, tone, voice};

/// How many of a project's latest verdicts are shown unfolded.
const UNFOLDED: usize = 6;

/// The verdicts that hold for every project, the highest authority first.
/// A log that cannot be read is skipped: its project is among the problems.
pub(super) fn read_standing(studio: &Studio, all: &StudioVerdicts) -> Result<Vec<Verdict>> {
    let logs = studio.verdict_logs()?.into_iter().filter_map(|(_, log)| log.ok());
    let mut standing = Vec::from_iter(logs.flatten());
    standing.retain(|verdict| is_standing(verdict) && all.retractions.holds(verdict));
    standing.sort_by_key(|verdict| std::cmp::Reverse(verdict.authority()));
    Ok(standing)
}

pub(super) fn standing(page: &mut Page<'_>, all: &[Verdict]) {
    if !all.is_empty() {
        page.fold("drawer verdicts", page.words.get("verdicts.all_standing"), all.len());
        page.list("rows", all, |page, one| verdict(page, one, true, None));
        put!(page, "</details>");
    }
}

pub(super) fn verdicts(page: &mut Page<'_>, state: &ProjectState, card: &Card, withheld: &[File]) {
    if state.verdicts.is_empty() {
        return;
    }
    page.panel("verdicts", "verdicts.title");
    page.rows(&Vec::from_iter(state.verdicts.iter().rev()), UNFOLDED, |page, dated| {
        let DatedVerdict { verdict: one, outdated, retracted } = dated;
        let is_unanswered =
            |it: &Warning| matches!(it, Warning::FeedbackUnresolved { id, .. } if *id == one.id);
        let is_target = |file: &File| file.sha256.is_some() && file.sha256 == one.target_sha256;
        let status = match outdated {
            _ if *retracted => Some(("void", "verdicts.retracted")),
            true if withheld.iter().any(is_target) => Some(("plain", "files.withheld")),
            true => Some(("plain", "verdicts.outdated")),
            false => state
                .check
                .structure
                .warnings
                .iter()
                .any(is_unanswered)
                .then_some(("bad", "verdicts.unanswered")),
        };
        // An earlier "keep" must not look like leave to ship.
        let is_in_force = !retracted && (one.objects() || !outdated && card.objector.is_none());
        verdict(page, one, is_in_force, status);
    });
    put!(page, "</section>");
}

pub(super) fn qa(page: &mut Page<'_>, state: &ProjectState, card: &Card) {
    // That there is none is among the blockers.
    if card.damage.hides_qa() || state.review.is_none() && state.approval.is_none() {
        return;
    }
    let (words, holds) = (page.words, card.qa == Status::Current);
    page.panel("", "qa.title");
    if let Some(given) = &state.approval {
        let (tone, text) =
            if card.is_approved { ("good", "qa.approved") } else { ("warn", "qa.approval_stale") };
        put!(page, r#"<p class="callout {}">{}"#, tone, words.get(text));
        put!(page, "<small>{}</small></p>", words.date(&given.recorded));
    }
    let Some(review) = &state.review else { return put!(page, "</section>") };
    let (tone_of_reviewer, reviewer) = match review.authority() {
        Authority::Confirmed => ("info", "qa.by_owner"),
        Authority::Relayed => ("info", "qa.by_user"),
        _ => ("warn", "qa.by_agent"),
    };
    put!(page, "<p>");
    page.keyword_chip("qa_status", card.qa);
    page.element("small", words.date(&review.recorded));
    put!(page, r#"</p><p class="callout {}">{}"#, tone_of_reviewer, words.get(reviewer));
    review.reviewer.source_ref.iter().for_each(|source| page.element("small", source));
    put!(page, "</p>");
    if card.qa == Status::Stale {
        page.note(words.get("qa.stale"));
    }
    put!(page, r#"<dl class="checks">"#);
    for (&check, answer) in &review.checks {
        put!(page, "<dt>{} ", words.keyword("check", check));
        let tone =
            if holds || answer.status == Outcome::Fail { tone(answer.status) } else { "plain" };
        page.chip(tone, words.keyword("outcome", answer.status));
        put!(page, "</dt><dd>{}</dd>", answer.evidence);
    }
    if !review.limitations.is_empty() {
        page.element("dt", words.get("qa.limitations"));
    }
    review.limitations.iter().for_each(|limitation| page.element("dd", limitation));
    put!(page, "</dl></section>");
}

/// Says whose verdict it is and, for a client's, which package it answers.
pub(super) fn speaker(page: &mut Page<'_>, verdict: &Verdict) {
    page.speaker(verdict.rank());
    if let Some(round) = verdict.round {
        page.chip("plain", fill!(page.words, "verdicts.round", number = round));
    }
}

/// `status` is the tone and the key of a chip that says what has become of the verdict.
fn verdict(
    page: &mut Page<'_>,
    verdict: &Verdict,
    is_in_force: bool,
    status: Option<(&'static str, &'static str)>,
) {
    let (words, item, rank) = (page.words, &verdict.item, verdict.rank());
    let is_void = matches!(status, Some(("void", _)));
    put!(page, r#"<div class="{}{}"><p>"#, voice(rank), if is_void { " void" } else { "" });
    match item.decision {
        Some(decision) => {
            let tone = if is_in_force && rank != Rank::Agent { tone(decision) } else { "plain" };
            page.chip(tone, words.keyword("decision", decision));
        }
        None => page.chip("plain", words.get("verdicts.retraction")),
    }
    put!(page, "<b>{}</b> ", words.target(item.target.as_deref().unwrap_or_default()));
    speaker(page, verdict);
    page.chip_if(item.standing && !is_void, "info", "verdicts.standing");
    status.iter().for_each(|(tone, key)| page.chip(tone, words.get(key)));
    put!(page, r#"</p><p class="reason">{}</p>"#, item.reason);
    put!(page, "<small>{} · {}", verdict.id, words.date(&verdict.recorded));
    verdict.client.iter().for_each(|client| put!(page, " · {}", client.0));
    if let Some(id) = &item.retracts {
        put!(page, " · {}", fill!(words, "verdicts.retracts", id = id));
    }
    verdict.reviewer.source_ref.iter().for_each(|source| put!(page, " · {}", source));
    put!(page, "</small></div>");
}
