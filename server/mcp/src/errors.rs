//! Refusals that the protocol layer makes or passes on.

use hermes_studio_policy::{Code, Refusal};
use rmcp::ErrorData;
use serde_json::json;

/// A refusal for the methods that have no result to carry one: resources, prompts and completion.
pub(crate) fn protocol_error(refusal: Refusal) -> ErrorData {
    let data = Some(json!({"code": refusal.code}));
    match refusal.code {
        Code::InvalidArgument | Code::NotFound | Code::TooLarge => {
            ErrorData::invalid_params(refusal.to_string(), data)
        }
        _ => ErrorData::internal_error(refusal.to_string(), data),
    }
}

/// The refusal for a call that met a bug.
pub(crate) fn internal() -> Refusal {
    Refusal::new(
        Code::Internal,
        "The server met a bug in this call, and has logged it on stderr. It is still running.",
        "A write happens whole or not at all: read the project to see which. Tell the owner.",
    )
}
