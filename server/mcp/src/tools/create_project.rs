//! The tool `create_project`.

use super::prelude::*;

pub(crate) const TOOL: Tool = Tool {
    name: "create_project",
    description: "Start a post, script, image or video project from a brief. The client will read \
            the brief. Next call prompt_context. With video prompts and no video file, brief and \
            delivery_readme must each say \"No video was generated\" (\"Видео не создавалось\") or \
            \"The video is delivered separately\".",
    effect: Effect::Adds,
    fields: &[
        Field::required("title", Name),
        Field::required("brief", Text).about("For whom, the message, deliverables, limits"),
        Field::optional("slug", Name).slug().about("a-z, 0-9, -. Default: from the title"),
        Field::optional("target_kind", TARGET_KIND),
        Field::optional("world_from", Name).slug().about("Slug whose world to copy, for a series"),
        Field::optional("due", Name).never_none().about("YYYY-MM-DD"),
    ],
    selector: None,
    call: Call::Text(call),
};

fn call(studio: &Studio, args: &Args<'_>) -> Outcome {
    let new = ops::Create {
        title: args.need("title")?,
        brief: args.need("brief")?,
        target_kind: args.keyword("target_kind")?,
        due: args.due()?.flatten(),
        slug: args.get("slug")?,
        world_from: args.get("world_from")?,
    };
    reply::whole(ops::create(studio, &new)?)
}
