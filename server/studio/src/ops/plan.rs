//! The plan and the reminders.
//!
//! A project names the idea that it was made from, and the memory is not told. So taking an idea is
//! one commit, and an idea whose project is deleted is in the plan again.

use hermes_studio_policy::authority::memory::{Memory, Note};
use hermes_studio_policy::position_of;

use super::digest::Due;
use super::memory::ShownNote;
use super::prelude::*;

/// How many days ahead a reminder is shown.
pub const SOON_DAYS: i32 = 7;

/// An idea or a reminder.
#[derive(Serialize)]
pub struct Planned {
    pub id: String,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client: Option<Client>,
    #[serde(flatten)]
    pub due: Option<Due>,
}

/// The notes of one topic: the soonest first, and then those with no date, oldest first.
pub(super) fn planned(notes: &[ShownNote], topic: Topic, today: Date) -> Vec<Planned> {
    let planned = |ShownNote { id, statement, .. }: &ShownNote| Planned {
        id: id.clone(),
        text: statement.text.clone(),
        client: statement.client.clone(),
        due: day(statement.due.as_deref()).map(|day| Due::on(day, today)),
    };
    let mut found =
        Vec::from_iter(notes.iter().filter(|it| it.statement.topic == topic).map(planned));
    found.sort_by_key(|it| it.due.as_ref().map_or(i32::MAX, |due| due.days_left));
    found
}

/// The ids of the standing ideas that have become projects, each with its project.
pub(super) fn taken(studio: &Studio, memory: &Memory) -> Result<BTreeMap<String, Slug>> {
    let marks = BTreeMap::from_iter(ideas(memory).map(|idea| (mark(idea), &idea.id)));
    let slugs = if marks.is_empty() { Vec::new() } else { studio.slugs()? };
    let made_from = |slug: Slug| {
        let manifest: Manifest = studio.store.shared.record(&slug).ok()??;
        let id = marks.get(manifest.extra.get("from_note")?.as_str()?)?;
        Some(((*id).clone(), slug))
    };
    Ok(slugs.into_iter().filter_map(made_from).collect())
}

/// Finds the idea `id`, which must still be in the plan or have become this very project.
pub(super) fn idea(studio: &Studio, id: &str, slug: &Slug) -> Result<Note> {
    let memory = studio.store.shared.memory()?;
    let ideas = Vec::from_iter(ideas(&memory));
    let ids = || ideas.iter().map(|idea| &idea.id);
    let Some(idea) = position_of(ids(), id).map(|at| ideas[at]) else {
        let hint = "`from_note` takes the id of an idea in the digest's `plan`.";
        return Err(not_found("idea", id, ids(), hint));
    };
    if let Some(other) = taken(studio, &memory)?.get(&idea.id).filter(|other| *other != slug) {
        let message = format!("The idea {} is already the project `{other}`.", idea.id);
        let hint = "Resume it with read_project, or leave out `from_note`.";
        return Err(Refusal::new(Code::AlreadyExists, message, hint));
    }
    Ok(idea.clone())
}

fn ideas(memory: &Memory) -> impl Iterator<Item = &Note> {
    memory.standing().filter(|note| note.statement.topic == Topic::Ideas)
}

/// What the project keeps. The id alone would not do: a memory that is started anew uses it again.
pub(super) fn mark(idea: &Note) -> String {
    format!("{} {}", idea.id, idea.recorded)
}

pub(super) fn day(due: Option<&str>) -> Option<Date> {
    dates::day("due", due?).ok()
}
