//! The form of arguments.

use hermes_studio_core::forms;
use hermes_studio_core::ops::Create;
use hermes_studio_policy::egress::qa::{Check, Outcome};
use hermes_studio_policy::gates::NewCost;
use hermes_studio_policy::{Code, Keyword};
use serde_json::json;

use crate::refused;
use crate::samples::{agent, checks, craft, item, money, says, user};

#[test]
fn a_cost_is_positive_and_says_what_it_paid_for() {
    assert_eq!(forms::check_cost(&cost("0.000001", &"я".repeat(4000))), Ok(()));
    refused(forms::check_cost(&cost("0", "кадр")), Code::InvalidArgument, "`amount` is 0");
    refused(forms::check_cost(&cost("1", " ")), Code::InvalidArgument, "`description`");
    refused(forms::check_cost(&cost("1", &"я".repeat(4001))), Code::TooLarge, "`description`");
}

fn cost<'a>(amount: &str, description: &'a str) -> NewCost<'a> {
    NewCost { amount: money(amount), currency: None, description }
}

#[test]
fn all_five_checks_are_needed_and_only_two_may_not_apply() {
    for &check in Check::ALL {
        let mut checks = checks(check, Outcome::NotApplicable, "Здесь этого нет");
        let optional = matches!(check, Check::FactsAndSources | Check::RightsAndPrivacy);
        assert_eq!(forms::check_qa(&checks, &[]).is_ok(), optional, "{check}");
        checks.remove(&check);
        refused(
            forms::check_qa(&checks, &[]),
            Code::InvalidArgument,
            &format!("`{check}` is missing"),
        );
    }
}

#[test]
fn evidence_is_concrete() {
    let check =
        |evidence: &str| forms::check_qa(&checks(Check::Delivery, Outcome::Pass, evidence), &[]);
    assert_eq!((check(&"я".repeat(12)), check(&"я".repeat(4000))), (Ok(()), Ok(())));
    refused(check(&format!(" {} ", "я".repeat(11))), Code::InvalidArgument, "at least 12");
    refused(check(&"я".repeat(4001)), Code::TooLarge, "checks.delivery.evidence");
    refused(check("LOOKED  at\ncraft"), Code::InvalidArgument, "same `evidence` as `craft`");
    refused(
        forms::check_qa(&craft(Outcome::Pass), &["я".repeat(4001)]),
        Code::TooLarge,
        "limitations",
    );
}

#[test]
fn an_item_is_a_verdict_with_a_reason_or_a_retraction() {
    for good in [
        says("keep", "post"),
        json!({"retracts": "V1"}),
        json!({"retracts": "V1", "target": "post", "decision": "keep"}),
    ] {
        assert_eq!(forms::check_item(&item(good), &agent()), Ok(()));
    }
    for (bad, field) in [
        (json!({}), "no `target`"),
        (json!({"decision": "keep"}), "no `target`"),
        (json!({"target": "post"}), "no `decision`"),
        (json!({"retracts": "V1", "decision": "keep"}), "no `target`"),
        (json!({"retracts": "V1", "standing": true}), "no `target`"),
        (json!({"retracts": "V1", "reason": " "}), "`reason`"),
    ] {
        refused(forms::check_item(&item(bad), &user()), Code::InvalidArgument, field);
    }
}

#[test]
fn a_project_needs_a_title_and_a_brief() {
    let check = |title: &str, brief: &str| {
        Create { title: title.into(), brief: brief.into(), ..Create::default() }.check()
    };
    assert_eq!(check(&"я".repeat(200), &"я".repeat(131_072)), Ok(()));
    refused(check(" ", "a"), Code::InvalidArgument, "`title`");
    refused(check("a", " "), Code::InvalidArgument, "`brief`");
    refused(check(&"я".repeat(201), "a"), Code::TooLarge, "`title`");
    refused(check("a", &"я".repeat(131_073)), Code::TooLarge, "`brief`");
}
