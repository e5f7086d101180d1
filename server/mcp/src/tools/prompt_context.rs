//! The tool `prompt_context`.

use super::prelude::*;

pub(crate) const TOOL: Tool = Tool {
    name: "prompt_context",
    description: "Get taste, rules and the owner's voice before writing. With slug, also the \
            brief, canon, feedback, draft and hashes. Keep to the owner's verdicts. What \
            truncated_sections names was cut.",
    effect: Effect::Reads,
    takes: Args::FIELD.schema,
    call: Call::Text(call),
};

arguments! {
    struct Args<'a> {
        slug: Lazy<'a, Slug>,
        target_kind: TargetKind,
        focus: Option<&'a str> => about("The topic, scene or character"),
        max_chars: usize,
    }
}

fn call(studio: &Studio, given: &Given<'_>) -> Outcome {
    let Args { slug, target_kind, focus, max_chars } = given.parse()?;
    let context = ops::context(studio, slug.get()?.as_ref(), target_kind, focus)?;
    reply::context(context, limit(max_chars), focus)
}
