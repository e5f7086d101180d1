//! The QA and the verdicts, each with whose judgement it claims to be.

use std::collections::BTreeSet;

use hermes_studio_policy::Result;
use hermes_studio_policy::findings::Warning;
use hermes_studio_policy::package::{check_name, outcome_name};
use hermes_studio_policy::qa::{Outcome, Status};
use hermes_studio_policy::taste::{Retractions, is_standing};
use hermes_studio_policy::verdicts::{Decision, Provenance, Verdict};

use super::html::Page;
use super::words::Words;
use crate::ops::{DatedVerdict, ProjectState};
use crate::store::Store;

/// How many of a project's latest verdicts are shown unfolded.
const UNFOLDED: usize = 8;

/// What holds across projects, since any of them may retract another's verdict.
pub(super) struct Verdicts {
    retractions: Retractions,
    standing: Vec<Verdict>,
}

impl Verdicts {
    /// A log that cannot be read is skipped: its project is among the problems.
    pub(super) fn read(store: &Store) -> Result<Self> {
        let slugs = store.list()?.0;
        let mut standing: Vec<_> =
            slugs.iter().flat_map(|slug| store.verdicts(slug)).flatten().collect();
        let retractions = Retractions::among(&standing);
        standing.retain(|verdict| is_standing(verdict) && retractions.holds(verdict));
        Ok(Self { retractions, standing })
    }

    /// The ids of the project's objections that are neither answered nor retracted.
    pub(super) fn awaiting_answer<'a>(&self, state: &'a ProjectState) -> BTreeSet<&'a str> {
        let unanswered =
            state.check.structure.warnings.iter().filter_map(|warning| match warning {
                Warning::FeedbackUnresolved { id, .. } => Some(id.as_str()),
                _ => None,
            });
        let mut ids: BTreeSet<_> = unanswered.collect();
        for dated in state.verdicts.iter().filter(|dated| !self.retractions.holds(&dated.verdict)) {
            ids.remove(dated.verdict.id.as_str());
        }
        ids
    }

    pub(super) fn standing(&self, page: &mut Page<'_>) {
        if self.standing.is_empty() {
            return;
        }
        let words = page.words;
        put!(
            page,
            r#"<details class="standing"><summary>{} <small>{}</small></summary><ul class="verdicts">"#,
            words.say(
                "Standing verdicts, for every project",
                "Постоянные правила для всех проектов"
            ),
            self.standing.len()
        );
        for one in &self.standing {
            verdict(page, one, &[], false);
        }
        put!(page, "</ul></details>");
    }

    pub(super) fn of_project(&self, page: &mut Page<'_>, state: &ProjectState) {
        if state.verdicts.is_empty() {
            return;
        }
        let words = page.words;
        page.panel("", words.say("Verdicts", "Вердикты"));
        let (earlier, latest) =
            state.verdicts.split_at(state.verdicts.len().saturating_sub(UNFOLDED));
        let awaiting = self.awaiting_answer(state);
        self.list(page, latest, &awaiting);
        if !earlier.is_empty() {
            put!(
                page,
                "<details><summary>{} <small>{}</small></summary>",
                words.say("Earlier", "Более ранние"),
                earlier.len()
            );
            self.list(page, earlier, &awaiting);
            put!(page, "</details>");
        }
        put!(page, "</section>");
    }

    fn list(&self, page: &mut Page<'_>, verdicts: &[DatedVerdict], awaiting: &BTreeSet<&str>) {
        let words = page.words;
        put!(page, r#"<ul class="verdicts">"#);
        for dated in verdicts.iter().rev() {
            let retracted = !self.retractions.holds(&dated.verdict);
            let marks = [
                (retracted, ("plain", words.say("retracted", "отозван"))),
                (
                    !retracted && dated.verdict.item.standing,
                    ("info", words.say("standing", "постоянное правило")),
                ),
                (
                    dated.outdated,
                    (
                        "plain",
                        words.say("outdated: the work has changed", "устарел: работа изменилась"),
                    ),
                ),
                (
                    awaiting.contains(dated.verdict.id.as_str()),
                    ("bad", words.say("unanswered", "без ответа")),
                ),
            ];
            let marks: Vec<_> =
                marks.into_iter().filter_map(|(applies, mark)| applies.then_some(mark)).collect();
            verdict(page, &dated.verdict, &marks, retracted);
        }
        put!(page, "</ul>");
    }
}

pub(super) fn qa(page: &mut Page<'_>, state: &ProjectState) {
    let words = page.words;
    page.panel("", words.say("Quality check", "Проверка качества"));
    let Some(review) = &state.review else {
        page.note(words.say("None has been recorded.", "Ещё не проводилась."));
        return put!(page, "</section>");
    };
    let (tone, who) = match review.reviewer.provenance {
        Provenance::User => (
            "info",
            words.say(
                "Your review, as the agent reported it. The server cannot tell who wrote it.",
                "Ваша оценка, записанная со слов агента. Сервер не может установить автора.",
            ),
        ),
        _ => (
            "warn",
            words.say(
                "Self-review: the agent judged its own work. It is not independent.",
                "Самопроверка: агент оценивал свою работу сам. Это не независимая оценка.",
            ),
        ),
    };
    put!(page, "<p>");
    page.chip(words.qa(state.check.qa));
    put!(
        page,
        r#"<small>{}</small></p><p class="callout {}">{}"#,
        words.date(&review.recorded),
        tone,
        who
    );
    if let Some(source) = &review.reviewer.source_ref {
        put!(page, "<small>{}</small>", source);
    }
    put!(page, "</p>");
    if state.check.qa == Status::Stale {
        page.note(words.say(
            "These findings no longer hold for the work as it is.",
            "К нынешнему состоянию работы эти выводы уже не относятся.",
        ));
    }
    put!(page, r#"<dl class="checks">"#);
    for (&check, answer) in &review.checks {
        put!(page, "<dt>{} ", check_name(words.0, check));
        let tone = match answer.status {
            Outcome::Pass => "good",
            Outcome::Fail => "bad",
            _ => "plain",
        };
        page.chip((tone, outcome_name(words.0, answer.status)));
        put!(page, "</dt><dd>{}</dd>", answer.evidence);
    }
    if !review.limitations.is_empty() {
        put!(page, "<dt>{}</dt>", words.say("Limitations", "Ограничения"));
    }
    for limitation in &review.limitations {
        put!(page, "<dd>{}</dd>", limitation);
    }
    put!(page, "</dl></section>");
}

fn verdict(page: &mut Page<'_>, verdict: &Verdict, marks: &[(&'static str, &str)], struck: bool) {
    let (words, item) = (page.words, &verdict.item);
    put!(page, r#"<li class="{}"><p>"#, if struck { "void" } else { "" });
    page.chip(match item.decision {
        Some(Decision::Keep) => ("good", words.say("keep", "оставить")),
        Some(Decision::Reject) => ("bad", words.say("reject", "отклонить")),
        Some(_) => ("warn", words.say("revise", "доработать")),
        None => ("plain", words.say("retraction", "отзыв вердикта")),
    });
    put!(page, "<b>{}</b> ", words.target(item.target.as_deref().unwrap_or_default()));
    page.chip(words.provenance(verdict.reviewer.provenance));
    marks.iter().for_each(|mark| page.chip(*mark));
    put!(
        page,
        r#"</p><p class="reason">{}</p><small>{} · {}"#,
        item.reason,
        verdict.id,
        words.date(&verdict.recorded)
    );
    if let Some(id) = &item.retracts {
        put!(page, " · {} {}", words.say("retracts", "отзывает"), id);
    }
    if let Some(source) = &verdict.reviewer.source_ref {
        put!(page, " · {}", source);
    }
    put!(page, "</small></li>");
}

impl Words {
    pub(super) fn provenance(self, provenance: Provenance) -> (&'static str, &'static str) {
        match provenance {
            Provenance::User => ("plain", self.say("yours, as reported", "ваш, со слов агента")),
            _ => ("warn", self.say("self-review", "самопроверка")),
        }
    }
}
