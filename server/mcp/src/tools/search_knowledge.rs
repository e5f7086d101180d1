//! The tool `search_knowledge`.

use hermes_studio_core::Collection;

use super::prelude::*;

pub(crate) const TOOL: Tool = Tool {
    name: "search_knowledge",
    description: "Search the owner's knowledge base or past projects. Pass plain words in any \
            language as query, or a hit's id to read it whole. The collection \"projects\" is \
            searched only when named.",
    effect: Effect::Reads,
    fields: &[
        Field::optional("query", Name),
        Field::optional("collection", Choice(keywords::<Collection>)),
        Field::optional("limit", Count).about("Default 5, at most 10"),
        Field::optional("id", Name).never_none(),
        OFFSET,
    ],
    selector: None,
    call: Call::Text(call),
};

fn call(studio: &Studio, args: &Args<'_>) -> Outcome {
    if args.has("id") {
        args.exclude("id", &["query"], "Pass `query` to search, or a hit's `id` to read it.")?;
        return reply::entry(ops::entry(studio, args.need("id")?)?, args.offset()?);
    }
    let hint = "Hits do not page: raise `limit` or narrow `query`. `offset` is for `id`.";
    args.exclude("query", &["offset"], hint)?;
    let (query, collection) = (args.need("query")?, args.keyword("collection")?);
    reply::search(ops::search(studio, query, collection, args.limit("limit")?)?)
}
