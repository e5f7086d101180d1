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
    fields: &[
        SLUG,
        Field::optional("action", Choice(|| vec!["check", "package", "withdraw", "reinstate"])),
        Field::optional("expected_revision", Hash),
        Field::optional("target", Name).about(TARGET).used_by(&["withdraw", "reinstate"]),
        OFFSET,
    ],
    selector: Some("action"),
    call: Call::Text(call),
};

fn call(studio: &Studio, args: &Args<'_>) -> Outcome {
    let (slug, action) = (args.need("slug")?, args.need::<&str>("action")?);
    if action == "check" {
        return reply::check(ops::check(studio, &slug)?, args.offset()?);
    }
    let expected_revision = args.need("expected_revision")?;
    if action == "package" {
        return reply::whole(ops::package(studio, &slug, &expected_revision)?);
    }
    let moved = ops::Move { slug, target: args.need("target")?, expected_revision };
    reply::whole(if action == "withdraw" {
        ops::withdraw(studio, &moved)
    } else {
        ops::reinstate(studio, &moved)
    }?)
}
