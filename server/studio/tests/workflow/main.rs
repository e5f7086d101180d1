//! The rules of the work that are not the policy's, and the words for those that are.
//!
//! They run on the policy tests' project in memory.

#![allow(clippy::unwrap_used, reason = "a failure here is a failed test")]

mod check;
mod cleaning;
mod content;
mod damage;
mod dates;
mod file_names;
mod findings;
mod forms;
mod limits;
mod notes;
mod numbering;
mod qa_text;
mod records;
mod sources;
mod stray;
mod tasks;

#[allow(dead_code, reason = "the policy's tests use the rest")]
#[path = "../../../../policy/tests/gates/notebook.rs"]
mod notebook;
#[allow(dead_code, reason = "the policy's tests use the rest")]
#[path = "../../../../policy/tests/gates/owner.rs"]
mod owner;
#[allow(dead_code, reason = "the policy's tests use the rest")]
#[path = "../../../../policy/tests/gates/project.rs"]
mod project;
#[allow(dead_code, reason = "the policy's tests use the rest")]
#[path = "../../../../policy/tests/gates/samples.rs"]
mod samples;

use hermes_studio_core::findings::{Explained, Finding};
use hermes_studio_core::qa_text::qa_text;
use hermes_studio_policy::authority::consent::Consent;
use hermes_studio_policy::{Code, Digest, Owner, Refusal, Revision, Slug};

use crate::project::Project;

const OWNER: Owner = hermes_studio_owner_key::at_command_line();
const COMMAND_LINE: Consent = Consent::CommandLine(OWNER);

/// A revision that no project has.
fn stale() -> Revision {
    Revision::new("0ld")
}

fn slug() -> Slug {
    Slug::parse("slug", "mayak").unwrap()
}

fn digest(byte: u8) -> Digest {
    Digest([byte; 32])
}

/// The refusal, once it is seen to have this code, a hint, and these words in its message.
#[track_caller]
fn refused<T>(outcome: Result<T, Refusal>, code: Code, words: &str) -> Refusal {
    let Err(refusal) = outcome else { panic!("It was not refused with {words:?}.") };
    let refusal = Refusal { message: Explained::from(refusal.clone()).message, ..refusal };
    assert_eq!(refusal.code, code, "{refusal}");
    assert!(refusal.message.contains(words), "{refusal}");
    assert!(!refusal.hint.is_empty());
    refusal
}

/// Asserts a refusal for a stale revision, which does not give away the project's own.
#[track_caller]
fn conflicts<T>(project: &Project, outcome: Result<T, Refusal>) {
    let refusal = refused(outcome, Code::Conflict, "`expected_revision` is stale");
    let current = serde_json::json!(project.seen());
    assert!(!refusal.to_string().contains(current.as_str().unwrap()), "{refusal}");
}

/// The codes of the blockers that closed a gate. There is none if the gate was open.
#[track_caller]
fn blocked_by<T>(outcome: Result<T, Refusal>) -> Vec<&'static str> {
    match outcome {
        Ok(_) => Vec::new(),
        refusal => {
            refused(refusal, Code::NotReady, "").blockers.iter().map(|it| it.code()).collect()
        }
    }
}

fn codes<T: Clone + Into<Finding>>(findings: &[T]) -> Vec<&'static str> {
    findings.iter().map(|finding| finding.clone().into().code).collect()
}
