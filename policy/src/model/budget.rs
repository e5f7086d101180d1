//! Exact money, costs, and their totals.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Extra, Refusal, Result};

/// An amount, exact to six decimal places. It serialises as a decimal string.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "Value")]
pub struct Money(Decimal);

impl Money {
    /// Checks the value of the argument `field`: from 0 to 10^15, so that no sum overflows.
    pub fn parse(field: &str, text: &str) -> Result<Self> {
        let digits = text.trim();
        let number = Decimal::from_str_exact(digits).or_else(|_| Decimal::from_scientific(digits));
        let range = Decimal::ZERO..=Decimal::from(10_u64.pow(15));
        // `Decimal` skips underscores, so it would read "1_5" as 15.
        let number = number.ok().filter(|_| !digits.contains('_'));
        match number.map(|number| number.normalize()) {
            Some(number) if number.scale() <= 6 && range.contains(&number) => Ok(Self(number)),
            number => Err(Refusal::invalid(
                format!(
                    "`{field}` is {text:?}; an amount is from 0 to 10^15, with at most six decimal places."
                ),
                match number.is_some_and(|number| number.is_sign_negative()) {
                    true => {
                        "No amount is negative. To take back a wrong cost, call project_budget with the action \"void\"."
                    }
                    false => "Write it with a point and no currency sign, like \"12.50\".",
                },
            )),
        }
    }
}

impl std::fmt::Display for Money {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&String::from(*self))
    }
}

impl From<Money> for String {
    fn from(money: Money) -> Self {
        money.0.normalize().to_string()
    }
}

impl TryFrom<Value> for Money {
    type Error = String;
    fn try_from(value: Value) -> Result<Self, String> {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        Self::parse("amount", &text).map_err(|refusal| refusal.message)
    }
}

/// A currency's code, in capitals: `USD`, `RUB`, `CREDITS`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Currency(String);

impl Currency {
    /// Checks the value of the argument `field`, ignoring letter case and outer spaces.
    pub fn parse(field: &str, text: &str) -> Result<Self> {
        let code = text.trim().to_ascii_uppercase();
        if (3..=12).contains(&code.len()) && code.bytes().all(|byte| byte.is_ascii_uppercase()) {
            return Ok(Self(code));
        }
        let message = format!("`{field}` is {text:?}; a currency is 3 to 12 Latin letters.");
        Err(Refusal::invalid(message, "Use a code like USD, EUR or RUB."))
    }
}

impl std::fmt::Display for Currency {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&self.0)
    }
}

impl TryFrom<String> for Currency {
    type Error = String;
    fn try_from(text: String) -> Result<Self, String> {
        Self::parse("currency", &text).map_err(|refusal| refusal.message)
    }
}

/// Money that was spent elsewhere, as it is stored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cost {
    /// `C1`, `C2`, ...
    pub id: String,
    /// How much.
    pub amount: Money,
    /// The currency that was paid. Amounts are never converted.
    pub currency: Currency,
    /// What it paid for.
    pub description: String,
    /// When it was recorded.
    pub recorded: String,
    /// The owner's note, if they voided the cost. It is then left out of the totals.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub voided: Option<Value>,
    #[serde(flatten)]
    pub(crate) extra: Extra,
}

impl Cost {
    /// Why the owner voided the cost, if they did and gave a reason.
    pub fn void_reason(&self) -> Option<&str> {
        self.voided.as_ref()?["reason"].as_str()
    }
}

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
    /// Whether `spent` is more than `cap`.
    pub over_cap: bool,
    /// The other costs, never converted or compared with the cap.
    pub other_currencies: BTreeMap<Currency, Money>,
}

/// Adds up the costs that are not void.
pub fn totals(currency: &Currency, cap: Money, costs: &[Cost]) -> Totals {
    let mut other_currencies = by_currency(costs);
    let spent = other_currencies.remove(currency).unwrap_or_default();
    let (remaining, over_cap) = (Money(cap.0.saturating_sub(spent.0)), spent > cap);
    Totals { currency: currency.clone(), cap, spent, remaining, over_cap, other_currencies }
}

/// The sum in each currency of the costs that are not void.
pub fn by_currency(costs: &[Cost]) -> BTreeMap<Currency, Money> {
    let mut sums = BTreeMap::<Currency, Money>::new();
    for cost in costs.iter().filter(|cost| cost.voided.is_none()) {
        let sum = sums.entry(cost.currency.clone()).or_default();
        sum.0 = sum.0.saturating_add(cost.amount.0);
    }
    sums
}
