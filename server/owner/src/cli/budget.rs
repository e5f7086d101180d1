//! `budget`: the owner's own decisions about money. No MCP tool can make them.

use hermes_studio_core::ops;
use hermes_studio_core::spending::Totals;
use hermes_studio_policy::authority::consent::Consent;
use hermes_studio_policy::model::budget::Money;
use hermes_studio_policy::{Access, Slug};

use super::failure::Failure;
use super::global::{Global, slug};
use super::terminal::{self, Style, is_now, print_json};
use crate::OWNER;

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
        let reason = self.reason;
        let studio = global.open(Access::ReadWrite)?;
        let (subject, state, committed) = match self.decision {
            Decision::SetCap { slug, cap } => {
                let subject = format!("The cap of {slug}");
                let args = ops::SetCap { slug, cap, reason };
                let set = || ops::owner_set_cap(OWNER, &studio, &args);
                (subject, cap.to_string(), ops::wait_for_lock(set)?)
            }
            Decision::Void { slug, id } => {
                let subject = format!("The cost {id} of {slug}");
                let args = ops::VoidCost { slug, id, reason, expected_revision: None };
                let void =
                    || ops::void_cost(&studio, &args, Consent::CommandLine(OWNER))?.unasked();
                (subject, "void".into(), ops::wait_for_lock(void)?)
            }
        };
        if self.json {
            return print_json(committed);
        }
        let verb = is_now(committed.changed);
        terminal::say(Style::Plain, &format!("{subject} {verb} {state}."))?;
        terminal::say(style(&committed.result), &format!("{}.", summary(&committed.result)))
    }
}

/// The totals in a line.
pub(super) fn summary(totals: &Totals) -> String {
    let Totals { spent, cap, currency, remaining, .. } = totals;
    let mut line = match remaining.to_string().strip_prefix('-') {
        _ if !totals.has_budget => format!("{spent} {currency} spent, and no budget is set"),
        Some(excess) => format!("{spent} of {cap} {currency} spent, {excess} over the cap"),
        None => format!("{spent} of {cap} {currency} spent, {remaining} left"),
    };
    for (currency, amount) in &totals.other_currencies {
        line += &format!("; also {amount} {currency}");
    }
    line
}

pub(super) fn style(totals: &Totals) -> Style {
    if totals.over_cap { Style::Bad } else { Style::Plain }
}
