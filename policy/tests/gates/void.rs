//! Striking out a cost, which always needs the owner's consent.

use hermes_studio_policy::authority::consent::Consent::{self, Accepted, NotWanted, Wanted};
use hermes_studio_policy::gates::{self, Ruling};
use hermes_studio_policy::model::budget::Money;
use hermes_studio_policy::{Code, Result, Section};
use serde_json::json;

use crate::owner::question;
use crate::project::{NOW, Project};
use crate::{conflicts, missing, refused, stale};

fn spent() -> Project {
    let mut project = Project::new();
    ["1.5", "2"].into_iter().for_each(|amount| project.spend(amount, None));
    project
}

fn void(project: &Project, id: &str, consent: Consent) -> Result<Ruling> {
    gates::void_cost(project, id, Some("Возврат"), consent, Some(&project.seen()))
}

#[test]
fn a_cost_is_voided_only_when_the_owner_accepts_the_question_about_it() {
    let mut project = spent();
    let asked = question(void(&project, "C1", NotWanted));
    assert_eq!(question(void(&project, "C1", Wanted)), asked);
    refused(void(&project, "C2", Accepted(asked.digest)), Code::Conflict, "was shown");
    project.apply(void(&project, "C1", Accepted(asked.digest))).unwrap();
    assert_eq!(
        project.json(Section::Costs)["costs"][0]["voided"],
        json!({"by": "owner", "reason": "Возврат", "recorded": NOW})
    );
    assert_eq!(project.apply(void(&project, "C1", NotWanted)), Ok(vec![]));
}

#[test]
fn the_question_shows_the_cost_and_the_reason_and_the_hint_gives_the_command() {
    let asked = question(void(&spent(), " c1", Wanted));
    assert!(asked.otherwise.ends_with("hermes-studio budget void mayak C1"), "{asked:?}");
    let text = asked.text;
    assert!(text.starts_with("Strike out this cost?\n"), "{text}");
    assert!(text.ends_with("«Маяк»\n\nC1: 1.5 USD\n> «кадр»\nReason:\n> «Возврат»"), "{text}");
}

#[test]
fn an_unknown_cost_or_a_stale_revision_is_refused_before_the_question() {
    let project = spent();
    for (consent, way) in [(NotWanted, "read_project"), (crate::COMMAND_LINE, "status mayak")] {
        assert!(missing(void(&project, "C3", consent), "C1, C2").hint.contains(way));
    }
    conflicts(&project, gates::void_cost(&project, "C1", None, Wanted, Some(&stale())));
}

#[test]
fn an_acceptance_outlasts_other_changes_but_not_one_to_its_cost() {
    let mut project = spent();
    let (seen, accepted) =
        (project.seen(), Accepted(question(void(&project, "C1", Wanted)).digest));
    project.spend("3", None);
    assert!(gates::void_cost(&project, "C1", Some("Возврат"), accepted, Some(&seen)).is_ok());
    for (field, value) in [("amount", "15"), ("id", "C9")] {
        project.edit(Section::Costs, |log| log["costs"][0][field] = json!(value));
        refused(void(&project, "C1", accepted), Code::Conflict, "was shown");
    }
}

#[test]
fn only_a_negative_amount_is_pointed_to_void() {
    for (amount, is_pointed) in [("-1", true), ("1e16", false), ("-", false)] {
        let refusal = refused(Money::parse("amount", amount), Code::InvalidArgument, amount);
        assert_eq!(refusal.hint.contains("\"void\""), is_pointed, "{amount}");
    }
}
