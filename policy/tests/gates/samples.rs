//! Arguments for the gates, and the steps that bring a project to where a test starts.

use hermes_studio_policy::authority::consent::Consent;
use hermes_studio_policy::authority::verdicts::{Item, Provenance, Reviewer, Verdict};
use hermes_studio_policy::egress::qa::{Answer, Check, Checks, Outcome};
use hermes_studio_policy::gates::facts::Facts;
use hermes_studio_policy::gates::{self, NewCost, NewQa};
use hermes_studio_policy::model::budget::{Currency, Money};
use hermes_studio_policy::model::records::{FeedbackLog, Format, Record};
use hermes_studio_policy::model::stage::Stage;
use hermes_studio_policy::{Keyword, Result, Section};
use serde_json::{Value, from_value, json};

use crate::project::Project;

pub(crate) const POST: &str = "deliverables/post.md";

/// `tasks.json`, of whose content the policy knows nothing.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Tasks {
    format: Format,
    pub(crate) tasks: Vec<Value>,
}

impl Record for Tasks {
    const SECTION: Section = Section::Tasks;
}

pub(crate) fn money(text: &str) -> Money {
    Money::parse("amount", text).unwrap()
}

pub(crate) fn currency(text: &str) -> Currency {
    Currency::parse("currency", text).unwrap()
}

/// Five passing checks, but for one.
pub(crate) fn checks(check: Check, status: Outcome, evidence: &str) -> Checks {
    let pass = |&check| (check, Answer::new(Outcome::Pass, format!("Looked at {check}")));
    let mut checks: Checks = Check::ALL.iter().map(pass).collect();
    checks.insert(check, Answer::new(status, evidence.into()));
    checks
}

pub(crate) fn craft(status: Outcome) -> Checks {
    checks(Check::Craft, status, "Один кадр, одно движение")
}

pub(crate) fn agent() -> Reviewer {
    Reviewer::new(Provenance::AgentSelfReview, None).unwrap()
}

pub(crate) fn user() -> Reviewer {
    Reviewer::new(Provenance::User, Some("1 мая: «да»".into())).unwrap()
}

pub(crate) fn item(mut fields: Value) -> Item {
    fields.as_object_mut().unwrap().entry("reason").or_insert("Почему".into());
    from_value(fields).unwrap()
}

pub(crate) fn says(decision: &str, target: &str) -> Value {
    json!({"decision": decision, "target": target})
}

/// A verdict as a log holds it.
pub(crate) fn verdict(id: &str, fields: Value, reviewer: &Reviewer) -> Verdict {
    let mut stored = json!(item(fields));
    (stored["id"], stored["recorded"]) = (json!(id), json!("today"));
    stored["provenance"] = json!(reviewer.provenance);
    from_value(stored).unwrap()
}

impl Project {
    /// A project with a post and these files, which has passed its QA and is `ready`.
    pub(crate) fn ready(paths: &[&str]) -> Self {
        let mut project = Self::with(&[paths, &[POST]].concat());
        project.review(Outcome::Pass, &user()).unwrap();
        project.set_stage(Stage::Ready).unwrap();
        project
    }

    pub(crate) fn set_stage(&mut self, stage: Stage) -> Result<Vec<Section>> {
        self.apply(gates::set_stage(self, stage, &self.seen()))
    }

    /// Records a QA in which only the craft may fail.
    pub(crate) fn review(&mut self, outcome: Outcome, reviewer: &Reviewer) -> Result<Vec<Section>> {
        let new = NewQa { checks: &craft(outcome), limitations: &[], reviewer };
        self.apply(gates::qa(self, &new, Consent::NotWanted, &self.seen()))
    }

    pub(crate) fn judge(&mut self, items: &[Value], reviewer: &Reviewer) -> Result<Vec<Section>> {
        let items: Vec<_> = items.iter().cloned().map(item).collect();
        self.apply(gates::feedback(self, &items, reviewer, Consent::NotWanted, &self.seen()))
    }

    /// Gives the manifest's field this value, through the gate.
    pub(crate) fn update(&mut self, field: &str, value: Value) -> Result<Vec<Section>> {
        let mut manifest = json!(self.manifest()?);
        manifest[field] = value;
        self.apply(gates::update(self, from_value(manifest).unwrap(), &self.seen()))
    }

    pub(crate) fn verdicts(&self) -> Vec<Verdict> {
        self.list::<FeedbackLog>().unwrap().verdicts
    }

    /// Gives the project a task `T1`, `T2`, ... in each of these statuses, in place of any others.
    pub(crate) fn list_tasks(&mut self, statuses: &[&str]) {
        let task =
            |(number, status)| json!({"id": format!("T{number}"), "title": "a", "status": status});
        let list = json!({"format": 1, "tasks": Vec::from_iter((1..).zip(statuses).map(task))});
        let written = self.apply(gates::working_record(
            self,
            Some(&from_value::<Tasks>(list).unwrap()),
            None,
        ));
        assert_eq!(written, Ok(vec![Section::Tasks]));
    }

    pub(crate) fn spend(&mut self, amount: &str, code: Option<&str>) {
        let code = code.map(currency);
        let cost =
            NewCost { amount: money(amount), currency: code.as_ref(), description: "кадр" };
        let written = self.apply(gates::record_cost(self, &cost, &self.seen()));
        assert_eq!(written, Ok(vec![Section::Costs]));
    }
}
