//! Adding notes to the studio's memory, and retracting them.

use crate::authority::memory::{Memory, Note, Retraction, Statement};
use crate::authority::question;
use crate::prelude::*;

/// What the memory's gates can see.
pub struct MemoryFacts {
    pub memory: Memory,
    pub language: Language,
    pub now: String,
}

/// A gate's answer: the notes that the call is about, and the permit for what changes.
pub struct Remembered {
    pub notes: Vec<Note>,
    pub permit: Permit,
}

/// Permits adding notes. One that equals a standing note is not added again, but it raises that
/// note to its own authority. The owner is asked only about what would change. The notes whose
/// ids are in `past` have had their day, so what they say can be said anew.
pub fn add_notes(
    facts: MemoryFacts,
    statements: &[Statement],
    past: &BTreeSet<String>,
    reviewer: &Reviewer,
    consent: Consent,
) -> Result<Ruling<Remembered>> {
    let (MemoryFacts { mut memory, language, now }, authority) =
        (facts, consent.authority(reviewer));
    statements.iter().try_for_each(|statement| statement.check_speaker(authority))?;
    statements.iter().try_for_each(|it| reviewer.check_client("a note", it.client.as_ref()))?;
    let standing =
        memory.notes.iter().enumerate().filter(|(_, it)| it.stands() && !past.contains(&it.id));
    let mut known: BTreeMap<_, _> =
        standing.map(|(at, note)| (note.statement.meaning(), at)).collect();
    let mut last = memory.notes.iter().map(|note| number_in(&note.id)).max().unwrap_or(0);
    let (mut places, mut changed) = (Vec::new(), Vec::new());
    for statement in statements {
        let at = *known.entry(statement.meaning()).or_insert(memory.notes.len());
        match memory.notes.get_mut(at) {
            Some(note) if note.rank() >= reviewer.rank(authority) => {}
            Some(note) => {
                (note.authority, note.reviewer) = (authority, reviewer.clone());
                changed.push(note.statement.clone());
            }
            None => {
                last += 1;
                memory.notes.push(Note {
                    id: format!("M{last}"),
                    statement: statement.clone(),
                    reviewer: reviewer.clone(),
                    authority,
                    recorded: now.clone(),
                    retracted: None,
                    extra: Extra::new(),
                });
                changed.push(statement.clone());
            }
        }
        places.push(at);
    }
    let notes = places.into_iter().map(|at| memory.notes[at].clone()).collect();
    if changed.is_empty() {
        return Ok(Ruling::Permit(unchanged(notes)));
    }
    let remembered = Remembered { notes, permit: permit(&memory, authority)? };
    consent.require(|| question::about_notes(language, &changed, reviewer), remembered)
}

/// Permits retracting a note, with at least its own authority. The note stays on disk.
pub fn retract_note(
    facts: MemoryFacts,
    id: &str,
    reason: Option<&str>,
    reviewer: &Reviewer,
    consent: Consent,
) -> Result<Ruling<Remembered>> {
    let (MemoryFacts { mut memory, language, now }, authority) =
        (facts, consent.authority(reviewer));
    limits::note("reason", reason)?;
    let note = find(&mut memory, id)?;
    if !note.stands() {
        return Ok(Ruling::Permit(unchanged(vec![note.clone()])));
    }
    reviewer.check_client("the note", note.statement.client.as_ref())?;
    if reviewer.rank(authority) < note.rank() {
        let whose = if note.rank() == Rank::Client { "client" } else { "owner" };
        let Note { id, authority, .. } = note;
        return Err(Refusal::invalid(
            format!("{id} is the {whose}'s word ({authority}), so only they can retract it."),
            "If the owner wants it retracted, pass `confirm: true`, and the server asks them.",
        ));
    }
    note.retracted = Some(Retraction { authority, reason: reason.map(Into::into), recorded: now });
    let note = note.clone();
    let remembered = Remembered { notes: vec![note.clone()], permit: permit(&memory, authority)? };
    consent.require(|| question::about_forgetting(language, &note, reason), remembered)
}

/// Permits raising a relayed note to `confirmed`.
pub fn owner_confirm_note(_: Owner, mut memory: Memory, id: &str) -> Result<Remembered> {
    let note = find(&mut memory, id)?;
    let is_raised = note.rank().check_confirmable(&note.id)?;
    note.authority = Authority::Confirmed;
    let notes = vec![note.clone()];
    if !is_raised {
        return Ok(unchanged(notes));
    }
    Ok(Remembered { notes, permit: permit(&memory, Authority::Confirmed)? })
}

fn unchanged(notes: Vec<Note>) -> Remembered {
    Remembered { notes, permit: Permit::new(Scope::Memory, Vec::new()) }
}

pub(super) fn find<'a>(memory: &'a mut Memory, id: &str) -> Result<&'a mut Note> {
    match position_of(memory.notes.iter().map(|note| &note.id), id) {
        Some(at) => Ok(&mut memory.notes[at]),
        None => {
            let hint = "studio_memory with the action \"list\" gives the ids.";
            Err(Refusal::missing("note", id, memory.standing().map(|note| &note.id), hint))
        }
    }
}

/// Lower words leave some of the file free, so that they cannot keep the owner from speaking.
pub(super) fn permit(memory: &Memory, authority: Authority) -> Result<Permit> {
    let bytes = records::encode(memory)?;
    let limit = match authority {
        Authority::Confirmed => limits::FILE_BYTES,
        _ => limits::FILE_BYTES / 8 * 7,
    };
    let hint = "The memory is full. Tell the owner, who can prune .hermes/memory/memory.json.";
    limits::within("The memory", bytes.len() as u64, limit, "bytes", hint)?;
    Ok(Permit { scope: Scope::Memory, changes: vec![Change::Remember(Hashed::new(bytes))] })
}
