//! Who gives a review or a note.

use hermes_studio_policy::authority::verdicts::{Provenance, Reviewer};

use super::prelude::*;

/// The reviewer that these three arguments name, and the owner's part in the call.
pub(super) fn reviewer(
    confirm: bool,
    provenance: Option<Provenance>,
    source_ref: Option<String>,
    consent: Consent,
) -> Result<(Reviewer, Consent)> {
    if confirm && provenance == Some(Provenance::Client) {
        return Err(Refusal::invalid(
            "`confirm` would record the client's words as the owner's own.",
            "Leave out `confirm`. If the owner decides the same, record that without `provenance`.",
        ));
    }
    if confirm {
        return Ok((Reviewer::owner(source_ref)?, consent));
    }
    let provenance = provenance.unwrap_or(Provenance::AgentSelfReview);
    Ok((Reviewer::new(provenance, source_ref)?, Consent::NotWanted))
}
