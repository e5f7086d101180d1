//! The tool `update_project`.

use super::prelude::*;

pub(crate) const TOOL: Tool = Tool {
    name: "update_project",
    description: "Rename a project, or set its due date or kind. A new title makes the QA stale.",
    effect: Effect::Changes,
    takes: Args::FIELD.schema,
    call: Call::Text(call),
};

arguments! {
    struct Args {
        slug: Slug,
        expected_revision: Revision,
        title: Option<String>,
        due: Option<Due> => cleared_by_none().about("YYYY-MM-DD, or none"),
        target_kind: Option<TargetKind>,
    }
}

fn call(studio: &Studio, given: &Given<'_>) -> Outcome {
    let Args { slug, expected_revision, title, due, target_kind } = given.parse()?;
    let due = due.map(|due| due.0);
    let new = ops::UpdateProject { slug, expected_revision, title, due, target_kind };
    reply::whole(ops::update(studio, &new)?)
}
