//! Costs and the cap. No tool raises a cap: only the gates named `owner_` can.

use super::permit::{Permit, Ruling, check_revision};
use serde_json::json;

use crate::authority::consent::Consent;
use crate::authority::question;
use crate::gates::facts::Facts;
use crate::model::budget::{Cost, Currency, Money};
use crate::model::names::{number_in, position_of};
use crate::model::records::{Budget, CapChange, CostLog};
use crate::{Extra, Owner, Refusal, Result, Revision, Slug};

/// Money that the caller says was spent.
pub struct NewCost<'a> {
    pub amount: Money,
    /// `None` means the currency of the cap.
    pub currency: Option<&'a Currency>,
    pub description: &'a str,
}

impl NewCost<'_> {
    /// Adds the cost to `costs`, with the next free id.
    fn add_to(&self, costs: &mut Vec<Cost>, cap_currency: &Currency, now: &str) {
        let last = costs.iter().map(|cost| number_in(&cost.id)).max();
        costs.push(Cost {
            id: format!("C{}", last.unwrap_or(0) + 1),
            amount: self.amount,
            currency: self.currency.unwrap_or(cap_currency).clone(),
            description: self.description.into(),
            recorded: now.into(),
            voided: None,
            extra: Extra::new(),
        });
    }
}

/// Permits recording a cost. The money is already spent, so the cap does not stop it.
pub fn record_cost(
    project: &impl Facts,
    cost: &NewCost<'_>,
    expected: &Revision,
) -> Result<Permit> {
    let (budget, mut log) = (project.budget()?, project.list::<CostLog>()?);
    check_revision(expected, project.revision()?)?;
    cost.add_to(&mut log.costs, &budget.currency, &project.now());
    Permit::record(project, Some(&log))
}

/// Permits a cap that is no higher than the present one.
pub fn lower_cap(project: &impl Facts, cap: Money, expected: &Revision) -> Result<Permit> {
    let budget = project.budget()?;
    check_revision(expected, project.revision()?)?;
    check_not_raised(project.slug(), budget.cap, cap)?;
    change_cap(project, budget, cap, "agent", None)
}

/// Permits any cap.
pub fn owner_set_cap(
    _: Owner,
    project: &impl Facts,
    cap: Money,
    reason: Option<&str>,
) -> Result<Permit> {
    change_cap(project, project.budget()?, cap, "owner", reason)
}

/// Permits voiding a cost, which always needs the owner's consent. The cost stays in the log.
pub fn void_cost(
    project: &impl Facts,
    id: &str,
    reason: Option<&str>,
    consent: Consent,
    expected: Option<&Revision>,
) -> Result<Ruling> {
    let (consent, mut log) = (consent.always(), project.list::<CostLog>()?);
    let position = position_of(log.costs.iter().map(|cost| &cost.id), id);
    let Some(cost) = position.map(|at| &mut log.costs[at]) else {
        let hint = match consent {
            Consent::CommandLine(_) => {
                format!("`hermes-studio status {}` lists the costs.", project.slug())
            }
            _ => "read_project with the section \"costs\" lists them.".into(),
        };
        let missing = Refusal::missing("cost", id, log.costs.iter().map(|cost| &cost.id), &hint);
        return consent.explain(Err(missing));
    };
    expected.map_or(Ok(()), |expected| consent.check_revision(project, expected))?;
    if cost.voided.is_some() {
        return Permit::of(project, []).map(Ruling::Permit);
    }
    let shown = cost.clone();
    cost.voided = Some(json!({"by": "owner", "reason": reason, "recorded": project.now()}));
    consent.require(
        || question::about_cost(project, &shown, reason),
        Permit::record(project, Some(&log))?,
    )
}

fn check_not_raised(slug: &Slug, cap: Money, new: Money) -> Result<()> {
    if new <= cap {
        return Ok(());
    }
    Err(Refusal::invalid(
        format!("`cap` is {new}, above the present {cap}. No tool raises a cap."),
        format!("Only the owner can, by running: hermes-studio budget set-cap {slug} {new}"),
    ))
}

fn change_cap(
    project: &impl Facts,
    mut budget: Budget,
    cap: Money,
    by: &str,
    reason: Option<&str>,
) -> Result<Permit> {
    let from = std::mem::replace(&mut budget.cap, cap);
    let (by, reason) = (by.into(), reason.map(Into::into));
    let change = CapChange { from: Some(from), to: Some(cap), by, reason, recorded: project.now() };
    budget.changes.push(change.stored()?);
    Permit::record(project, (from != cap).then_some(&budget))
}
