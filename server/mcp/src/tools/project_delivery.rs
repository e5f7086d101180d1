//! The tool `project_delivery`.

use super::prelude::*;
use super::review_project::{Checks, checks};

pub(crate) const TOOL: Tool = Tool {
    name: "project_delivery",
    description: "Check a project's deliverables, or package them as a ZIP. check (default) lists \
            blockers and what leaves. finish does the QA (checks as in review_project), ready and \
            package at once, and asks for a missing approval. Put the attach line in your answer \
            to send the ZIP. withdraw sets target aside; reinstate brings it back. All but check \
            need expected_revision.",
    effect: Effect::Changes,
    takes: Args::FIELD.schema,
    call: Call::Asking(call),
};

arguments! {
    struct Args<'a> {
        slug: Slug,
        action: &'a str => selects(|| vec!["check", "finish", "package", "withdraw", "reinstate"]).optional(),
        expected_revision: Lazy<'a, Revision>,
        target: Lazy<'a, String> => about(TARGET).used_by(&["withdraw", "reinstate"]),
        as_is: Option<Vec<String>> => about("Files to pack with their hidden data. Asks the owner").used_by(&["finish", "package"]),
        checks: Lazy<'a, Checks> => used_by(&["finish"]),
        limitations: Option<Vec<String>> => used_by(&["finish"]),
        offset: usize,
    }
}

fn call(studio: &Studio, given: &Given<'_>, consent: Consent) -> Result<Attempt<Value>> {
    let args: Args<'_> = given.parse()?;
    let Args { slug, action, expected_revision, target, as_is, offset, .. } = args;
    if action == "check" {
        return reply::check(ops::check(studio, &slug)?, offset).map(Attempt::Done);
    }
    let (expected_revision, as_is) = (expected_revision.need()?, as_is.unwrap_or_default());
    if action == "finish" {
        let (checks, limitations) =
            (checks(args.checks.need()?), args.limitations.unwrap_or_default());
        let finish = ops::Finish { slug, checks, limitations, as_is, expected_revision };
        return reply::or_question(ops::finish(studio, &finish, consent)?);
    }
    if action == "package" {
        let packaged = ops::package(studio, &slug, &expected_revision, &as_is, consent)?;
        return reply::or_question(packaged);
    }
    let operation = if action == "withdraw" { ops::withdraw } else { ops::reinstate };
    reply::whole(operation(studio, &ops::Move { slug, target: target.need()?, expected_revision })?)
        .map(Attempt::Done)
}
