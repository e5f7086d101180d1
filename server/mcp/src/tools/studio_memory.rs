//! The tool `studio_memory`.

use hermes_studio_policy::authority::memory::{Statement, Topic};
use hermes_studio_policy::authority::verdicts::Provenance;
use hermes_studio_policy::{Client, Reach};

use super::prelude::*;
use super::reviewer::reviewer;
use super::types::Numbers;

pub(crate) const TOOL: Tool = Tool {
    name: "studio_memory",
    description: "Keep notes across chats. add takes topic and text, or items; retract takes id. \
            profile (timezone: IANA; channel: the owner's own) and taste (avoid: banned words, \
            checked) need provenance \"user\", or for an always or never, confirm. tools take name, \
            kinds, available; results slug, numbers {\"views\": 90}; \
            ideas and reminders due (YYYY-MM-DD). client or own limits a note to those projects.",
    effect: Effect::Changes,
    takes: Args::FIELD.schema,
    call: Call::Asking(call),
};

arguments! {
    struct Args<'a> {
        action: &'a str => selects(|| vec!["list", "add", "retract"]).optional(),
        topic: Option<Topic>,
        text: Lazy<'a, &'a str> => used_by(&["add", "retract"]),
        items: Lazy<'a, Vec<Note<'a>>> => used_by(&["add"]),
        id: Lazy<'a, &'a str> => never_none().used_by(&["retract"]),
        slug: Lazy<'a, Slug>,
        name: Lazy<'a, &'a str> => used_by(&["add"]),
        kinds: Lazy<'a, Vec<String>> => never_none().used_by(&["add"]),
        available: Lazy<'a, bool> => used_by(&["add"]),
        timezone: Lazy<'a, &'a str> => never_none().used_by(&["add"]),
        channel: Lazy<'a, &'a str> => never_none().used_by(&["add"]),
        avoid: Lazy<'a, Vec<String>> => never_none().used_by(&["add"]),
        numbers: Lazy<'a, Numbers> => used_by(&["add"]),
        due: Lazy<'a, Due> => never_none().used_by(&["add"]),
        client: Option<Whose>,
        own: bool,
        provenance: Option<Provenance>,
        source_ref: Option<String> => never_none(),
        confirm: bool => used_by(&["add", "retract"]),
        offset: usize,
    }

    struct Note<'a> {
        topic: Lazy<'a, Topic>,
        text: Option<&'a str>,
        slug: Lazy<'a, Slug>,
        name: Option<&'a str>,
        kinds: Option<Vec<String>> => never_none(),
        available: Option<bool>,
        timezone: Option<&'a str> => never_none(),
        channel: Option<&'a str> => never_none(),
        avoid: Option<Vec<String>> => never_none(),
        numbers: Option<Numbers>,
        due: Option<Due> => never_none(),
        client: Option<Whose>,
        own: bool,
    }
}

fn call(studio: &Studio, given: &Given<'_>, consent: Consent) -> Result<Attempt<Value>> {
    let args: Args<'_> = given.parse()?;
    let Args { action, topic, text, items, id, slug, name, kinds, available, timezone, .. } = args;
    let whose = (args.client.and_then(|client| client.0), args.own);
    if action == "list" {
        let mut notes = ops::list_notes(studio, topic, slug.get()?.as_ref())?;
        let wanted = Reach::of(whose.0.as_ref(), whose.1);
        ops::check_client(studio, wanted)?;
        notes.retain(|note| wanted == Reach::Everywhere || wanted == note.statement.reach());
        return reply::notes(&notes, args.offset).map(Attempt::Done);
    }
    let (reviewer, consent) = reviewer(args.confirm, args.provenance, args.source_ref, consent)?;
    if action == "retract" {
        let (id, reason) = (id.need()?, text.get()?);
        return reply::or_question(ops::retract_note(studio, id, reason, &reviewer, consent)?);
    }
    let hint = "Put each note's fields inside its own item.";
    items.exclude(&[&text, &slug, &name, &kinds, &available, &timezone], hint)?;
    items.exclude(&[&args.channel, &args.avoid, &args.numbers, &args.due], hint)?;
    let notes = if items.is_filled_in() { items.need()? } else { vec![given.parse()?] };
    let statements =
        notes.into_iter().map(|note| statement(note, topic, &whose)).collect::<Result<_>>()?;
    reply::or_question(ops::add_notes(studio, statements, &reviewer, consent)?)
}

/// `topic` and `whose`, which is `client` and `own`, are those of the whole call, for an item that
/// has none.
fn statement(
    note: Note<'_>,
    topic: Option<Topic>,
    whose: &(Option<Client>, bool),
) -> Result<Statement> {
    let (client, own) = match (note.client.and_then(|client| client.0), note.own) {
        (None, false) => whose.clone(),
        its_own => its_own,
    };
    let topic = note.topic.get()?.or(topic).ok_or_else(|| note.topic.missing())?;
    Ok(Statement {
        topic,
        client,
        own,
        text: note.text.unwrap_or_default().trim().into(),
        slug: note.slug.get()?.map(|slug| slug.to_string()),
        name: note.name.map(|name| name.trim().into()),
        kinds: note.kinds.unwrap_or_default(),
        timezone: note.timezone.filter(|name| !name.trim().is_empty()).map(Into::into),
        channel: note.channel.map(|name| name.trim().into()),
        avoid: note.avoid.iter().flatten().map(|words| words.trim().into()).collect(),
        numbers: note.numbers.unwrap_or_default(),
        due: note.due.and_then(|due| due.0).map(|day| day.to_string()),
        // Models fill in a flag that they have no use for with `false`.
        available: note.available.filter(|available| *available || topic == Topic::Tools),
    })
}
