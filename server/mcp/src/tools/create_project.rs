//! The tool `create_project`.

use super::prelude::*;

pub(crate) const TOOL: Tool = Tool {
    name: "create_project",
    description: "Save a post, or start a script, image or video project. The client will \
            read the brief. With video prompts and no video file, brief and \
            delivery_readme must each say \"No video was generated\" (\"Видео не создавалось\") or \
            \"The video is delivered separately\".",
    effect: Effect::Adds,
    takes: Args::FIELD.schema,
    call: Call::Text(call),
};

arguments! {
    struct Args<'a> {
        title: String,
        brief: Option<Text> => about("For whom, the message, deliverables, limits"),
        post: Option<Text> => about("Its text. Then brief is optional"),
        slug: Lazy<'a, Slug> => about("a-z, 0-9, -. Default: from the title"),
        target_kind: Option<TargetKind>,
        world_from: Lazy<'a, Slug> => about("Slug whose world a series copies"),
        due: Option<Due> => never_none().about("YYYY-MM-DD"),
        from_note: Option<String> => never_none().about("An idea's id"),
        client: Option<Whose> => about("Omit for own work"),
    }
}

fn call(studio: &Studio, given: &Given<'_>) -> Outcome {
    let Args { title, brief, post, slug, target_kind, world_from, due, from_note, client } =
        given.parse()?;
    let (due, slug, world_from) = (due.and_then(|due| due.0), slug.get()?, world_from.get()?);
    let filled = |text: Option<Text>| text.map(|it| it.0).filter(|text| !text.trim().is_empty());
    let post = filled(post);
    let Some(brief) = filled(brief).or_else(|| post.as_ref().map(|_| title.clone())) else {
        let hint = "Pass a `brief`, or the text of a `post`.";
        return Err(Refusal::invalid("`brief` is missing or blank.", hint));
    };
    let target_kind = target_kind.or(post.as_ref().map(|_| TargetKind::Text));
    let client = client.and_then(|client| client.0);
    let new =
        ops::Create { title, brief, post, target_kind, due, slug, world_from, from_note, client };
    reply::whole(ops::create(studio, &new)?)
}
