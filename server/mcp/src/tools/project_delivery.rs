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
    call: Call::Asking(call),
};

arguments! {
    struct Args<'a> {
        slug: Slug,
        action: &'a str => selects(|| vec!["check", "package", "withdraw", "reinstate"]).optional(),
        expected_revision: Lazy<'a, Revision>,
        target: Lazy<'a, String> => about(TARGET).used_by(&["withdraw", "reinstate"]),
        as_is: Option<Vec<String>> => about("Files to pack with their hidden data. Asks the owner").used_by(&["package"]),
        offset: usize,
    }
}

fn call(studio: &Studio, given: &Given<'_>, consent: Consent) -> Result<Attempt<Value>> {
    let Args { slug, action, expected_revision, target, as_is, offset } = given.parse()?;
    if action == "check" {
        return reply::check(ops::check(studio, &slug)?, offset).map(Attempt::Done);
    }
    let expected_revision = expected_revision.need()?;
    if action == "package" {
        let as_is = as_is.unwrap_or_default();
        return reply::or_question(ops::package(
            studio,
            &slug,
            &expected_revision,
            &as_is,
            consent,
        )?);
    }
    let operation = if action == "withdraw" { ops::withdraw } else { ops::reinstate };
    reply::whole(operation(studio, &ops::Move { slug, target: target.need()?, expected_revision })?)
        .map(Attempt::Done)
}
