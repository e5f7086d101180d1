//! The tool `get_guidance`.

use super::prelude::*;

pub(crate) const TOOL: Tool = Tool {
    name: "get_guidance",
    description: "Read the studio's rules, owner's taste and craft guides. Call it first in a chat \
            with module \"start\". Before writing, read studio-post, \
            studio-script, studio-image-prompts or studio-video-prompts. studio_status lists \
            all modules.",
    effect: Effect::Reads,
    takes: Args::FIELD.schema,
    call: Call::Text(call),
};

arguments! {
    struct Args<'a> {
        module: &'a str,
        offset: usize,
    }
}

fn call(studio: &Studio, given: &Given<'_>) -> Outcome {
    let args: Args<'_> = given.parse()?;
    reply::guidance(ops::guidance(studio, args.module)?, args.offset)
}
