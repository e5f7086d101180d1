//! The tool `project_files`.

use hermes_studio_policy::confine::uploads::FileRole;
use hermes_studio_policy::model::budget::{Currency, Money};

use super::prelude::*;

pub(crate) const TOOL: Tool = Tool {
    name: "project_files",
    description: "Add, list or view a project's files. add takes role, and source or from_slug \
            with name. A deliverable goes to the client, a reference never, knowledge (no slug) is \
            searched until forget. A take is a try at a shot (a prompt's heading); choose delivers it. \
            view takes name, or source; its attach line in your answer sends the file. erase asks \
            the owner, then removes name or id for good.",
    effect: Effect::Changes,
    takes: Args::FIELD.schema,
    call: Call::WithPicture(call),
};

arguments! {
    struct Args<'a> {
        action: &'a str => selects(|| vec!["list", "add", "view", "choose", "forget", "erase"]).optional(),
        slug: Lazy<'a, Slug>,
        source: Lazy<'a, &'a str>
            => never_none().about("Absolute path of what the owner sent").used_by(&["add", "view"]),
        name: Lazy<'a, &'a str> => never_none().used_by(&["add", "view", "choose", "forget", "erase"]),
        id: Lazy<'a, &'a str> => never_none().used_by(&["erase"]),
        role: Option<FileRole>,
        from_slug: Lazy<'a, Slug> => used_by(&["add"]),
        replace: bool => used_by(&["add"]),
        shot: Lazy<'a, &'a str> => never_none().used_by(&["add"]),
        note: Lazy<'a, &'a str> => never_none().used_by(&["add"]),
        generator: Lazy<'a, &'a str> => never_none().used_by(&["add"]),
        cost: Lazy<'a, Money> => used_by(&["add"]),
        currency: Lazy<'a, Currency> => used_by(&["add"]),
        offset: usize,
    }
}

fn call(studio: &Studio, given: &Given<'_>, consent: Consent) -> Result<Attempt<Output>> {
    let args: Args<'_> = given.parse()?;
    if args.action != "erase" {
        return unasked(studio, args).map(Attempt::Done);
    }
    args.id.exclude(&[&args.name], "Erase one thing in a call.")?;
    let name = if args.id.is_filled_in() { args.id.need()? } else { args.name.need()? };
    let place = ops::place_of(args.slug.get()?, args.role, name)?;
    let attempt = reply::or_question(ops::erase(studio, &place, args.role, name, consent)?)?;
    Ok(attempt.map(|result| (result, None)))
}

fn unasked(studio: &Studio, args: Args<'_>) -> Result<Output> {
    if args.action == "add" {
        return Ok((add(studio, args)?, None));
    }
    let Args { action, slug, source, name, role, offset, .. } = args;
    let result = match (action, role) {
        ("view", _) if source.is_filled_in() => {
            return reply::viewed_upload(ops::view_upload(studio, source.need()?)?, offset);
        }
        ("view", Some(FileRole::Knowledge)) => Err(Refusal::invalid(
            "A file of the library is not viewed.",
            "Find its entries with search_knowledge, and read one by its `id`.",
        )),
        ("view", _) => {
            let viewed = ops::view_file(studio, &slug.need()?, role, name.need()?)?;
            return reply::viewed(viewed, offset);
        }
        ("forget", Some(role)) if role != FileRole::Knowledge => Err(Refusal::invalid(
            "`forget` is only for a file of the library, whose `role` is \"knowledge\".",
            "Withdraw a deliverable with project_delivery. To remove a file for good, use \"erase\".",
        )),
        ("forget", _) => reply::whole(ops::forget(studio, name.need()?)?),
        ("choose", _) => reply::whole(ops::choose(studio, &slug.need()?, name.need()?)?),
        (_, Some(FileRole::Knowledge)) => {
            reply::file_list(ops::list_library(studio, offset)?, offset)
        }
        _ => reply::file_list(ops::list_files(studio, &slug.need()?, role, offset)?, offset),
    };
    Ok((result?, None))
}

fn add(studio: &Studio, args: Args<'_>) -> Outcome {
    let Args { source, name, from_slug, replace, shot, note, generator, cost, currency, .. } = args;
    let Some(role) = args.role else {
        let hint = "Give \"deliverable\" only if the client is to get the file, \"take\" for a try at \
                    a shot, \"reference\" to work from it, or \"knowledge\".";
        return Err(Refusal::invalid("`role` is missing.", hint));
    };
    let of_take = [&*shot, &note, &generator, &cost].into_iter().find(|given| given.is_meant());
    if let Some(given) = of_take.filter(|_| role != FileRole::Take) {
        let message =
            format!("`{}` is only for the role \"take\". Nothing was stored.", given.path);
        return Err(Refusal::invalid(message, "Change `role`, or leave it out."));
    }
    if role == FileRole::Knowledge {
        return reply::whole(ops::add_knowledge(studio, source.need()?, name.get()?, replace)?);
    }
    source.exclude(&[&from_slug], "A file comes from the chat, or from another project.")?;
    let source = match from_slug.get()?.filter(|_| !source.is_filled_in()) {
        Some(other) => ops::Source::Project(other, name.need()?),
        None => ops::Source::Upload(source.need()?),
    };
    let (shot, note, generator) = (shot.get()?, note.get()?, generator.get()?);
    let take = ops::NewTake { shot, note, generator, cost: cost.get()?, currency: currency.get()? };
    let new =
        ops::AddFile { slug: args.slug.need()?, role, source, name: name.get()?, replace, take };
    reply::whole(ops::add_file(studio, &new)?)
}
