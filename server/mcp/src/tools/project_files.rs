//! The tool `project_files`.

use hermes_studio_policy::confine::uploads::FileRole;

use super::prelude::*;

pub(crate) const TOOL: Tool = Tool {
    name: "project_files",
    description: "Add, list or view a project's pictures, videos and files. add takes source. A \
            deliverable goes to the client, a reference never does, and knowledge (no slug) is \
            searched; forget takes that out. view takes name; put its attach line in your \
            answer to send the file.",
    effect: Effect::Changes,
    fields: &[
        Field::optional("action", Choice(|| vec!["list", "add", "view", "forget"])),
        Field::optional("slug", Name).slug(),
        Field::optional("source", Name)
            .never_none()
            .about("Absolute path of what the owner sent")
            .used_by(&["add"]),
        Field::optional("name", Name).never_none().used_by(&["add", "view", "forget"]),
        Field::optional("role", Choice(|| vec!["deliverable", "reference", "knowledge"])),
        OFFSET,
    ],
    selector: Some("action"),
    call: Call::WithPicture(call),
};

fn call(studio: &Studio, args: &Args<'_>) -> Result<Output> {
    let (action, role) = (args.need("action")?, args.keyword("role")?);
    let result = match (action, role) {
        ("view", Some(FileRole::Knowledge)) => Err(Refusal::invalid(
            "A file of the library is not viewed.",
            "Find its entries with search_knowledge, and read one by its `id`.",
        )),
        ("view", _) => {
            let viewed = ops::view_file(studio, &args.need("slug")?, role, args.need("name")?)?;
            return reply::viewed(viewed, args.offset()?);
        }
        ("forget", Some(FileRole::Deliverable | FileRole::Reference)) => Err(Refusal::invalid(
            "`forget` is only for a file of the library, whose `role` is \"knowledge\".",
            "Withdraw a deliverable with project_delivery. A reference stays, and is never delivered.",
        )),
        ("forget", _) => reply::whole(ops::forget(studio, args.need("name")?)?),
        ("add", Some(FileRole::Knowledge)) => {
            reply::whole(ops::add_knowledge(studio, args.need("source")?, args.get("name")?)?)
        }
        ("add", role) => {
            let (slug, role) = (args.need("slug")?, role.unwrap_or(FileRole::Deliverable));
            reply::whole(ops::add_file(
                studio,
                &slug,
                role,
                args.need("source")?,
                args.get("name")?,
            )?)
        }
        (_, Some(FileRole::Knowledge)) => {
            reply::file_list(ops::list_library(studio, args.offset()?)?, args.offset()?)
        }
        _ => reply::file_list(
            ops::list_files(studio, &args.need("slug")?, role, args.offset()?)?,
            args.offset()?,
        ),
    };
    Ok((result?, None))
}
