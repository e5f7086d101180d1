//! The tool `save_document`.

use hermes_studio_core::SaveMode;
use hermes_studio_policy::Section;

use super::prelude::*;

pub(crate) const TOOL: Tool = Tool {
    name: "save_document",
    description: "Save or edit a project's post, script, prompts or notes. The old text goes to \
            history. Prefer mode edit or append, and never replace from a partial \
            copy. The client gets brief, post, script, image_prompts, video_prompts, \
            portfolio_case and delivery_readme. sources is a JSON array of {id, title, url, accessed, tier: A-D, \
            claim, boundary, provenance}. Every write returns revision: pass it on, with no \
            read between writes.",
    effect: Effect::Changes,
    takes: Args::FIELD.schema,
    call: Call::Text(call),
};

arguments! {
    struct Args<'a> {
        slug: Slug,
        kind: Section => alias("section"),
        text: Lazy<'a, &'a Value> => used_by(&["replace", "append"]),
        expected_sha256: Lazy<'a, Digest> => about("Needed in every mode if the document exists"),
        mode: &'a str => selects(|| vec!["replace", "append", "edit", "restore", "copy"])
            .optional()
            .about("Default replace"),
        edits: Lazy<'a, Vec<Edit>>
            => about("For edit. Each old must occur exactly once").used_by(&["edit"]),
        version: Lazy<'a, Digest>
            => about("For restore: sha256 from history").used_by(&["restore"]),
        from_slug: Lazy<'a, Slug> => about("For copy").used_by(&["copy"]),
    }

    struct Edit {
        old: Text,
        new: Text,
    }
}

fn call(studio: &Studio, given: &Given<'_>) -> Outcome {
    let args: Args<'_> = given.parse()?;
    let pair = |edit: Edit| (edit.old.0, edit.new.0);
    let mode = match args.mode {
        "append" => SaveMode::Append(args.text.parse()?),
        "edit" => SaveMode::Edit(args.edits.need()?.into_iter().map(pair).collect()),
        "restore" => SaveMode::Restore(args.version.need()?),
        "copy" => SaveMode::Copy(args.from_slug.need()?),
        // `sources` is JSON, so it may come as JSON and not as a string.
        _ if args.kind == Section::Sources => SaveMode::Replace(match args.text.need()? {
            Value::String(text) => text.clone(),
            one @ Value::Object(_) => format!("{:#}\n", Value::from(vec![one.clone()])),
            list => format!("{list:#}\n"),
        }),
        _ => SaveMode::Replace(args.text.parse()?),
    };
    let (slug, kind, expected_sha256) = (args.slug, args.kind, args.expected_sha256.get()?);
    reply::whole(ops::save(studio, &ops::Save { slug, kind, mode, expected_sha256 })?)
}
