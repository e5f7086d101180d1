//! The tool `studio_status`.

use hermes_studio_policy::model::stage::Stage;

use super::prelude::*;

pub(crate) const TOOL: Tool = Tool {
    name: "studio_status",
    description: "List the studio's creative projects and their state. view \"digest\" says what \
            waits, is due and was spent. Resume with read_project. The cycle: get_guidance(\"start\"), create_project, \
            prompt_context, save_document, review_project qa, set_project_stage ready, \
            project_delivery package. On ok: false, follow error.hint. \
            Pass next_offset as offset for more.",
    effect: Effect::Reads,
    fields: &[
        Field::optional("stage", Choice(keywords::<Stage>)).used_by(&["projects"]),
        Field::optional("query", Name).about("Part of a slug or title").used_by(&["projects"]),
        OFFSET,
        Field::optional("view", Choice(|| vec!["projects", "digest"])),
        Field::optional("month", Name).never_none().about("YYYY-MM").used_by(&["digest"]),
    ],
    selector: Some("view"),
    call: Call::Text(call),
};

fn call(studio: &Studio, args: &Args<'_>) -> Outcome {
    if args.need::<&str>("view")? == "digest" {
        return reply::whole(ops::digest(studio, args.get("month")?)?);
    }
    let status = ops::status(studio, args.keyword("stage")?, args.get("query")?)?;
    reply::status(status, studio.sandbox(), args.offset()?)
}
