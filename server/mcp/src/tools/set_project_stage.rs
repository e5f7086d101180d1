//! The tool `set_project_stage`.

use hermes_studio_policy::model::stage::Stage;

use super::prelude::*;

pub(crate) const TOOL: Tool = Tool {
    name: "set_project_stage",
    description: "Move a project to a stage, such as ready or archived. Any order. ready needs a \
            current passing QA and no open task; then package with project_delivery.",
    effect: Effect::Changes,
    takes: Args::FIELD.schema,
    call: Call::Text(call),
};

arguments! {
    struct Args {
        slug: Slug,
        stage: Stage,
        expected_revision: Revision,
    }
}

fn call(studio: &Studio, given: &Given<'_>) -> Outcome {
    let Args { slug, stage, expected_revision } = given.parse()?;
    reply::whole(ops::set_stage(studio, &ops::SetStage { slug, stage, expected_revision })?)
}
