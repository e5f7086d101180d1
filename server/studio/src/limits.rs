//! Every size limit: the policy's, and those of the protocol and the readers. Each is inclusive.

pub use hermes_studio_policy::limits::*;
use hermes_studio_policy::{Refusal, Result};

/// Bytes in one request.
pub const REQUEST_BYTES: usize = 2 << 20;
/// JSON values in one request.
pub const REQUEST_VALUES: usize = 50_000;
/// Nesting in one request.
pub const REQUEST_DEPTH: usize = 64;
/// Messages in one batch.
pub const BATCH_REQUESTS: usize = 100;
/// Bytes in the replies to one batch, which are all held until the last is ready.
pub const BATCH_REPLY_BYTES: usize = 8_000_000;
/// Characters in one reply, once it has been JSON-escaped again.
pub const REPLY_CHARS: usize = 30_000;
/// Seconds that a call waits for its project's lock.
pub const LOCK_SECONDS: u64 = 10;
/// JSON values in a record or in the memory. No record that the server writes has so many.
pub const RECORD_VALUES: u64 = 700_000;
/// JSON values in one entry of a record's list, and in all that is outside the list.
pub const ENTRY_VALUES: u64 = 20_000;
/// Bytes in the reasons of all of a studio's verdicts. Past it, a project sees only the first
/// [`SHORT_REASON_CHARS`] characters of each reason that was given in another one.
pub const STUDIO_REASON_BYTES: u64 = 8 << 20;
/// See [`STUDIO_REASON_BYTES`].
pub const SHORT_REASON_CHARS: u64 = 300;
/// Lines that a diff compares, in both texts together, between their first and last difference.
pub const DIFF_LINES: u64 = 500_000;
/// Tasks in a project.
pub const TASKS: usize = 2_000;
/// Entries in the knowledge base.
pub const KNOWLEDGE_ENTRIES: usize = 50_000;
/// Bytes in the knowledge base.
pub const KNOWLEDGE_BYTES: u64 = 256 << 20;
/// Bytes that the text and markup of a DOCX unpack to. Its pictures are never unpacked.
pub const UNPACKED_BYTES: u64 = 64 << 20;
/// Bytes that a web page or a DOCX repeats in merged cells, nested tables, numbers and links.
pub const REPEATED_BYTES: u64 = 32 << 20;
/// Bytes that a PDF's text and drawing, or a workbook's sheets, unpack to. Few are held at once.
pub const STREAMED_BYTES: u64 = 128 << 20;
/// Bytes that one part of a PDF, such as a page, unpacks to.
pub const PDF_STREAM_BYTES: u64 = 16 << 20;
/// Bytes of text in a PDF or a workbook.
pub const EXTRACTED_BYTES: u64 = 32 << 20;
/// Filled cells in a workbook.
pub const SHEET_CELLS: u64 = 1_500_000;
/// Nesting of the elements in a web page or a DOCX.
pub const MARKUP_DEPTH: u64 = 1_024;
/// Edits in one save. Each searches the whole text, so this bounds how long the lock is held.
pub const EDITS: u64 = 1_000;
/// Seconds that a question stays open. Hermes gives up by itself after 60.
pub const QUESTION_SECONDS: u64 = 300;
/// Bytes in a picture that is shown to the agent.
pub const SHOWN_PICTURE_BYTES: u64 = 4 << 20;
/// Bytes in a file that a Telegram bot can send.
pub const CHAT_FILE_BYTES: u64 = 50_000_000;
/// Bytes in a text deliverable that is checked for damage and placeholders.
pub const CHECKED_TEXT_BYTES: u64 = 1 << 20;
/// Bytes in one piece of a file's metadata, or in one of a video's tables.
pub const METADATA_BYTES: u64 = 8 << 20;
/// Parts of one picture or video. Every 128 bytes of its metadata count as one too.
pub const MEDIA_PARTS: u64 = 500_000;
/// Memory for the edits that clean one package.
pub const CLEANING_BYTES: usize = 16 << 20;
/// Bytes in a picture that the report decodes, which is about 130 megapixels of a photo.
pub const DECODED_PICTURE_BYTES: u64 = 400_000_000;

/// The limits that `hermes-studio policy` and the capabilities resource list.
pub const LISTED: &[(&str, u64)] = &[
    ("request_bytes", REQUEST_BYTES as u64),
    ("request_values", REQUEST_VALUES as u64),
    ("request_depth", REQUEST_DEPTH as u64),
    ("batch_requests", BATCH_REQUESTS as u64),
    ("batch_reply_bytes", BATCH_REPLY_BYTES as u64),
    ("reply_chars", REPLY_CHARS as u64),
    ("lock_seconds", LOCK_SECONDS),
    ("document_bytes", DOCUMENT_BYTES as u64),
    ("file_bytes", FILE_BYTES),
    ("record_values", RECORD_VALUES),
    ("entry_values", ENTRY_VALUES),
    ("studio_reason_bytes", STUDIO_REASON_BYTES),
    ("short_reason_chars", SHORT_REASON_CHARS),
    ("diff_lines", DIFF_LINES),
    ("title_chars", TITLE_CHARS as u64),
    ("note_chars", NOTE_CHARS as u64),
    ("tasks", TASKS as u64),
    ("folder_depth", FOLDER_DEPTH as u64),
    ("knowledge_entries", KNOWLEDGE_ENTRIES as u64),
    ("knowledge_bytes", KNOWLEDGE_BYTES),
    ("knowledge_file_bytes", KNOWLEDGE_FILE_BYTES),
    ("unpacked_bytes", UNPACKED_BYTES),
    ("streamed_bytes", STREAMED_BYTES),
    ("pdf_stream_bytes", PDF_STREAM_BYTES),
    ("repeated_bytes", REPEATED_BYTES),
    ("extracted_bytes", EXTRACTED_BYTES),
    ("sheet_cells", SHEET_CELLS),
    ("markup_depth", MARKUP_DEPTH),
    ("deliverable_bytes", DELIVERABLE_BYTES),
    ("delivery_bytes", DELIVERY_BYTES),
    ("delivery_files", DELIVERY_FILES as u64),
    ("edits", EDITS),
    ("question_chars", QUESTION_CHARS),
    ("question_seconds", QUESTION_SECONDS),
    ("name_bytes", NAME_BYTES),
    ("references", REFERENCES),
    ("shown_picture_bytes", SHOWN_PICTURE_BYTES),
    ("chat_file_bytes", CHAT_FILE_BYTES),
    ("checked_text_bytes", CHECKED_TEXT_BYTES),
    ("metadata_bytes", METADATA_BYTES),
    ("media_parts", MEDIA_PARTS),
    ("cleaning_bytes", CLEANING_BYTES as u64),
    ("decoded_picture_bytes", DECODED_PICTURE_BYTES),
    ("process_file_bytes", PROCESS_FILE_BYTES),
    ("process_descriptors", PROCESS_DESCRIPTORS),
    ("process_memory_bytes", PROCESS_MEMORY_BYTES),
];

/// Refuses an empty list.
pub fn not_empty<T>(field: &str, items: &[T]) -> Result<()> {
    if items.is_empty() {
        let message = format!("`{field}` is empty; it takes at least one item.");
        return Err(Refusal::invalid(message, format!("Fill in `{field}`.")));
    }
    Ok(())
}
