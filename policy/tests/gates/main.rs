//! Every gate of the policy, on both sides of each of its edges.

#![allow(clippy::unwrap_used, reason = "a failure here is a failed test")]

mod approval;
mod authority;
mod budget;
mod clients;
mod consent;
mod documents;
mod elsewhere;
mod failed_qa;
mod feedback;
mod files;
mod image_prompts;
mod inboxes;
mod inventory;
mod library;
mod memory;
mod memory_question;
mod money;
mod moves;
mod names;
mod notebook;
mod notice;
mod objections;
mod owner;
mod package;
mod permits;
mod project;
mod projects;
mod qa;
mod question;
mod quote;
mod records;
mod restore;
mod rights;
mod roots;
mod rules;
mod samples;
mod search;
mod secrets;
mod stage;
mod statements;
mod structure;
mod syscalls;
mod taste;
mod update;
mod uploads;
mod verdicts;
mod vocabulary;
mod void;

use hermes_studio_policy::authority::consent::Consent;
use hermes_studio_policy::egress::summary::QaSummary;
use hermes_studio_policy::model::blocker::Blocker;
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
        refusal => codes(&refused(refusal, Code::NotReady, "").blockers),
    }
}

fn codes(blockers: &[Blocker]) -> Vec<&'static str> {
    blockers.iter().map(Blocker::code).collect()
}

/// The refusal, once it is seen to be of a name that is none of `known`.
#[track_caller]
fn missing<T>(outcome: Result<T, Refusal>, known: &str) -> Refusal {
    let refusal = refused(outcome, Code::NotFound, "There is no");
    assert_eq!(refusal.missing.as_ref().unwrap().known.join(", "), known);
    refusal
}

/// Stands in for the server's wording, and shows all that it is given.
fn qa_text(summary: &QaSummary) -> String {
    format!("{summary:?}")
}
