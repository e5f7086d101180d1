//! The tool `studio_status`.

use hermes_studio_policy::Reach;
use hermes_studio_policy::model::stage::Stage;

use super::prelude::*;

pub(crate) const TOOL: Tool = Tool {
    name: "studio_status",
    description: "List the studio's creative projects and their state. view \"digest\" says what \
            waits, is due and was spent. Resume with read_project. A post: prompt_context, \
            create_project. Client work adds save_document, project_delivery finish. On ok: false, follow error.hint. \
            Pass next_offset as offset for more.",
    effect: Effect::Reads,
    takes: Args::FIELD.schema,
    call: Call::Text(call),
};

arguments! {
    struct Args<'a> {
        stage: Option<Stage> => used_by(&["projects"]),
        query: Option<&'a str> => about("Part of a slug or title").used_by(&["projects"]),
        client: Option<Whose> => cleared_by_none().used_by(&["projects"]),
        offset: usize,
        view: &'a str => selects(|| vec!["projects", "digest"]).optional(),
        month: Option<&'a str> => never_none().about("YYYY-MM").used_by(&["digest"]),
    }
}

fn call(studio: &Studio, given: &Given<'_>) -> Outcome {
    let args: Args<'_> = given.parse()?;
    if args.view == "digest" {
        return reply::whole(ops::digest(studio, args.month)?);
    }
    let whose = args.client.as_ref().map_or(Reach::Everywhere, |it| Reach::of(it.0.as_ref(), true));
    let status = ops::status(studio, args.stage, args.query, whose)?;
    reply::status(status, studio.sandbox(), args.offset)
}
