//! Exact money, and costs.

use rust_decimal::Decimal;
use serde_json::Value;

use crate::prelude::*;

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
        let hint = match number.map(|number| number.normalize()) {
            Some(it) if it.scale() <= 6 && range.contains(&it) => return Ok(Self(it)),
            Some(it) if it.is_sign_negative() => {
                "No amount is negative. To take back a wrong cost, call project_budget with the action \"void\"."
            }
            _ => "Write it with a point and no currency sign, like \"12.50\".",
        };
        let form = "an amount is from 0 to 10^15, with at most six decimal places";
        Err(Refusal::invalid(format!("`{field}` is {text:?}; {form}."), hint))
    }

    /// The sum of the two.
    pub fn plus(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }

    /// The difference, which may be negative.
    pub fn minus(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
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
    pub amount: Money,
    /// The currency that was paid. Amounts are never converted.
    pub currency: Currency,
    pub description: String,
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
