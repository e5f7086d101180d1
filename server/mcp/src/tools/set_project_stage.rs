//! The tool `set_project_stage`.

use hermes_studio_policy::model::stage::Stage;

use super::prelude::*;

pub(crate) const TOOL: Tool = Tool {
    name: "set_project_stage",
    description: "Move a project to a stage, such as ready or archived. Any order. ready needs a \
            current passing QA and no open task; then package with project_delivery.",
    effect: Effect::Changes,
    fields: &[
        SLUG,
        Field::required("stage", Choice(keywords::<Stage>)),
        Field::required("expected_revision", Hash),
    ],
    selector: None,
    call: Call::Text(call),
};

fn call(studio: &Studio, args: &Args<'_>) -> Outcome {
    let (slug, stage) = (args.need("slug")?, args.need_keyword("stage")?);
    reply::whole(ops::set_stage(
        studio,
        &ops::SetStage { slug, stage, expected_revision: args.need("expected_revision")? },
    )?)
}
