//! Adds up what was spent.

use crate::prelude::*;

/// Spending against a cap.
#[derive(Clone, Debug, Serialize)]
pub struct Totals {
    /// The cap's currency.
    pub currency: Currency,
    /// The most that the owner means to spend.
    pub cap: Money,
    /// The costs in the cap's currency.
    pub spent: Money,
    /// Negative when over the cap.
    pub remaining: Money,
    /// False for a cap of 0 that nobody chose.
    #[serde(skip)]
    pub has_budget: bool,
    /// Whether there is a budget, and `spent` is more than `cap`.
    pub over_cap: bool,
    /// The other costs, never converted or compared with the cap.
    pub other_currencies: BTreeMap<Currency, Money>,
}

/// Adds up the project's costs that are not void.
pub fn totals(project: &impl Facts) -> Result<Totals> {
    let Budget { currency, cap, changes, .. } = project.budget()?;
    let mut other_currencies = by_currency(&project.shared_list::<CostLog>()?.costs);
    let spent = other_currencies.remove(&currency).unwrap_or_default();
    let has_budget = cap != Money::default() || !changes.is_empty();
    let (remaining, over_cap) = (cap.minus(spent), has_budget && spent > cap);
    Ok(Totals { currency, cap, spent, remaining, has_budget, over_cap, other_currencies })
}

/// The sum in each currency of the costs that are not void.
pub fn by_currency(costs: &[Cost]) -> BTreeMap<Currency, Money> {
    let mut sums = BTreeMap::<Currency, Money>::new();
    for cost in costs.iter().filter(|cost| cost.voided.is_none()) {
        let sum = sums.entry(cost.currency.clone()).or_default();
        *sum = sum.plus(cost.amount);
    }
    sums
}
