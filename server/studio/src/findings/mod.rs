//! Puts blockers, warnings and the policy's refusals into words.

mod blockers;
mod refusals;
mod warnings;

use hermes_studio_policy::authority::objections::State;
use serde::Serialize;

pub use self::refusals::{Explained, not_accepted, not_found};
pub use self::warnings::{Damage, Place, Warning};

/// One blocker or warning, in the words that the agent gets.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    /// A stable code for programs.
    pub code: &'static str,
    /// What is wrong and how to fix it.
    pub message: String,
    /// Only an objection has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<State>,
}

impl Finding {
    /// A finding with this code.
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), state: None }
    }
}
