//! The order in which the memory's notes are shown.

use std::cmp::Reverse;

use hermes_studio_policy::authority::memory::{Memory, Note};

/// The notes that stand, in the order in which they get room: by authority, then by topic, then
/// the newest first.
pub fn by_importance(memory: &Memory) -> Vec<&Note> {
    let mut notes: Vec<_> = memory.standing().rev().collect();
    notes.sort_by_key(|note| (Reverse(note.authority), note.statement.topic));
    notes
}
