//! The tool `read_project`.

use hermes_studio_core::View;
use hermes_studio_policy::{Keyword, Section};

use super::prelude::*;
use super::schema::keywords;

pub(crate) const TOOL: Tool = Tool {
    name: "read_project",
    description: "Read a project's overview or one of its documents. The overview (default) has all \
            that resuming needs: hashes, revision, open tasks, verdicts, next_steps. For a long \
            document use view \"outline\", then heading. After a conflict, view \"diff\" with \
            your old sha256 as version shows what changed. Section \"log\" lists the changes made.",
    effect: Effect::Reads,
    takes: Args::FIELD.schema,
    call: Call::Text(call),
};

arguments! {
    struct Args<'a> {
        slug: Slug,
        section: Option<&'a str>
            => one_of(|| [vec!["overview", "log"], keywords::<Section>()].concat()).alias("kind"),
        offset: usize,
        view: &'a str => selects(|| vec!["text", "outline", "history", "diff"]).optional(),
        version: Lazy<'a, Digest>
            => about("sha256 of an earlier text").used_by(&["text", "outline", "diff"]),
        heading: Lazy<'a, String> => used_by(&["text"]),
    }
}

fn call(studio: &Studio, given: &Given<'_>) -> Outcome {
    let Args { slug, section, offset, view, version, heading } = given.parse()?;
    let name = section.unwrap_or("overview");
    let section = Section::parse(name);
    let heading = heading.get()?.filter(|_| section.is_some() || heading.is_meant());
    let view = match view {
        "outline" => View::Outline { version: version.get()? },
        "history" => View::History,
        "diff" => View::Diff { version: version.need()? },
        _ => View::Content { version: version.get()?, heading },
    };
    match (section, view) {
        (Some(section), view) => reply::read(ops::read(studio, &slug, section, &view)?, offset),
        (None, View::Content { version: None, heading: None }) if name == "log" => {
            reply::log(ops::project_log(studio, &slug)?, offset)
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
