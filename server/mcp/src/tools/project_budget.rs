//! The tool `project_budget`.

use hermes_studio_policy::model::budget::{Currency, Money};

use super::prelude::*;

pub(crate) const TOOL: Tool = Tool {
    name: "project_budget",
    description: "See a project's budget, or record money already spent. get is the default. \
            record_fact takes amount and description; lower_cap takes cap; both need \
            expected_revision. void takes id and reason, and asks the owner. It pays for and permits nothing. Only the owner can raise a cap.",
    effect: Effect::Changes,
    takes: Args::FIELD.schema,
    call: Call::Asking(call),
};

arguments! {
    struct Args<'a> {
        slug: Slug,
        action: &'a str => selects(|| vec!["get", "record_fact", "lower_cap", "void"]).optional(),
        amount: Lazy<'a, Money> => about("Such as 12.50").used_by(&["record_fact"]),
        currency: Lazy<'a, Currency> => about("Default: the cap's").used_by(&["record_fact"]),
        description: Lazy<'a, String> => used_by(&["record_fact"]),
        cap: Lazy<'a, Money> => used_by(&["lower_cap"]),
        expected_revision: Lazy<'a, Revision>,
        id: Lazy<'a, String> => never_none().used_by(&["void"]),
        reason: Lazy<'a, String> => used_by(&["void"]),
    }
}

fn call(studio: &Studio, given: &Given<'_>, consent: Consent) -> Result<Attempt<Value>> {
    let args: Args<'_> = given.parse()?;
    let (slug, expected) = (args.slug, args.expected_revision);
    match args.action {
        "record_fact" => {
            let (amount, currency) = (args.amount.need()?, args.currency.get()?);
            let (description, expected_revision) = (args.description.need()?, expected.need()?);
            let cost = ops::RecordCost { slug, amount, currency, description, expected_revision };
            reply::whole(ops::record_cost(studio, &cost)?).map(Attempt::Done)
        }
        "lower_cap" => {
            let (cap, expected_revision) = (args.cap.need()?, expected.need()?);
            let lower = ops::LowerCap { slug, cap, expected_revision };
            reply::whole(ops::lower_cap(studio, &lower)?).map(Attempt::Done)
        }
        "void" => {
            let (id, reason) = (args.id.need()?, Some(args.reason.need()?));
            let void = ops::VoidCost { slug, id, reason, expected_revision: expected.get()? };
            reply::or_question(ops::void_cost(studio, &void, consent)?)
        }
        _ => reply::whole(ops::budget(studio, &slug)?).map(Attempt::Done),
    }
}
