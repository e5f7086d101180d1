//! A studio's `memory.json` in memory, which plays the store's part for the gates of the memory.

use crate::project::Given;
use hermes_studio_policy::Result;
use hermes_studio_policy::authority::Authority;
use hermes_studio_policy::authority::consent::Consent;
use hermes_studio_policy::authority::memory::{Memory, Note, Statement};
use hermes_studio_policy::authority::verdicts::Reviewer;
use hermes_studio_policy::gates::permit::{Change, Permit, Scope};
use hermes_studio_policy::gates::{self, MemoryFacts, Remembered};
use hermes_studio_policy::model::records::Language;
use serde_json::{Value, from_slice, from_value, json};

use crate::owner::owner;
use crate::project::NOW;
use crate::samples::{agent, user};

pub(crate) struct Notebook(pub(crate) Value);

/// The ids of the notes that a call was about, and whether it wrote anything.
pub(crate) type Answered = Result<(String, bool)>;

pub(crate) fn statement(fields: Value) -> Statement {
    from_value(fields).unwrap()
}

pub(crate) fn lesson(text: &str) -> Statement {
    statement(json!({"topic": "lessons", "text": text}))
}

pub(crate) fn ids<'a>(notes: impl IntoIterator<Item = &'a Note>) -> String {
    Vec::from_iter(notes.into_iter().map(|note| note.id.as_str())).join(" ")
}

pub(crate) fn wrote(ids: &str) -> Answered {
    Ok((ids.into(), true))
}

pub(crate) fn found(ids: &str) -> Answered {
    Ok((ids.into(), false))
}

impl Notebook {
    pub(crate) fn new() -> Self {
        Self(json!(Memory::default()))
    }

    /// A memory whose one note, `M1`, is a lesson of this authority.
    pub(crate) fn with(authority: Authority) -> Self {
        let mut notebook = Self::new();
        notebook.add(authority, &[lesson("Свет")]).unwrap();
        notebook
    }

    pub(crate) fn memory(&self) -> Memory {
        from_value(self.0.clone()).unwrap()
    }

    pub(crate) fn facts(&self) -> MemoryFacts {
        MemoryFacts { memory: self.memory(), language: Language::En, now: NOW.into() }
    }

    pub(crate) fn standing(&self) -> String {
        ids(self.memory().standing())
    }

    pub(crate) fn add(&mut self, by: Authority, statements: &[Statement]) -> Answered {
        let (reviewer, consent) = speaking(by);
        self.apply(gates::add_notes(self.facts(), statements, &[].into(), &reviewer, consent))
    }

    pub(crate) fn retract(&mut self, by: Authority, id: &str) -> Answered {
        let (reviewer, consent) = speaking(by);
        self.apply(gates::retract_note(self.facts(), id, Some("Устарело"), &reviewer, consent))
    }

    /// Makes a gate's write.
    pub(crate) fn apply(&mut self, answer: Result<impl Given<Remembered>>) -> Answered {
        let Remembered { notes, permit } = answer?.given()?;
        let bytes = remembered(permit);
        bytes.iter().for_each(|bytes| self.0 = from_slice(bytes).unwrap());
        Ok((ids(&notes), bytes.is_some()))
    }
}

impl Given<Remembered> for Remembered {
    fn given(self) -> Result<Remembered> {
        Ok(self)
    }
}

/// The bytes that a permit gives the memory, if it changes it.
pub(crate) fn remembered(permit: Permit) -> Option<Vec<u8>> {
    permit.redeem(&Scope::Memory).unwrap().pop().map(|change| match change {
        Change::Remember(content) => content.into_bytes(),
        other => panic!("{other:?}"),
    })
}

fn speaking(authority: Authority) -> (Reviewer, Consent) {
    match authority {
        Authority::Agent => (agent(), Consent::NotWanted),
        Authority::Relayed => (user(), Consent::NotWanted),
        _ => (owner(), crate::COMMAND_LINE),
    }
}
