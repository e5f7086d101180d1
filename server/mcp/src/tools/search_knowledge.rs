//! The tool `search_knowledge`.

use hermes_studio_core::Collection;

use super::prelude::*;

pub(crate) const TOOL: Tool = Tool {
    name: "search_knowledge",
    description: "Search the owner's knowledge base or past projects. Pass plain words as query, \
            or a hit's id to read it whole. It matches words, not meaning: use also on the first \
            try. The collection \"projects\" is searched only when named.",
    effect: Effect::Reads,
    takes: Args::FIELD.schema,
    call: Call::Text(call),
};

arguments! {
    struct Args<'a> {
        query: Lazy<'a, &'a str>,
        also: Lazy<'a, Vec<&'a str>> => about("Up to 4 rewordings or translations"),
        collection: Option<Collection>,
        by: Lazy<'a, &'a str> => about("Highest first: date, or a number such as views. Needs no query"),
        since: Lazy<'a, &'a str> => about("YYYY-MM-DD or YYYY-MM"),
        until: Lazy<'a, &'a str>,
        limit: usize => about("Default 5, at most 10"),
        id: Lazy<'a, &'a str> => never_none(),
        offset: Lazy<'a, usize>,
    }
}

fn call(studio: &Studio, given: &Given<'_>) -> Outcome {
    let args: Args<'_> = given.parse()?;
    if let Some(id) = args.id.get()? {
        args.id.exclude(
            &[&args.query, &args.also, &args.by, &args.since, &args.until],
            "Pass `query` to search, or a hit's `id` to read it.",
        )?;
        return reply::entry(ops::entry(studio, id)?, args.offset.get()?.unwrap_or(0));
    }
    let hint = "Hits do not page: raise `limit` or narrow `query`. `offset` is for `id`.";
    args.query.exclude(&[&args.offset], hint)?;
    let (by, since, until) = (args.by.get()?, args.since.get()?, args.until.get()?);
    let query = match by.or(since).or(until) {
        Some(_) => args.query.get()?.filter(|query| !query.trim().is_empty()),
        None => Some(args.query.need()?),
    };
    let (also, collection) = (&args.also.get()?.unwrap_or_default(), args.collection);
    let wanted =
        ops::SearchFor { query, also, collection, limit: limit(args.limit), by, since, until };
    reply::search(ops::search(studio, wanted)?)
}
