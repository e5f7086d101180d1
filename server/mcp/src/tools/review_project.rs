//! The tool `review_project`.

use hermes_studio_policy::Keyword;
use hermes_studio_policy::authority::verdicts::{Decision, Item, Provenance};
use hermes_studio_policy::egress::qa;

use super::prelude::*;

pub(crate) const TOOL: Tool = Tool {
    name: "review_project",
    description: "Record feedback, the final five-check QA, or approval. feedback takes \
            items. qa takes checks and limitations; do it last, since any edit makes it stale. Give \
            each check its own concrete evidence; only facts and rights may be not_applicable. \
            approve asks the owner to approve the files that would leave. Use provenance \"user\" \
            only for the owner's own words, with source_ref.",
    effect: Effect::Adds,
    fields: &[
        SLUG,
        Field::required("action", Choice(|| vec!["feedback", "qa", "approve"])),
        Field::required("expected_revision", Hash),
        Field::optional("items", List(&Object(&VERDICT))).used_by(&["feedback"]),
        Field::optional("checks", Object(&CHECKS)).used_by(&["qa"]),
        Field::optional("limitations", List(&Name))
            .about("What you could not check")
            .used_by(&["qa"]),
        Field::optional("provenance", Choice(keywords::<Provenance>)),
        Field::optional("source_ref", Name).never_none().about("A link, or a date and a quote"),
        Field::optional("confirm", Flag).about(
            "The server asks the owner. Only for their standing rule or rejection, or to lift one",
        ),
    ],
    selector: Some("action"),
    call: Call::Asking(call),
};

const VERDICT: [Field; 5] = [
    Field::optional("target", Name).never_none().about(TARGET),
    Field::optional("decision", Choice(keywords::<Decision>)),
    Field::required("reason", Name),
    Field::optional("standing", Flag).about("Only if the owner said always or never"),
    Field::optional("retracts", Name).never_none().about("Id of a verdict that no longer holds"),
];

const ANSWER: Schema = Object(&[
    Field::required("status", Choice(keywords::<qa::Outcome>)),
    Field::required("evidence", Name),
]);

const CHECKS: [Field; 5] = [
    Field::required("brief_alignment", ANSWER),
    Field::required("facts_and_sources", ANSWER),
    Field::required("rights_and_privacy", ANSWER),
    Field::required("craft", ANSWER),
    Field::required("delivery", ANSWER),
];

fn call(studio: &Studio, args: &Args<'_>) -> Result<Attempt<Value>> {
    let (slug, expected_revision) = (args.need("slug")?, args.need("expected_revision")?);
    let action: &str = args.need("action")?;
    if action == "approve" {
        return reply::or_question(ops::approve(
            studio,
            &ops::Approve { slug, expected_revision },
            args.consent(),
        )?);
    }
    let (reviewer, consent) = args.reviewer()?;
    if action == "feedback" {
        let items = args.each("items", verdict)?;
        return reply::or_question(ops::feedback(
            studio,
            &ops::Feedback { slug, items, reviewer, expected_revision },
            consent,
        )?);
    }
    let checks = checks(&args.object("checks")?)?;
    let limitations: Vec<String> = args.get("limitations")?.unwrap_or_default();
    let new = ops::Qa { slug, checks, limitations, reviewer, expected_revision };
    reply::or_question(ops::qa(studio, &new, consent)?)
}

fn verdict(args: &Args<'_>) -> Result<Item> {
    Ok(Item {
        target: args.get("target")?,
        decision: args.keyword("decision")?,
        reason: args.need("reason")?,
        standing: args.has("standing"),
        retracts: args.get("retracts")?,
    })
}

fn checks(args: &Args<'_>) -> Result<qa::Checks> {
    let answer = |&check: &qa::Check| {
        let answer = args.object(check.name())?;
        Ok((check, qa::Answer::new(answer.need_keyword("status")?, answer.need("evidence")?)))
    };
    qa::Check::ALL.iter().map(answer).collect()
}
