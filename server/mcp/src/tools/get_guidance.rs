//! The tool `get_guidance`.

use super::prelude::*;

pub(crate) const TOOL: Tool = Tool {
    name: "get_guidance",
    description: "Read the studio's rules, owner's taste and craft guides. Call it first in a chat \
            with module \"start\". Before writing, read the craft at hand: studio-post, \
            studio-script, studio-image-prompts or studio-video-prompts. studio_status lists \
            all modules.",
    effect: Effect::Reads,
    fields: &[Field::required("module", Name), OFFSET],
    selector: None,
    call: Call::Text(call),
};

fn call(studio: &Studio, args: &Args<'_>) -> Outcome {
    reply::guidance(ops::guidance(studio, args.need("module")?)?, args.offset()?)
}
