//! The order in which the memory's notes are shown.

use std::cmp::Reverse;

use hermes_studio_policy::authority::memory::{Memory, Note, Topic};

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
