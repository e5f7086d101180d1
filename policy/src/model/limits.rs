//! The limits that the gates and the kernel enforce. Each is inclusive.

use crate::{Code, Refusal, Result};

/// Bytes in a document that a tool saves.
pub const DOCUMENT_BYTES: usize = 256 << 10;
/// Bytes in a record, or in a text file that the owner wrote.
pub const FILE_BYTES: u64 = 8 << 20;
/// Characters in a title.
pub const TITLE_CHARS: usize = 200;
/// Characters in a reason, a piece of evidence, a note or a query.
pub const NOTE_CHARS: usize = 4_000;
/// Folders above a file, inside `deliverables/` or a knowledge collection.
pub const FOLDER_DEPTH: usize = 16;
/// Bytes in a knowledge file that holds more than its text: an export from Telegram, a web page, a
/// DOCX, or a note with pictures in it.
pub const KNOWLEDGE_FILE_BYTES: u64 = 128 << 20;
/// Bytes in one deliverable.
pub const DELIVERABLE_BYTES: u64 = 32 << 20;
/// Bytes in all of a project's deliverables.
pub const DELIVERY_BYTES: u64 = 100 << 20;
/// Deliverables in a project.
pub const DELIVERY_FILES: usize = 300;
/// Characters in a question to the owner. Hermes cuts one off at 3,800.
pub const QUESTION_CHARS: u64 = 3_000;
/// Bytes in the name of a file that a tool adds.
pub const NAME_BYTES: u64 = 200;
/// References in a project, and takes.
pub const REFERENCES: u64 = 1_000;

/// Bytes in any file that the process writes. The largest is a package, a little over
/// [`DELIVERY_BYTES`]. The kernel enforces this limit and the next two.
pub const PROCESS_FILE_BYTES: u64 = 1 << 30;
/// Descriptors that the process has open. A call holds one for each folder on its way, and one for
/// each file that it has staged and not yet synced.
pub const PROCESS_DESCRIPTORS: u64 = 1_024;
/// Bytes in the process's address space: room for both search indexes, and for every worker to
/// parse a record of [`FILE_BYTES`].
pub const PROCESS_MEMORY_BYTES: u64 = 4 << 30;

/// Refuses `size` past `limit`, naming both.
pub fn within(what: &str, size: u64, limit: u64, unit: &str, hint: &str) -> Result<()> {
    if size <= limit {
        return Ok(());
    }
    let message = format!("{what} has {size} {unit}; the limit is {limit}.");
    Err(Refusal::new(Code::TooLarge, message, hint))
}

/// Refuses a field of more than `limit` characters.
pub fn chars(field: &str, text: &str, limit: usize) -> Result<()> {
    let size = text.chars().count() as u64;
    within(&format!("`{field}`"), size, limit as u64, "characters", "Shorten it and call again.")
}

/// Refuses an optional note of more than [`NOTE_CHARS`] characters.
pub fn note(field: &str, text: Option<&str>) -> Result<()> {
    chars(field, text.unwrap_or_default(), NOTE_CHARS)
}

/// Refuses a field that is blank, or has more than `limit` characters.
pub fn filled(field: &str, text: &str, limit: usize) -> Result<()> {
    if text.trim().is_empty() {
        let message = format!("`{field}` is empty; it takes 1 to {limit} characters.");
        return Err(Refusal::invalid(message, format!("Fill in `{field}` and call again.")));
    }
    chars(field, text, limit)
}
