//! Costs and the cap. No tool raises a cap: only the gates named `owner_` can.

use serde_json::json;

use crate::authority::question;
use crate::prelude::*;

/// Money that the caller says was spent.
pub struct NewCost<'a> {
    pub amount: Money,
    /// `None` means the currency of the cap.
    pub currency: Option<&'a Currency>,
    pub description: &'a str,
}

/// Permits recording a cost. The money is already spent, so the cap does not stop it.
pub fn record_cost(
    project: &impl Facts,
    cost: &NewCost<'_>,
    expected: &Revision,
) -> Result<Permit> {
    let (budget, mut log) = (project.budget()?, project.list::<CostLog>()?);
    check_revision(expected, project.revision()?)?;
    let last = log.costs.iter().map(|cost| number_in(&cost.id)).max();
    log.costs.push(Cost {
        id: format!("C{}", last.unwrap_or(0) + 1),
        amount: cost.amount,
        currency: cost.currency.cloned().unwrap_or(budget.currency),
        description: cost.description.into(),
        recorded: project.now(),
        voided: None,
        extra: Extra::new(),
    });
    Permit::record(project, Some(&log))
}

/// Permits a cap that is no higher than the present one.
pub fn lower_cap(project: &impl Facts, cap: Money, expected: &Revision) -> Result<Permit> {
    let budget = project.budget()?;
    check_revision(expected, project.revision()?)?;
    if cap > budget.cap {
        let (slug, present) = (project.slug(), budget.cap);
        return Err(Refusal::invalid(
            format!("`cap` is {cap}, above the present {present}. No tool raises a cap."),
            format!("Only the owner can, by running: hermes-studio budget set-cap {slug} {cap}"),
        ));
    }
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

fn change_cap(
    project: &impl Facts,
    mut budget: Budget,
    cap: Money,
    by: &str,
    reason: Option<&str>,
) -> Result<Permit> {
    let from = std::mem::replace(&mut budget.cap, cap);
    let now = project.now();
    budget.log(&json!({"from": from, "to": cap, "by": by, "reason": reason, "recorded": now}))?;
    Permit::record(project, (from != cap).then_some(&budget))
}
