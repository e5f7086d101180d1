//! The tool `project_delivery`.

use super::prelude::*;

pub(crate) const TOOL: Tool = Tool {
    name: "project_delivery",
    description: "Check a project's deliverables, or package them as a ZIP. check (default) lists \
            blockers and what leaves, the brief too. package needs the stage ready; put its attach \
            line in your answer to send the ZIP. withdraw \
            sets target aside and reinstate brings it back. All but check need \
            expected_revision. Nothing is deleted.",
    effect: Effect::Changes,
    takes: Args::FIELD.schema,
    call: Call::Text(call),
};

arguments! {
    struct Args<'a> {
        slug: Slug,
        action: &'a str => selects(|| vec!["check", "package", "withdraw", "reinstate"]).optional(),
        expected_revision: Lazy<'a, Revision>,
        target: Lazy<'a, String> => about(TARGET).used_by(&["withdraw", "reinstate"]),
        offset: usize,
    }
}

fn call(studio: &Studio, given: &Given<'_>) -> Outcome {
    let Args { slug, action, expected_revision, target, offset } = given.parse()?;
    if action == "check" {
        return reply::check(ops::check(studio, &slug)?, offset);
    }
    let expected_revision = expected_revision.need()?;
    if action == "package" {
        return reply::whole(ops::package(studio, &slug, &expected_revision)?);
    }
    let operation = if action == "withdraw" { ops::withdraw } else { ops::reinstate };
    reply::whole(operation(studio, &ops::Move { slug, target: target.need()?, expected_revision })?)
}
