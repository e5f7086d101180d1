//! `budget`: the owner's own decisions about money. No MCP tool makes these requests.

use hermes_studio_core::Request;
use hermes_studio_policy::budget::Money;
use hermes_studio_policy::{Access, Slug};
use serde_json::Value;

use super::terminal::{Style, Terminal, print_json, text};
use super::{Failure, Global, slug};

#[derive(clap::Args)]
pub(super) struct Budget {
    #[command(subcommand)]
    decision: Decision,
    /// Why; it is logged with the decision
    #[arg(long, global = true, value_name = "TEXT")]
    reason: Option<String>,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Decision {
    /// Raise or lower a project's spending cap
    SetCap {
        /// The project
        #[arg(value_parser = slug)]
        slug: Slug,
        /// The new cap, in the project's currency
        #[arg(allow_negative_numbers = true, value_parser = |text: &str| Money::parse("cap", text))]
        cap: Money,
    },
    /// Strike out a cost that was recorded by mistake; it stays in the log
    Void {
        /// The project
        #[arg(value_parser = slug)]
        slug: Slug,
        /// The cost's id, as `status SLUG` shows it
        id: String,
    },
}

impl Budget {
    pub(super) fn run(self, global: &Global) -> Result<(), Failure> {
        let (terminal, reason) = (Terminal::detect(), self.reason);
        let (subject, state, request) = match self.decision {
            Decision::SetCap { slug, cap } => (
                format!("The cap of {slug}"),
                cap.to_string(),
                Request::OwnerSetCap { slug, cap, reason },
            ),
            Decision::Void { slug, id } => (
                format!("The cost {id} of {slug}"),
                "void".into(),
                Request::OwnerVoidCost { slug, id, reason },
            ),
        };
        let result = global.open(Access::ReadWrite)?.execute_waiting(&request)?;
        if self.json {
            return print_json(&result);
        }
        let verb = if result["changed"] == true { "is now" } else { "was already" };
        terminal.say(Style::Plain, &format!("{subject} {verb} {state}."))?;
        terminal.say(style(&result), &format!("{}.", summary(&result)))
    }
}

/// The totals alone, from the result of a budget request.
pub(super) fn totals(mut result: Value) -> Value {
    if let Some(fields) = result.as_object_mut() {
        fields.shift_remove("revision");
    }
    result
}

/// The totals in a line.
pub(super) fn summary(totals: &Value) -> String {
    let [spent, cap, currency, remaining] =
        ["spent", "cap", "currency", "remaining"].map(|key| text(&totals[key]));
    let mut line = match remaining.strip_prefix('-') {
        Some(excess) => format!("{spent} of {cap} {currency} spent, {excess} over the cap"),
        None => format!("{spent} of {cap} {currency} spent, {remaining} left"),
    };
    for (currency, amount) in totals["other_currencies"].as_object().into_iter().flatten() {
        line += &format!("; also {} {currency}", text(amount));
    }
    line
}

pub(super) fn style(totals: &Value) -> Style {
    match totals["over_cap"].as_bool() {
        Some(true) => Style::Bad,
        _ => Style::Plain,
    }
}
