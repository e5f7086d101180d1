//! The tool `project_files`.

use hermes_studio_policy::confine::uploads::FileRole;

use super::prelude::*;

pub(crate) const TOOL: Tool = Tool {
    name: "project_files",
    description: "Add, list or view a project's files. add takes source and role. A \
            deliverable goes to the client, a reference never does, and knowledge (no slug) is \
            searched; forget takes that out. view takes name, or source to read an upload; put its attach line in your \
            answer to send the file. erase asks the owner, then removes name or id for good.",
    effect: Effect::Changes,
    takes: Args::FIELD.schema,
    call: Call::WithPicture(call),
};

arguments! {
    struct Args<'a> {
        action: &'a str => selects(|| vec!["list", "add", "view", "forget", "erase"]).optional(),
        slug: Lazy<'a, Slug>,
        source: Lazy<'a, &'a str>
            => never_none().about("Absolute path of what the owner sent").used_by(&["add", "view"]),
        name: Lazy<'a, &'a str> => never_none().used_by(&["add", "view", "forget", "erase"]),
        id: Lazy<'a, &'a str> => never_none().used_by(&["erase"]),
        role: Option<FileRole>,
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
        ("forget", Some(FileRole::Deliverable | FileRole::Reference)) => Err(Refusal::invalid(
            "`forget` is only for a file of the library, whose `role` is \"knowledge\".",
            "Withdraw a deliverable with project_delivery. To remove a file for good, use \"erase\".",
        )),
        ("forget", _) => reply::whole(ops::forget(studio, name.need()?)?),
        ("add", Some(FileRole::Knowledge)) => {
            reply::whole(ops::add_knowledge(studio, source.need()?, name.get()?)?)
        }
        ("add", None) => Err(Refusal::invalid(
            "`role` is missing.",
            "Give \"deliverable\" only if the client is to get the file, \"reference\" to work from it, or \"knowledge\".",
        )),
        ("add", Some(role)) => {
            reply::whole(ops::add_file(studio, &slug.need()?, role, source.need()?, name.get()?)?)
        }
        (_, Some(FileRole::Knowledge)) => {
            reply::file_list(ops::list_library(studio, offset)?, offset)
        }
        _ => reply::file_list(ops::list_files(studio, &slug.need()?, role, offset)?, offset),
    };
    Ok((result?, None))
}
