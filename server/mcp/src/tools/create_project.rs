//! The tool `create_project`.

use super::prelude::*;

pub(crate) const TOOL: Tool = Tool {
    name: "create_project",
    description: "Start a post, script, image or video project from a brief. The client will read \
            the brief. Next call prompt_context. With video prompts and no video file, brief and \
            delivery_readme must each say \"No video was generated\" (\"Видео не создавалось\") or \
            \"The video is delivered separately\".",
    effect: Effect::Adds,
    takes: Args::FIELD.schema,
    call: Call::Text(call),
};

arguments! {
    struct Args<'a> {
        title: String,
        brief: Text => about("For whom, the message, deliverables, limits"),
        slug: Lazy<'a, Slug> => about("a-z, 0-9, -. Default: from the title"),
        target_kind: Option<TargetKind>,
        world_from: Lazy<'a, Slug> => about("Slug whose world to copy, for a series"),
        due: Option<Due> => never_none().about("YYYY-MM-DD"),
    }
}

fn call(studio: &Studio, given: &Given<'_>) -> Outcome {
    let Args { title, brief: Text(brief), slug, target_kind, world_from, due } = given.parse()?;
    let (due, slug, world_from) = (due.and_then(|due| due.0), slug.get()?, world_from.get()?);
    let new = ops::Create { title, brief, target_kind, due, slug, world_from };
    reply::whole(ops::create(studio, &new)?)
}
