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
    fields: &[
        SLUG,
        Field::required("kind", Kind).alias("section"),
        Field::optional("text", Document).used_by(&["replace", "append"]),
        Field::optional("expected_sha256", Hash)
            .about("Needed in every mode if the document exists"),
        Field::optional("mode", Choice(|| vec!["replace", "append", "edit", "restore", "copy"]))
            .about("Default replace"),
        Field::optional(
            "edits",
            List(&Object(&[Field::required("old", Text), Field::required("new", Text)])),
        )
        .about("For edit. Each old must occur exactly once")
        .used_by(&["edit"]),
        Field::optional("version", Hash)
            .about("For restore: sha256 from history")
            .used_by(&["restore"]),
        Field::optional("from_slug", Name).slug().about("For copy").used_by(&["copy"]),
    ],
    selector: Some("mode"),
    call: Call::Text(call),
};

fn call(studio: &Studio, args: &Args<'_>) -> Outcome {
    let (slug, kind) = (args.need("slug")?, args.need_keyword("kind")?);
    let mode = match args.need("mode")? {
        "append" => SaveMode::Append(args.need("text")?),
        "edit" => {
            SaveMode::Edit(args.each("edits", |edit| Ok((edit.need("old")?, edit.need("new")?)))?)
        }
        "restore" => SaveMode::Restore(args.need("version")?),
        "copy" => SaveMode::Copy(args.need("from_slug")?),
        // `sources` is JSON, so it may come as JSON and not as a string.
        _ if kind == Section::Sources => SaveMode::Replace(match args.need::<&Value>("text")? {
            Value::String(text) => text.clone(),
            one @ Value::Object(_) => format!("{:#}\n", Value::from(vec![one.clone()])),
            list => format!("{list:#}\n"),
        }),
        _ => SaveMode::Replace(args.need("text")?),
    };
    reply::whole(ops::save(
        studio,
        &ops::Save { slug, kind, mode, expected_sha256: args.get("expected_sha256")? },
    )?)
}
