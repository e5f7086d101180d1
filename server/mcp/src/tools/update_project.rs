//! The tool `update_project`.

use super::prelude::*;

pub(crate) const TOOL: Tool = Tool {
    name: "update_project",
    description: "Rename a project, or set its due date or kind. A new title makes the QA stale.",
    effect: Effect::Changes,
    fields: &[
        SLUG,
        Field::required("expected_revision", Hash),
        Field::optional("title", Name),
        Field::optional("due", Name).cleared_by_none().about("YYYY-MM-DD, or none"),
        Field::optional("target_kind", TARGET_KIND),
    ],
    selector: None,
    call: Call::Text(call),
};

fn call(studio: &Studio, args: &Args<'_>) -> Outcome {
    let (title, target_kind) = (args.get("title")?, args.keyword("target_kind")?);
    let new = ops::UpdateProject {
        title,
        target_kind,
        due: args.due()?,
        slug: args.need("slug")?,
        expected_revision: args.need("expected_revision")?,
    };
    reply::whole(ops::update(studio, &new)?)
}
