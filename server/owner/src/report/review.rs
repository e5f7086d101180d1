//! The QA and the verdicts, each shown with who is said to have given it.

use std::collections::BTreeSet;

use hermes_studio_core::Studio;
use hermes_studio_core::findings::Warning;
use hermes_studio_core::ops::{DatedVerdict, ProjectState};
use hermes_studio_policy::Result;
use hermes_studio_policy::authority::approval;
use hermes_studio_policy::authority::objections::StudioVerdicts;
use hermes_studio_policy::authority::taste::is_standing;
use hermes_studio_policy::authority::verdicts::Verdict;
use hermes_studio_policy::authority::{Authority, Rank};
use hermes_studio_policy::egress::qa::Status;

use super::html::Page;

/// How many of a project's latest verdicts are shown unfolded.
const MAX_UNFOLDED: usize = 8;

/// The verdicts of all projects are read together, since one project may retract another's.
pub(super) struct Verdicts {
    pub(super) studio: StudioVerdicts,
    standing: Vec<Verdict>,
}

impl Verdicts {
    /// A log that cannot be read is skipped: its project is among the problems.
    pub(super) fn read(studio: &Studio) -> Result<Self> {
        let logs = studio.verdict_logs()?.into_iter();
        let logs: Vec<_> = logs.filter_map(|(slug, log)| Some((slug, log.ok()?))).collect();
        let studio = studio.verdicts()?;
        let mut standing: Vec<_> = logs.into_iter().flat_map(|(_, log)| log).collect();
        standing.retain(|verdict| is_standing(verdict) && studio.retractions.holds(verdict));
        standing.sort_by_key(|verdict| std::cmp::Reverse(verdict.authority()));
        Ok(Self { studio, standing })
    }

    pub(super) fn standing(&self, page: &mut Page<'_>) {
        if self.standing.is_empty() {
            return;
        }
        put!(page, r#"<details class="drawer">"#);
        page.summary(page.words.get("verdicts.all_standing"), self.standing.len());
        put!(page, r#"<ul class="verdicts">"#);
        self.standing.iter().for_each(|one| verdict(page, one, false, |_| {}));
        put!(page, "</ul></details>");
    }

    pub(super) fn of_project(&self, page: &mut Page<'_>, state: &ProjectState) {
        if state.verdicts.is_empty() {
            return;
        }
        page.panel("", "verdicts.title");
        let (earlier, latest) =
            state.verdicts.split_at(state.verdicts.len().saturating_sub(MAX_UNFOLDED));
        let unanswered = unanswered(state);
        self.list(page, latest, &unanswered);
        if !earlier.is_empty() {
            put!(page, "<details>");
            page.summary(page.words.get("verdicts.earlier"), earlier.len());
            self.list(page, earlier, &unanswered);
            put!(page, "</details>");
        }
        put!(page, "</section>");
    }

    fn list(&self, page: &mut Page<'_>, verdicts: &[DatedVerdict], unanswered: &BTreeSet<&str>) {
        put!(page, r#"<ul class="verdicts">"#);
        for dated in verdicts.iter().rev() {
            let (one, retracted) = (&dated.verdict, dated.retracted);
            verdict(page, one, retracted, |page| {
                page.chip_if(retracted, "plain", "verdicts.retracted");
                page.chip_if(!retracted && one.item.standing, "info", "verdicts.standing");
                page.chip_if(dated.outdated, "plain", "verdicts.outdated");
                page.chip_if(unanswered.contains(one.id.as_str()), "bad", "verdicts.unanswered");
            });
        }
        put!(page, "</ul>");
    }
}

/// The ids of the project's objections that are neither answered nor retracted.
fn unanswered(state: &ProjectState) -> BTreeSet<&str> {
    let unresolved = state.check.structure.warnings.iter().filter_map(|warning| match warning {
        Warning::FeedbackUnresolved { id, .. } => Some(id.as_str()),
        _ => None,
    });
    unresolved.collect()
}

pub(super) fn qa(page: &mut Page<'_>, state: &ProjectState) {
    let words = page.words;
    page.panel("", "qa.title");
    if let Some(given) = &state.approval {
        let (tone, text) = match state.check.approval {
            approval::Status::Current => ("good", "qa.approved"),
            _ => ("warn", "qa.approval_stale"),
        };
        put!(page, r#"<p class="callout {}">{}"#, tone, words.get(text));
        page.element("small", words.date(&given.recorded));
        put!(page, "</p>");
    }
    let Some(review) = &state.review else {
        page.note(words.get("qa.none"));
        return put!(page, "</section>");
    };
    let (tone, reviewer) = match review.authority() {
        Authority::Confirmed => ("good", "qa.by_owner"),
        Authority::Relayed => ("info", "qa.by_user"),
        _ => ("warn", "qa.by_agent"),
    };
    put!(page, "<p>");
    page.keyword_chip("qa_status", state.check.qa);
    page.element("small", words.date(&review.recorded));
    put!(page, r#"</p><p class="callout {}">{}"#, tone, words.get(reviewer));
    if let Some(source) = &review.reviewer.source_ref {
        page.element("small", source);
    }
    put!(page, "</p>");
    if state.check.qa == Status::Stale {
        page.note(words.get("qa.stale"));
    }
    put!(page, r#"<dl class="checks">"#);
    for (&check, answer) in &review.checks {
        put!(page, "<dt>{} ", words.keyword("check", check));
        page.keyword_chip("outcome", answer.status);
        put!(page, "</dt><dd>{}</dd>", answer.evidence);
    }
    if !review.limitations.is_empty() {
        page.element("dt", words.get("qa.limitations"));
    }
    review.limitations.iter().for_each(|limitation| page.element("dd", limitation));
    put!(page, "</dl></section>");
}

/// Writes the chip that says whose word something is.
pub(super) fn speaker(page: &mut Page<'_>, rank: Rank) {
    match rank {
        Rank::Agent => page.keyword_chip("authority", Authority::Agent),
        Rank::Client => page.chip("info", page.words.get("verdicts.by_client")),
        Rank::Owner(authority) => page.keyword_chip("authority", authority),
    }
}

/// Writes one verdict as a list item. `chips` adds to the chips that every verdict has.
fn verdict(page: &mut Page<'_>, verdict: &Verdict, retracted: bool, chips: impl Fn(&mut Page<'_>)) {
    let (words, item) = (page.words, &verdict.item);
    put!(page, r#"<li class="{}"><p>"#, if retracted { "void" } else { "" });
    match item.decision {
        Some(decision) => page.keyword_chip("decision", decision),
        None => page.chip("plain", words.get("verdicts.retraction")),
    }
    put!(page, "<b>{}</b> ", words.target(item.target.as_deref().unwrap_or_default()));
    speaker(page, verdict.rank());
    verdict.client.iter().for_each(|client| page.chip("plain", &client.0));
    chips(page);
    put!(page, r#"</p><p class="reason">{}</p>"#, item.reason);
    put!(page, "<small>{} · {}", verdict.id, words.date(&verdict.recorded));
    if let Some(id) = &item.retracts {
        put!(page, " · {}", fill!(words, "verdicts.retracts", id = id));
    }
    if let Some(source) = &verdict.reviewer.source_ref {
        put!(page, " · {}", source);
    }
    put!(page, "</small></li>");
}
