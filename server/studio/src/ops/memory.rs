//! `studio_memory`, and the owner's commands that do the same. A repeat finds its work done, so
//! none of these needs a receipt.

use hermes_studio_policy::authority::memory::Note;
use hermes_studio_policy::gates::{MemoryFacts, Remembered};

use super::prelude::*;
use super::{clients, plan};
use crate::notes::{by_importance, overtaken};
use crate::{Zone, knowledge};

/// A note as replies show it, without its `source_ref`.
#[derive(Clone, Serialize)]
pub struct ShownNote {
    pub id: String,
    #[serde(flatten)]
    pub statement: Statement,
    pub authority: Authority,
    /// Given only for a client's word.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provenance: Option<Provenance>,
    pub recorded: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub retracted: bool,
}

#[derive(Serialize)]
pub struct ChangedNotes {
    pub notes: Vec<ShownNote>,
    pub changed: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Finding>,
}

impl From<&Note> for ShownNote {
    fn from(note: &Note) -> Self {
        let Note { id, statement, authority, recorded, .. } = note.clone();
        let provenance = Some(note.reviewer.provenance).filter(|it| *it == Provenance::Client);
        Self { id, statement, authority, provenance, recorded, retracted: !note.stands() }
    }
}

/// The notes that stand, oldest first: all of them, or those of one topic or one project. An idea
/// that has become a project is left out.
pub fn list_notes(
    studio: &Studio,
    topic: Option<Topic>,
    slug: Option<&Slug>,
) -> Result<Vec<ShownNote>> {
    studio.check_folders()?;
    let is_wanted = |Note { statement, .. }: &&Note| {
        topic.is_none_or(|topic| topic == statement.topic)
            && slug.is_none_or(|slug| statement.slug.as_deref() == Some(slug.as_str()))
    };
    let memory = studio.store.shared.memory()?;
    let mut notes = Vec::from_iter(memory.standing().filter(is_wanted).map(ShownNote::from));
    if notes.iter().any(|note| note.statement.topic == Topic::Ideas) {
        let taken = plan::taken(studio, &memory)?;
        notes.retain(|note| !taken.contains_key(&note.id));
    }
    Ok(notes)
}

pub fn add_notes(
    studio: &Studio,
    mut statements: Vec<Statement>,
    reviewer: &Reviewer,
    consent: Consent,
) -> Result<Attempt<ChangedNotes>> {
    limits::not_empty("items", &statements)?;
    for statement in &mut statements {
        statement.kinds = knowledge::known_kinds(&statement.kinds)?;
        if let Some(name) = &mut statement.timezone {
            *name = Zone::parse("timezone", name)?.to_string();
        }
        forms::check_note(statement, consent.authority(reviewer))?;
    }
    let mut zones = statements.iter().filter_map(|statement| statement.timezone.as_ref());
    if zones.next().is_some_and(|first| zones.any(|zone| zone != first)) {
        let message = "The notes have different values of `timezone`.";
        return Err(Refusal::invalid(message, "Give only the zone that the owner is in now."));
    }
    studio.writable()?;
    for slug in statements.iter().filter_map(|statement| statement.slug.as_deref()) {
        studio.read(&Slug::parse("slug", slug)?)?;
    }
    let call = Call::new("studio_memory add").by(consent.authority(reviewer));
    let mut known =
        clients::Known::outside(studio, None, statements.iter().flat_map(|it| &it.client));
    let warnings = known.similar(statements.iter().flat_map(|it| &it.client));
    for client in statements.iter_mut().flat_map(|it| &mut it.client) {
        *client = known.0.entry(client.key()).or_insert(client.clone()).clone();
    }
    let added = change(studio, call, |facts| {
        let mut past = overtaken(&facts.memory, &statements);
        // An idea that has become a project can be planned again.
        if statements.iter().any(|statement| statement.topic == Topic::Ideas) {
            past.extend(plan::taken(studio, &facts.memory)?.into_keys());
        }
        gates::add_notes(facts, &statements, &past, reviewer, consent)
    });
    Ok(added?.map(|notes| ChangedNotes { warnings, ..notes }))
}

pub fn retract_note(
    studio: &Studio,
    id: &str,
    reason: Option<&str>,
    reviewer: &Reviewer,
    consent: Consent,
) -> Result<Attempt<ChangedNotes>> {
    let is_command = matches!(consent, Consent::CommandLine(_));
    let operation = if is_command { "retract" } else { "studio_memory retract" };
    let call = Call::new(operation).by(consent.authority(reviewer));
    change(studio, call, |facts| gates::retract_note(facts, id, reason, reviewer, consent))
}

pub fn owner_confirm_note(owner: Owner, studio: &Studio, id: &str) -> Result<ChangedNotes> {
    let call = Call::new("confirm").by(Authority::Confirmed);
    change(studio, call, |facts| {
        gates::owner_confirm_note(owner, facts.memory, id).map(Ruling::Permit)
    })?
    .unasked()
}

pub fn owner_retract_note(
    owner: Owner,
    studio: &Studio,
    id: &str,
    reason: &str,
) -> Result<ChangedNotes> {
    limits::filled("reason", reason, limits::NOTE_CHARS)?;
    retract_note(studio, id, Some(reason), &Reviewer::owner(None)?, Consent::CommandLine(owner))?
        .unasked()
}

/// The notes that stand, the most important first.
pub(super) fn important_notes(studio: &Studio) -> Result<Vec<ShownNote>> {
    Ok(by_importance(&studio.store.shared.memory()?).into_iter().map(Into::into).collect())
}

fn change(
    studio: &Studio,
    call: Call,
    gate: impl FnOnce(MemoryFacts) -> Result<Ruling<Remembered>>,
) -> Result<Attempt<ChangedNotes>> {
    let (folder, memory) = (studio.lock_folder(Subject::Memory)?, studio.store.shared.memory()?);
    let facts = MemoryFacts { memory, language: studio.settings().language, now: clock::now() };
    Ok(match gate(facts)? {
        Ruling::Permit(Remembered { notes, permit }) => Attempt::Done(ChangedNotes {
            notes: notes.iter().map(Into::into).collect(),
            changed: folder.commit(permit, call, &[])?,
            warnings: Vec::new(),
        }),
        Ruling::Ask(question) => Attempt::Ask(question),
    })
}
