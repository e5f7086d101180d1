//! Every size limit. Each is inclusive.

use crate::{Code, Refusal};

/// Bytes in one request.
pub const REQUEST_BYTES: usize = 2 << 20;
/// JSON values in one request.
pub const REQUEST_VALUES: usize = 50_000;
/// Nesting in one request.
pub const REQUEST_DEPTH: usize = 64;
/// Characters in one reply, once it has been JSON-escaped again.
pub const REPLY_CHARS: usize = 30_000;
/// Seconds that a call waits for its project's lock.
pub const LOCK_SECONDS: u64 = 10;
/// Bytes in a document that a tool saves.
pub const DOCUMENT_BYTES: usize = 256 << 10;
/// Bytes in a record, or in a text file that the owner wrote.
pub const FILE_BYTES: u64 = 8 << 20;
/// Characters in a title.
pub const TITLE_CHARS: usize = 200;
/// Characters in a reason, a piece of evidence, a note or a query.
pub const NOTE_CHARS: usize = 4_000;
/// Tasks in a project.
pub const TASKS: usize = 2_000;
/// Folders above a file, inside `deliverables/` or a knowledge collection.
pub const FOLDER_DEPTH: usize = 16;
/// Entries in the knowledge base.
pub const KNOWLEDGE_ENTRIES: usize = 50_000;
/// Bytes in the knowledge base.
pub const KNOWLEDGE_BYTES: u64 = 256 << 20;
/// Bytes in one deliverable.
pub const DELIVERABLE_BYTES: u64 = 32 << 20;
/// Bytes in all of a project's deliverables.
pub const DELIVERY_BYTES: u64 = 100 << 20;
/// Deliverables in a project.
pub const DELIVERY_FILES: usize = 300;

/// Refuses `size` past `limit`, naming both.
pub fn within(what: &str, size: u64, limit: u64, unit: &str, hint: &str) -> Result<(), Refusal> {
    if size <= limit {
        return Ok(());
    }
    let message = format!("{what} has {size} {unit}; the limit is {limit}.");
    Err(Refusal::new(Code::TooLarge, message, hint))
}

/// Refuses a field of more than `limit` characters.
pub fn chars(field: &str, text: &str, limit: usize) -> Result<(), Refusal> {
    let size = text.chars().count() as u64;
    within(&format!("`{field}`"), size, limit as u64, "characters", "Shorten it and call again.")
}

/// Refuses a field that is blank, or has more than `limit` characters.
pub fn filled(field: &str, text: &str, limit: usize) -> Result<(), Refusal> {
    if text.trim().is_empty() {
        let message = format!("`{field}` is empty; it takes 1 to {limit} characters.");
        return Err(Refusal::invalid(message, format!("Fill in `{field}` and call again.")));
    }
    chars(field, text, limit)
}
