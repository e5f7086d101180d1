//! The rules of the work that are not the policy's, and the words for those that are.
//!
//! They run on the policy tests' project in memory.

#![allow(clippy::unwrap_used, reason = "a failure here is a failed test")]

mod check;
mod cleaning;
mod completeness;
mod content;
mod damage;
mod dates;
mod file_names;
mod findings;
mod forms;
mod limits;
mod notes;
mod notice;
mod numbering;
mod qa_text;
mod records;
mod sources;
mod stray;
mod tasks;
mod update;

#[allow(dead_code, reason = "the policy's tests use the rest")]
#[path = "../../../../policy/tests/gates/asserts.rs"]
mod asserts;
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

use hermes_studio_core::findings::{Explained, Finding, Warning};
use hermes_studio_core::qa_text::qa_text;
use hermes_studio_core::tasks::open_ids as open_tasks;
use hermes_studio_policy::egress::delivery::Structure;
use hermes_studio_policy::model::blocker::Blocker;
use hermes_studio_policy::{Code, Refusal, Result};

use crate::asserts::*;
use crate::project::Project;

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

/// The server's code for each blocker.
fn codes(blockers: &[Blocker]) -> Vec<&'static str> {
    blockers.iter().map(|blocker| Finding::from(blocker).code).collect()
}

fn warning_codes(warnings: &[Warning]) -> Vec<&'static str> {
    warnings.iter().map(|warning| Finding::from(warning.clone()).code).collect()
}

fn completeness(project: &Project) -> Result<Structure> {
    Ok(hermes_studio_core::completeness::check(project)?.0)
}
