//! The steps by which the agent and the owner speak, and what comes of their words.

use hermes_studio_policy::authority::Authority;
use hermes_studio_policy::authority::consent::Consent;
use hermes_studio_policy::authority::objections::{self, StudioVerdicts, Subject};
use hermes_studio_policy::authority::verdicts::Reviewer;
use hermes_studio_policy::egress::qa::Outcome;
use hermes_studio_policy::gates::{self, NewQa, Ruling};
use hermes_studio_policy::{Keyword, Question, QuestionHash, Result, Section, Slug};
use serde_json::Value;

use crate::project::Project;

use crate::samples::{agent, craft, item, user};

pub(crate) const PICTURE: &str = "deliverables/a.png";

/// Every pair of an earlier and a later authority, and whether the later undoes the earlier.
pub(crate) fn pairs() -> impl Iterator<Item = (Authority, Authority, bool)> {
    let ranked = || Authority::ALL.iter().copied().enumerate();
    ranked().flat_map(move |(a, first)| ranked().map(move |(b, then)| (first, then, b >= a)))
}

pub(crate) fn owner() -> Reviewer {
    Reviewer::owner(None).unwrap()
}

/// The question that a gate returned.
#[track_caller]
pub(crate) fn question<T>(outcome: Result<Ruling<T>>) -> Question {
    let Ruling::Ask(question) = outcome.unwrap() else { panic!("Nothing was asked.") };
    question
}

/// The hash of a question that no other test asks.
pub(crate) fn another_question() -> QuestionHash {
    question(approve(&Project::named("another", &[]), Consent::Wanted)).digest
}

/// Runs a gate as a front end does whose user accepts every question.
pub(crate) fn accepting<T>(gate: impl Fn(Consent) -> Result<Ruling<T>>) -> Result<Ruling<T>> {
    gate(Consent::Accepted(question(gate(Consent::Wanted)).digest))
}

/// What the gate says to these verdicts in the owner's name.
pub(crate) fn feedback(project: &Project, items: &[Value], consent: Consent) -> Result<Ruling> {
    let items: Vec<_> = items.iter().cloned().map(item).collect();
    gates::feedback(project, &items, &owner(), consent, &project.seen())
}

/// What the gate says to a QA in the owner's name, in which only the craft may fail.
pub(crate) fn qa(project: &Project, outcome: Outcome, consent: Consent) -> Result<Ruling> {
    let new = NewQa { checks: &craft(outcome), limitations: &[], reviewer: &owner() };
    gates::qa(project, &new, consent, &project.seen())
}

pub(crate) fn approve(project: &Project, consent: Consent) -> Result<Ruling> {
    gates::approve(project, consent, &project.seen())
}

impl Project {
    /// Another project of the studio, with these files.
    pub(crate) fn named(slug: &str, paths: &[&str]) -> Self {
        let mut project = Self::with(paths);
        project.slug = Slug::parse("slug", slug).unwrap();
        project
    }

    /// Puts the project in a studio with these others, as they are now.
    pub(crate) fn sees(&mut self, others: &[&Self]) {
        let logs = others.iter().map(|other| (other.slug.clone(), Ok(other.verdicts())));
        self.others = Ok(logs.collect());
    }

    /// Records a verdict with this authority.
    pub(crate) fn say(&mut self, authority: Authority, fields: Value) -> Result<Vec<Section>> {
        let items = [fields];
        match authority {
            Authority::Agent => self.judge(&items, &agent()),
            Authority::Relayed => self.judge(&items, &user()),
            _ => self.apply(accepting(|consent| feedback(self, &items, consent))),
        }
    }

    /// Records a QA with this authority.
    pub(crate) fn assess(&mut self, authority: Authority, outcome: Outcome) {
        let written = match authority {
            Authority::Agent => self.review(outcome, &agent()),
            Authority::Relayed => self.review(outcome, &user()),
            _ => self.apply(accepting(|consent| qa(self, outcome, consent))),
        };
        written.unwrap();
    }

    /// Records the owner's approval.
    pub(crate) fn approve(&mut self) -> Vec<Section> {
        self.apply(accepting(|consent| approve(self, consent))).unwrap()
    }

    /// The objections that stand: a verdict's id, or the authority of a failed QA.
    pub(crate) fn objections(&self) -> Vec<String> {
        let standing = objections::standing(self, &StudioVerdicts::beside(self).unwrap()).unwrap();
        let name = |objection: objections::Objection| match objection.subject {
            Subject::File { .. } => objection.id,
            Subject::Qa => format!("{} QA", objection.rank.authority()),
        };
        standing.into_iter().map(name).collect()
    }
}
