//! Costs, and the cap.

use hermes_studio_policy::gates::facts::Facts;
use hermes_studio_policy::gates::{self, NewCost};
use hermes_studio_policy::model::records::CostLog;
use hermes_studio_policy::{Code, Section};
use serde_json::json;

use crate::project::{NOW, Project};
use crate::samples::money;
use crate::{conflicts, missing, refused, stale};

fn cost<'a>(amount: &str, description: &'a str) -> NewCost<'a> {
    NewCost { amount: money(amount), currency: None, description }
}

#[test]
fn a_cost_gets_an_id_of_its_own_and_needs_the_present_revision() {
    let mut project = Project::new();
    (0..3).for_each(|_| project.spend("9", None));
    project.edit(Section::Costs, |log| log["costs"] = json!([log["costs"][2], log["costs"][1]]));
    project.spend("9", None);
    assert_eq!(
        project.json(Section::Costs)["costs"][2],
        json!({"id": "C4", "amount": "9", "currency": "USD", "description": "кадр", "recorded": NOW})
    );
    conflicts(&project, gates::record_cost(&project, &cost("1", "кадр"), &stale()));
}

#[test]
fn only_the_owner_raises_a_cap() {
    let mut project = Project::new();
    let lower = |project: &mut Project, to| {
        project.apply(gates::lower_cap(project, money(to), &project.seen()))
    };
    let refusal =
        refused(lower(&mut project, "5.000001"), Code::InvalidArgument, "No tool raises a cap");
    assert!(refusal.hint.contains("hermes-studio budget set-cap mayak 5.000001"));
    conflicts(&project, gates::lower_cap(&project, money("1"), &stale()));
    assert_eq!(lower(&mut project, "5"), Ok(vec![]));
    assert_eq!(lower(&mut project, "4.999999"), Ok(vec![Section::Budget]));
    refused(lower(&mut project, "5"), Code::InvalidArgument, "above the present 4.999999");
    project
        .apply(gates::owner_set_cap(crate::OWNER, &project, money("50"), Some("Аванс")))
        .unwrap();
    assert_eq!(project.budget().unwrap().cap, money("50"));
    assert_eq!(
        project.json(Section::Budget)["changes"],
        json!([
            {"from": "5", "to": "4.999999", "by": "agent", "reason": null, "recorded": NOW},
            {"from": "4.999999", "to": "50", "by": "owner", "reason": "Аванс", "recorded": NOW},
        ])
    );
}

#[test]
fn the_owner_voids_a_cost_once_and_it_stays_in_the_log() {
    let mut project = Project::new();
    (0..2).for_each(|_| project.spend("1", None));
    let mut void = |id, reason| {
        project.apply(gates::void_cost(&project, id, Some(reason), crate::COMMAND_LINE, None))
    };
    assert_eq!(void(" c2 ", "Возврат"), Ok(vec![Section::Costs]));
    assert_eq!(void("C2", "Ещё раз"), Ok(vec![]));
    missing(void("C3", "Нет"), "C1, C2");
    let costs = project.list::<CostLog>().unwrap().costs;
    assert_eq!(
        Vec::from_iter(costs.iter().map(|cost| cost.void_reason())),
        [None, Some("Возврат")]
    );
}
