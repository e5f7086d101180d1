//! The tool `review_project`.

use hermes_studio_policy::authority::verdicts::{Decision, Item, Provenance};
use hermes_studio_policy::egress::qa;

use super::prelude::*;
use super::reviewer::reviewer;

pub(crate) const TOOL: Tool = Tool {
    name: "review_project",
    description: "Record feedback, the final five-check QA, or approval. feedback takes \
            items. qa takes checks and limitations, which the client reads, evidence too; do it last, since any edit makes it stale. Give \
            each check its own concrete evidence; only facts and rights may be not_applicable. \
            approve asks the owner about the files that leave. Use provenance \"user\" \
            or \"client\" only for their own words, with source_ref.",
    effect: Effect::Adds,
    takes: Args::FIELD.schema,
    call: Call::Asking(call),
};

arguments! {
    struct Args<'a> {
        slug: Slug,
        action: &'a str => selects(|| vec!["feedback", "qa", "approve"]),
        expected_revision: Revision,
        items: Lazy<'a, Vec<Verdict>> => used_by(&["feedback"]),
        checks: Lazy<'a, Checks> => used_by(&["qa"]),
        limitations: Option<Vec<String>> => about("What you could not check").used_by(&["qa"]),
        provenance: Option<Provenance>,
        source_ref: Option<String> => never_none().about("A link, or a date and a quote"),
        confirm: bool => about(
            "The server asks the owner. Only for their standing rule or rejection, or to lift one"
        ),
    }

    struct Verdict {
        target: Option<String> => never_none().about(TARGET),
        decision: Option<Decision>,
        reason: String,
        standing: bool => about("Only if the owner said always or never"),
        retracts: Option<String> => never_none().about("Id of a verdict that no longer holds"),
    }

    pub(super) struct Checks {
        brief_alignment: Answer,
        facts_and_sources: Answer,
        rights_and_privacy: Answer,
        craft: Answer,
        delivery: Answer,
    }

    struct Answer {
        status: qa::Outcome,
        evidence: String,
    }
}

fn call(studio: &Studio, given: &Given<'_>, consent: Consent) -> Result<Attempt<Value>> {
    let args: Args<'_> = given.parse()?;
    let (slug, expected_revision) = (args.slug, args.expected_revision);
    if args.action == "approve" {
        let approve = ops::Approve { slug, expected_revision };
        return reply::or_question(ops::approve(studio, &approve, consent)?);
    }
    let (reviewer, consent) = reviewer(args.confirm, args.provenance, args.source_ref, consent)?;
    if args.action == "feedback" {
        let items = args.items.need()?.into_iter().map(item).collect();
        let feedback = ops::Feedback { slug, items, reviewer, expected_revision };
        return reply::or_question(ops::feedback(studio, &feedback, consent)?);
    }
    let (checks, limitations) = (checks(args.checks.need()?), args.limitations.unwrap_or_default());
    let new = ops::Qa { slug, checks, limitations, reviewer, expected_revision };
    reply::or_question(ops::qa(studio, &new, consent)?)
}

fn item(Verdict { target, decision, reason, standing, retracts }: Verdict) -> Item {
    Item { target, decision, reason, standing, retracts }
}

pub(super) fn checks(given: Checks) -> qa::Checks {
    let answers = [
        (qa::Check::BriefAlignment, given.brief_alignment),
        (qa::Check::FactsAndSources, given.facts_and_sources),
        (qa::Check::RightsAndPrivacy, given.rights_and_privacy),
        (qa::Check::Craft, given.craft),
        (qa::Check::Delivery, given.delivery),
    ];
    answers.map(|(check, it)| (check, qa::Answer::new(it.status, it.evidence))).into()
}
