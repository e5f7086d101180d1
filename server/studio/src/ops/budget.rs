//! `project_budget`, and the owner's own decisions about money.

use hermes_studio_policy::budget::{self, Currency, Money, Totals};
use hermes_studio_policy::{Permit, Refusal, Revision};
use serde_json::{Value, json};

use crate::clock;
use crate::settings::Settings;
use crate::store::records::{Budget, CostLog};
use crate::store::{Project, Transaction};

pub(super) fn get(settings: &Settings, project: &Project<'_>) -> Result<Value, Refusal> {
    let mut result = json!(totals(settings, project)?);
    result["revision"] = json!(project.revision()?);
    Ok(result)
}

pub(super) fn record(
    settings: &Settings,
    mut tx: Transaction<'_>,
    (amount, currency): (Money, Option<&Currency>),
    description: &str,
    expected: &Revision,
) -> Result<Value, Refusal> {
    let (own, mut log) = (load(settings, &tx)?.currency, tx.list::<CostLog>()?);
    let currency = currency.unwrap_or(&own).clone();
    let is_foreign = currency != own;
    let permit = budget::record(
        &mut log.costs,
        (amount, currency),
        description,
        &clock::now(),
        tx.claim(expected),
    )?;
    tx.put(&log)?;

    let totals = totals(settings, &tx)?;
    let mut note = String::from("This is only a record: it pays for nothing and permits nothing.");
    if is_foreign {
        note += " The cost is totalled in `other_currencies`, and is not compared with the cap.";
    }
    if totals.over_cap {
        note += " Spending is over the cap: stop, and tell the owner.";
    }
    let mut result = json!(totals);
    result["id"] = json!(log.costs.last().map(|cost| &cost.id));
    result["note"] = note.into();
    tx.commit(permit, result)
}

pub(super) fn lower_cap(
    settings: &Settings,
    tx: Transaction<'_>,
    cap: Money,
    expected: &Revision,
) -> Result<Value, Refusal> {
    let permit = budget::lower_cap(&tx.slug, load(settings, &tx)?.cap, cap, tx.claim(expected))?;
    change_cap(settings, tx, (cap, permit), "agent", None)
}

pub(super) fn set_cap(
    settings: &Settings,
    tx: Transaction<'_>,
    cap: Money,
    reason: Option<&str>,
) -> Result<Value, Refusal> {
    change_cap(settings, tx, (cap, budget::owner_decision()), "owner", reason)
}

pub(super) fn void(
    settings: &Settings,
    mut tx: Transaction<'_>,
    id: &str,
    reason: Option<&str>,
) -> Result<Value, Refusal> {
    let mut log = tx.list::<CostLog>()?;
    let Some(cost) = log.costs.iter_mut().find(|cost| cost.id.eq_ignore_ascii_case(id.trim()))
    else {
        let hint = format!("`hermes-studio status {}` lists the costs.", tx.slug);
        return Err(Refusal::not_found("cost", id, log.costs.iter().map(|cost| &cost.id), &hint));
    };
    if cost.voided.is_none() {
        cost.voided = Some(json!({"by": "owner", "reason": reason, "recorded": clock::now()}));
        tx.put(&log)?;
    }
    let result = json!(totals(settings, &tx)?);
    tx.commit(budget::owner_decision(), result)
}

pub(super) fn totals(settings: &Settings, project: &Project<'_>) -> Result<Totals, Refusal> {
    let Budget { currency, cap, .. } = load(settings, project)?;
    Ok(budget::totals(&currency, cap, &project.list::<CostLog>()?.costs))
}

fn change_cap(
    settings: &Settings,
    mut tx: Transaction<'_>,
    (cap, permit): (Money, Permit),
    by: &str,
    reason: Option<&str>,
) -> Result<Value, Refusal> {
    let mut budget = load(settings, &tx)?;
    if budget.cap != cap {
        budget.changes.push(json!({"from": budget.cap, "to": cap, "by": by, "reason": reason, "recorded": clock::now()}));
        budget.cap = cap;
        tx.put(&budget)?;
    }
    let result = json!(totals(settings, &tx)?);
    tx.commit(permit, result)
}

/// A project that was made by hand has the studio's default budget.
fn load(settings: &Settings, project: &Project<'_>) -> Result<Budget, Refusal> {
    Ok(project
        .record()?
        .unwrap_or_else(|| Budget::new(settings.currency.clone(), settings.default_cap)))
}
