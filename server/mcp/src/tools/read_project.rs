//! The tool `read_project`.

use hermes_studio_core::View;
use hermes_studio_policy::{Keyword, Section};

use super::prelude::*;

pub(crate) const TOOL: Tool = Tool {
    name: "read_project",
    description: "Read a project's overview or one of its documents. The overview (default) has all \
            that resuming needs: hashes, revision, open tasks, verdicts, next_steps. For a long \
            document use view \"outline\", then heading. After a conflict, view \"diff\" with \
            your old sha256 as version shows what changed. Section \"log\" lists the changes made.",
    effect: Effect::Reads,
    fields: &[
        SLUG,
        Field::optional(
            "section",
            Choice(|| [vec!["overview", "log"], keywords::<Section>()].concat()),
        )
        .alias("kind"),
        OFFSET,
        Field::optional("view", Choice(|| vec!["text", "outline", "history", "diff"])),
        Field::optional("version", Hash)
            .about("sha256 of an earlier text")
            .used_by(&["text", "outline", "diff"]),
        Field::optional("heading", Name).used_by(&["text"]),
    ],
    selector: Some("view"),
    call: Call::Text(call),
};

fn call(studio: &Studio, args: &Args<'_>) -> Outcome {
    let slug = args.need("slug")?;
    let name = args.get("section")?.unwrap_or("overview");
    let section = Section::parse(name);
    let heading = args.get("heading")?.filter(|_| section.is_some() || args.has_real("heading"));
    let view = match args.need("view")? {
        "outline" => View::Outline { version: args.get("version")? },
        "history" => View::History,
        "diff" => View::Diff { version: args.need("version")? },
        _ => View::Content { version: args.get("version")?, heading },
    };
    match (section, view) {
        (Some(section), view) => {
            reply::read(ops::read(studio, &slug, section, &view)?, args.offset()?)
        }
        (None, View::Content { version: None, heading: None }) if name == "log" => {
            reply::log(ops::project_log(studio, &slug)?, args.offset()?)
        }
        (None, View::Content { version: None, heading: None }) => {
            reply::overview(ops::overview(studio, &slug)?)
        }
        (None, _) => Err(Refusal::invalid(
            format!("`section` is the {name}, which has no `view`, `version` or `heading`."),
            "Name the document in `section`.",
        )),
    }
}
