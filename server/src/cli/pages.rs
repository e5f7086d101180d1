//! Joins the pages of a reply, since the owner's commands have no limit on their output.

use hermes_studio_core::{Request, Studio};
use hermes_studio_policy::{Code, Refusal};
use serde_json::Value;

/// How often reading starts again because the studio changed meanwhile.
const ATTEMPTS: usize = 20;

/// The first page, with the list or text `field` made whole. `None` if its project changed
/// between two pages.
pub(super) fn joined(
    studio: &Studio,
    field: &str,
    request: impl Fn(usize) -> Request,
) -> Result<Option<Value>, Refusal> {
    let mut whole = studio.execute_waiting(&request(0))?;
    while let Some(offset) = whole["next_offset"].as_u64() {
        let mut page = studio.execute_waiting(&request(offset as usize))?;
        if page["revision"] != whole["revision"] {
            return Ok(None);
        }
        match (&mut whole[field], page[field].take()) {
            (Value::Array(items), Value::Array(more)) => items.extend(more),
            (Value::String(text), Value::String(more)) => text.push_str(&more),
            _ => {}
        }
        whole["next_offset"] = page["next_offset"].take();
    }
    Ok(Some(whole))
}

/// Runs `read` until it gives a picture of one moment.
pub(super) fn steady<T>(read: impl Fn() -> Result<Option<T>, Refusal>) -> Result<T, Refusal> {
    let outcome = (0..ATTEMPTS).find_map(|_| read().transpose());
    outcome.unwrap_or_else(|| {
        let message = "The studio kept changing while it was read.";
        Err(Refusal::new(Code::Busy, message, "Run the command again."))
    })
}
