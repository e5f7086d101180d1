//! What a write returns.

use hermes_studio_policy::{Answer, Question, Result, Revision};
use serde::Serialize;

use crate::findings::not_accepted;

/// What comes of a call that may need the owner's word.
#[must_use]
pub enum Attempt<T> {
    Done(T),
    /// Nothing was done. If the owner accepts this, run the call again with their answer.
    Ask(Question),
}

impl<T> Attempt<T> {
    /// The result, for a caller who cannot ask the owner.
    pub fn unasked(self) -> Result<T> {
        match self {
            Self::Done(result) => Ok(result),
            Self::Ask(question) => Err(not_accepted(&question, Answer::Unsupported)),
        }
    }

    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Attempt<U> {
        match self {
            Self::Done(result) => Attempt::Done(convert(result)),
            Self::Ask(question) => Attempt::Ask(question),
        }
    }
}

/// The result of a write to a project.
#[derive(Debug, Serialize)]
pub struct Committed<T> {
    /// What is particular to the operation.
    #[serde(flatten)]
    pub result: T,
    /// The project's revision afterwards.
    pub revision: Revision,
    /// False for a repeat, and for a call that found everything as it asked for.
    pub changed: bool,
    /// Whether the call repeated the last commit, and got that commit's answer.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub replayed: bool,
    /// What a repeat means for the caller.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

impl<T> Committed<T> {
    pub(super) fn new(result: T, revision: Revision, changed: bool) -> Self {
        Self { result, revision, changed, replayed: false, note: None }
    }

    pub(crate) fn replayed(result: T, revision: Revision) -> Self {
        let note = Some("This repeats the last call, which took effect only once.".into());
        Self { result, revision, changed: false, replayed: true, note }
    }

    /// For a call that adds to a list: tells a repeat how to add an equal item on purpose.
    pub(crate) fn for_another(mut self, how: &str) -> Self {
        self.note = self.note.map(|note| format!("{note} To record another like it, {how}."));
        self
    }
}
