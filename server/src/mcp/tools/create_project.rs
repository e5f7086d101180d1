//! The tool `create_project`.

use hermes_studio_policy::gates::NewProject;

use super::prelude::*;

pub(crate) const TOOL: Tool = Tool {
    name: "create_project",
    description: "Start a post, script, image or video project from a brief. Returns its slug and \
            deliverables_path, the folder to copy media files into. Next call prompt_context. \
            If the result is video prompts with no video file, the brief and delivery_readme \
            must each say \"No video was generated\", \"Видео не создавалось\" or \"未生成视频\".",
    effect: Effect::Adds,
    fields: &[
        Field::required("title", Name),
        Field::required("brief", Text).about("For whom, the message, deliverables, limits"),
        Field::optional("slug", Name).about("a-z, 0-9, -. Default: from the title"),
        Field::optional("target_kind", TARGET_KIND),
        Field::optional("world_from", Name).about("Slug whose world to copy, for a series"),
    ],
    selector: None,
    call,
};

fn call(studio: &Studio, args: &Args<'_>) -> Outcome {
    let new = NewProject {
        title: args.need("title")?,
        brief: args.need("brief")?,
        target_kind: args.keyword("target_kind")?,
    };
    let (slug, world_from) = (args.get("slug")?, args.get("world_from")?);
    reply::whole(ops::create(studio, &new, slug.as_ref(), world_from.as_ref())?)
}
