//! The order in which the memory's notes are shown, and which of them a later one has overtaken.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use hermes_studio_policy::authority::memory::{Memory, Note, Statement, Topic};
use hermes_studio_policy::egress::files::folded;

/// The notes that guide a draft, in the order in which they get room: by authority, then by topic,
/// then the newest first. The digest has the others.
pub fn by_importance(memory: &Memory) -> Vec<&Note> {
    let mut notes: Vec<_> = memory.standing().rev().collect();
    notes.retain(|it| {
        !matches!(it.statement.topic, Topic::Results | Topic::Ideas | Topic::Reminders)
    });
    notes.sort_by_key(|note| (Reverse(note.authority), note.statement.topic));
    notes
}

/// The ids of the notes whose zone or numbers are no longer the latest. An owner who moves back, or
/// corrects a number, says an old thing anew. It has to be the newest again, unless the newest is
/// `said` in this call too.
pub fn overtaken(memory: &Memory, said: &[Statement]) -> BTreeSet<String> {
    let (said, mut latest) =
        (BTreeSet::from_iter(said.iter().map(Statement::meaning)), BTreeMap::new());
    for Note { statement, .. } in memory.standing() {
        let is_said = said.contains(&statement.meaning());
        latest.extend(readings(statement).map(|(key, value)| (key, (value, is_said))));
    }
    let is_overtaken = |note: &&Note| {
        readings(&note.statement)
            .any(|(key, own)| latest.get(&key).is_some_and(|(it, said)| !said && *it != own))
    };
    memory.standing().filter(is_overtaken).map(|note| note.id.clone()).collect()
}

/// The values of which only the latest counts, each under its project and its name.
fn readings(note: &Statement) -> impl Iterator<Item = ((Option<String>, String), String)> {
    let numbers = note.numbers.iter().map(|(name, value)| (folded(name), value.to_string()));
    let zone = note.timezone.clone().map(|zone| (String::new(), zone));
    numbers.chain(zone).map(|(name, value)| ((note.slug.clone(), name), value))
}
