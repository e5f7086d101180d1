//! Every gate of the policy, on both sides of each of its edges.

#![allow(deprecated)]
#![allow(clippy::unwrap_used, reason = "a failure here is a failed test")]

mod delivery;
mod documents;
mod money;
mod reviews;
mod tasks;
mod vocabulary;

use std::fmt::Debug;
use std::sync::LazyLock;

use hermes_studio_policy::{
    Change, Claim, Code, Digest, Finding, Keyword, Permit, Refusal, Revision, Section, Slug,
};

static REVISIONS: LazyLock<[Revision; 2]> = LazyLock::new(|| ["0ld", "n0w"].map(Revision::new));

fn fresh() -> Claim<'static> {
    Claim { expected: &REVISIONS[1], current: &REVISIONS[1] }
}

fn stale() -> Claim<'static> {
    Claim { expected: &REVISIONS[0], current: &REVISIONS[1] }
}

fn slug() -> Slug {
    Slug::parse("slug", "mayak").unwrap()
}

fn digest(byte: u8) -> Digest {
    Digest([byte; 32])
}

/// The refusal, once it is seen to have this code, a hint, and these words in its message.
#[track_caller]
fn refused<T: Debug>(outcome: Result<T, Refusal>, code: Code, words: &str) -> Refusal {
    let refusal = outcome.unwrap_err();
    assert_eq!(refusal.code, code, "{refusal}");
    assert!(refusal.message.contains(words), "{refusal}");
    assert!(!refusal.hint.is_empty());
    refusal
}

#[track_caller]
fn conflicts<T: Debug>(outcome: Result<T, Refusal>) {
    let refusal = refused(outcome, Code::Conflict, "`expected_revision` is stale");
    assert!(!refusal.to_string().contains("n0w"), "the current revision is withheld");
}

/// Everything that a permit allows.
fn allowed(permit: Permit) -> Vec<Change> {
    let writes = Section::ALL.iter().copied().map(Change::Write);
    let changes = [Change::Create, Change::Export, Change::Move].into_iter().chain(writes);
    changes.filter(|change| permit.allows(*change)).collect()
}

fn codes(findings: &[Finding]) -> Vec<&'static str> {
    findings.iter().map(|finding| finding.code).collect()
}
