//! The tool `prompt_context`.

use super::prelude::*;

pub(crate) const TOOL: Tool = Tool {
    name: "prompt_context",
    description: "Get the brief, canon, feedback and taste before writing. Returns the current draft \
            and hashes too. Keep to the owner's verdicts. What truncated_sections names was \
            cut. Then write the work yourself and call save_document.",
    effect: Effect::Reads,
    fields: &[
        SLUG,
        Field::required("target_kind", TARGET_KIND),
        Field::optional("focus", Name).about("A scene or character to keep from long sections"),
        Field::optional("max_chars", Count),
    ],
    selector: None,
    call: Call::Text(call),
};

fn call(studio: &Studio, args: &Args<'_>) -> Outcome {
    let (slug, kind, focus) =
        (args.need("slug")?, args.need_keyword("target_kind")?, args.get("focus")?);
    reply::context(ops::context(studio, &slug, kind, focus)?, args.limit("max_chars")?, focus)
}
