//! What nearly every operation uses.

pub(super) use hermes_studio_policy::authority::Authority;
pub(super) use hermes_studio_policy::egress::qa;
pub(super) use hermes_studio_policy::gates::facts::Facts;
pub(super) use hermes_studio_policy::{
    Client, Code, Digest, Keyword, Owner, Reach, Refusal, Result, Revision, Section, Slug,
};
pub(super) use serde::{Deserialize, Serialize};

pub(super) use crate::limits;
pub(super) use crate::store::{
    Attempt, CachedHashes, Call, Committed, Project, Subject, Transaction,
};
pub(super) use crate::studio::Studio;

/// How a caller makes an equal call count again.
pub(super) const WITH_NEW_REVISION: &str =
    "call again with this reply's `revision` as `expected_revision`";
