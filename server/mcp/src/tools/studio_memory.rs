//! The tool `studio_memory`.

use hermes_studio_policy::Slug;
use hermes_studio_policy::authority::memory::{Statement, Topic};
use hermes_studio_policy::authority::verdicts::Provenance;

use super::prelude::*;

pub(crate) const TOOL: Tool = Tool {
    name: "studio_memory",
    description: "Remember the owner's profile, taste, lessons and results. add takes topic and \
            text, or items; retract takes id. profile and taste need provenance \"user\", or for \
            an always or never, confirm. tools notes take name, kinds, available; results take slug.",
    effect: Effect::Changes,
    fields: &[
        Field::optional("action", Choice(|| vec!["list", "add", "retract"])),
        NOTE[0],
        NOTE[1].used_by(&["add", "retract"]),
        Field::optional("items", List(&Object(&NOTE))).used_by(&["add"]),
        Field::optional("id", Name).never_none().used_by(&["retract"]),
        NOTE[2],
        NOTE[3].used_by(&["add"]),
        NOTE[4].used_by(&["add"]),
        NOTE[5].used_by(&["add"]),
        Field::optional("provenance", Choice(keywords::<Provenance>)),
        Field::optional("source_ref", Name).never_none(),
        Field::optional("confirm", Flag).used_by(&["add", "retract"]),
        OFFSET,
    ],
    selector: Some("action"),
    call: Call::Asking(call),
};

const NOTE: [Field; 6] = [
    Field::optional("topic", Choice(keywords::<Topic>)),
    Field::optional("text", Name),
    Field::optional("slug", Name).slug(),
    Field::optional("name", Name),
    Field::optional("kinds", List(&Name)).never_none(),
    Field::optional("available", Flag),
];

fn call(studio: &Studio, args: &Args<'_>) -> Result<Attempt<Value>> {
    let action: &str = args.need("action")?;
    if action == "list" {
        let notes = ops::list_notes(studio, args.keyword("topic")?, args.get("slug")?.as_ref())?;
        return reply::notes(&notes, args.offset()?).map(Attempt::Done);
    }
    let (reviewer, consent) = args.reviewer()?;
    if action == "retract" {
        let (id, reason) = (args.need("id")?, args.get("text")?);
        return reply::or_question(ops::retract_note(studio, id, reason, &reviewer, consent)?);
    }
    let statements = if args.has("items") {
        let own_fields = ["text", "slug", "name", "kinds", "available"];
        args.exclude("items", &own_fields, "Put each note's fields inside its own item.")?;
        let topic = args.keyword("topic")?;
        args.each("items", |item| statement(item, topic))?
    } else {
        vec![statement(args, None)?]
    };
    reply::or_question(ops::add_notes(studio, statements, &reviewer, consent)?)
}

/// `topic` is that of the whole call, for an item that has none.
fn statement(args: &Args<'_>, topic: Option<Topic>) -> Result<Statement> {
    let topic = args.keyword("topic")?.or(topic).ok_or_else(|| args.missing("topic"))?;
    // Models fill in a flag that they have no use for with `false`.
    let is_stated = args.has("available") || topic == Topic::Tools;
    Ok(Statement {
        topic,
        text: args.get::<&str>("text")?.unwrap_or_default().trim().into(),
        slug: args.get::<Slug>("slug")?.map(|slug| slug.to_string()),
        name: args.get::<&str>("name")?.map(|name| name.trim().into()),
        kinds: args.get("kinds")?.unwrap_or_default(),
        available: args.get("available")?.filter(|_| is_stated),
    })
}
