//! The tool `project_budget`.

use super::prelude::*;

pub(crate) const TOOL: Tool = Tool {
    name: "project_budget",
    description: "See a project's budget, or record money already spent. get is the default. \
            record_fact takes amount and description; lower_cap takes cap; both need \
            expected_revision. void takes id and reason, and asks the owner. It pays for and permits nothing. Only the owner can raise a cap.",
    effect: Effect::Changes,
    fields: &[
        SLUG,
        Field::optional("action", Choice(|| vec!["get", "record_fact", "lower_cap", "void"])),
        Field::optional("amount", Decimal).about("Such as 12.50").used_by(&["record_fact"]),
        Field::optional("currency", Name)
            .never_none()
            .about("Default: the cap's")
            .used_by(&["record_fact"]),
        Field::optional("description", Name).used_by(&["record_fact"]),
        Field::optional("cap", Decimal).used_by(&["lower_cap"]),
        Field::optional("expected_revision", Hash),
        Field::optional("id", Name).never_none().used_by(&["void"]),
        Field::optional("reason", Name).used_by(&["void"]),
    ],
    selector: Some("action"),
    call: Call::Asking(call),
};

fn call(studio: &Studio, args: &Args<'_>) -> Result<Attempt<Value>> {
    let slug = args.need("slug")?;
    match args.need("action")? {
        "record_fact" => {
            let cost = ops::RecordCost {
                slug,
                amount: args.need("amount")?,
                currency: args.get("currency")?,
                description: args.need("description")?,
                expected_revision: args.need("expected_revision")?,
            };
            reply::whole(ops::record_cost(studio, &cost)?).map(Attempt::Done)
        }
        "lower_cap" => {
            let (cap, expected_revision) = (args.need("cap")?, args.need("expected_revision")?);
            reply::whole(ops::lower_cap(studio, &ops::LowerCap { slug, cap, expected_revision })?)
                .map(Attempt::Done)
        }
        "void" => {
            let void = ops::VoidCost {
                slug,
                id: args.need("id")?,
                reason: Some(args.need("reason")?),
                expected_revision: args.get("expected_revision")?,
            };
            reply::or_question(ops::void_cost(studio, &void, args.consent())?)
        }
        _ => reply::whole(ops::budget(studio, &slug)?).map(Attempt::Done),
    }
}
