//! The QA and the verdicts, each with whose judgement it claims to be.

use std::collections::BTreeSet;

use hermes_studio_policy::Refusal;
use hermes_studio_policy::qa::{Outcome, Status};
use hermes_studio_policy::verdicts::{Decision, Provenance, Verdict};

use super::html::Page;
use super::words::Words;
use crate::ops::facts::{Facts, Judgement};
use crate::package::{check_name, outcome_name};
use crate::store::Store;

/// How many of a project's latest verdicts are shown unfolded.
const UNFOLDED: usize = 8;

/// What holds across projects, since any of them may retract another's verdict.
pub(super) struct Verdicts {
    retracted: BTreeSet<String>,
    standing: Vec<Verdict>,
}

impl Verdicts {
    /// A log that cannot be read is passed over: its project is among the problems.
    pub(super) fn read(store: &Store) -> Result<Self, Refusal> {
        let (mut retracted, mut standing) = (BTreeSet::new(), Vec::new());
        let slugs = store.list()?.0;
        let logs = slugs.iter().filter_map(|slug| store.verdicts(slug).ok());
        for verdict in logs.flat_map(|log| log.verdicts) {
            retracted.extend(verdict.item.retracts.clone());
            if verdict.item.standing && verdict.reviewer.provenance == Provenance::User {
                standing.push(verdict);
            }
        }
        standing.retain(|verdict| !retracted.contains(&verdict.id));
        Ok(Self { retracted, standing })
    }

    pub(super) fn awaits_answer(&self, judgement: &Judgement) -> bool {
        judgement.unanswered && !self.retracted.contains(&judgement.verdict.id)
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

    pub(super) fn of_project(&self, page: &mut Page<'_>, facts: &Facts) {
        if facts.verdicts.is_empty() {
            return;
        }
        let words = page.words;
        page.panel("", words.say("Verdicts", "Вердикты"));
        let (earlier, latest) =
            facts.verdicts.split_at(facts.verdicts.len().saturating_sub(UNFOLDED));
        self.list(page, latest);
        if !earlier.is_empty() {
            put!(
                page,
                "<details><summary>{} <small>{}</small></summary>",
                words.say("Earlier", "Более ранние"),
                earlier.len()
            );
            self.list(page, earlier);
            put!(page, "</details>");
        }
        put!(page, "</section>");
    }

    fn list(&self, page: &mut Page<'_>, judgements: &[Judgement]) {
        let words = page.words;
        put!(page, r#"<ul class="verdicts">"#);
        for judgement in judgements.iter().rev() {
            let retracted = self.retracted.contains(&judgement.verdict.id);
            let marks = [
                (retracted, ("plain", words.say("retracted", "отозван"))),
                (
                    !retracted && judgement.verdict.item.standing,
                    ("info", words.say("standing", "постоянное правило")),
                ),
                (
                    judgement.outdated,
                    (
                        "plain",
                        words.say("outdated: the work has changed", "устарел: работа изменилась"),
                    ),
                ),
                (self.awaits_answer(judgement), ("bad", words.say("unanswered", "без ответа"))),
            ];
            let marks: Vec<_> =
                marks.into_iter().filter_map(|(applies, mark)| applies.then_some(mark)).collect();
            verdict(page, &judgement.verdict, &marks, retracted);
        }
        put!(page, "</ul>");
    }
}

pub(super) fn qa(page: &mut Page<'_>, facts: &Facts) {
    let words = page.words;
    page.panel("", words.say("Quality check", "Проверка качества"));
    let Some(review) = &facts.review else {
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
    page.chip(words.qa(facts.qa));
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
    if facts.qa == Status::Stale {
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
