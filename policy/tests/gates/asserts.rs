//! Values and assertions that the server's workflow tests use too.

use hermes_studio_policy::authority::consent::Consent;
use hermes_studio_policy::{Code, Digest, Owner, Refusal, Revision, Slug};

use crate::project::Project;
use crate::{codes, refused};

pub(crate) const OWNER: Owner = hermes_studio_owner_key::at_command_line();
pub(crate) const COMMAND_LINE: Consent = Consent::CommandLine(OWNER);

/// A revision that no project has.
pub(crate) fn stale() -> Revision {
    Revision::new("0ld")
}

pub(crate) fn slug() -> Slug {
    Slug::parse("slug", "mayak").unwrap()
}

pub(crate) fn digest(byte: u8) -> Digest {
    Digest([byte; 32])
}

/// Asserts a refusal for a stale revision, which does not give away the project's own.
#[track_caller]
pub(crate) fn conflicts<T>(project: &Project, outcome: Result<T, Refusal>) {
    let refusal = refused(outcome, Code::Conflict, "`expected_revision` is stale");
    let current = serde_json::json!(project.seen());
    assert!(!refusal.to_string().contains(current.as_str().unwrap()), "{refusal}");
}

/// The codes of the blockers that closed a gate. There is none if the gate was open.
#[track_caller]
pub(crate) fn blocked_by<T>(outcome: Result<T, Refusal>) -> Vec<&'static str> {
    match outcome {
        Ok(_) => Vec::new(),
        refusal => codes(&refused(refusal, Code::NotReady, "").blockers),
    }
}
