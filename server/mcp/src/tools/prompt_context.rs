//! The tool `prompt_context`.

use super::prelude::*;

pub(crate) const TOOL: Tool = Tool {
    name: "prompt_context",
    description: "Get the brief, canon, feedback and taste before writing. Returns the current draft \
            and hashes too. Keep to the owner's verdicts. What truncated_sections names was \
            cut. Then write the work yourself and call save_document.",
    effect: Effect::Reads,
    takes: Args::FIELD.schema,
    call: Call::Text(call),
};

arguments! {
    struct Args<'a> {
        slug: Slug,
        target_kind: TargetKind,
        focus: Option<&'a str> => about("A scene or character to keep from long sections"),
        max_chars: usize,
    }
}

fn call(studio: &Studio, given: &Given<'_>) -> Outcome {
    let Args { slug, target_kind, focus, max_chars } = given.parse()?;
    reply::context(ops::context(studio, &slug, target_kind, focus)?, limit(max_chars), focus)
}
