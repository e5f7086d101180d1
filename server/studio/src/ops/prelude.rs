//! What nearly every operation uses.

pub(super) use crate::disk::At;
pub(super) use crate::findings::{Finding, Warning, not_found};
pub(super) use crate::prelude::*;
pub(super) use crate::store::{
    Attempt, CachedHashes, Call, Committed, Part, Project, Subject, Transaction,
};
pub(super) use crate::studio::Studio;
pub(super) use crate::{clock, dates, forms, limits, spending};

/// How a caller makes an equal call count again.
pub(super) const WITH_NEW_REVISION: &str =
    "call again with this reply's `revision` as `expected_revision`";
