//! Takes the text out of formats that hold more than text: exports, pages, documents, subtitles.

mod css;
mod data_uri;
mod docx;
mod grid;
mod html;
mod message;
mod numerals;
mod office;
mod page;
mod pdf;
mod subtitles;
mod telegram_html;
mod telegram_json;
mod telegram_text;
mod writer;
mod xlsx;
mod xml;

use hermes_studio_policy::{Code, Refusal};

pub(super) use data_uri::without_data_uris;
pub(super) use docx::docx;
pub(super) use html::in_declared_charset;
pub(super) use pdf::pdf;
pub(super) use subtitles::subtitles;
pub(super) use telegram_json::telegram_json;
pub(super) use writer::is_all_left_out;
pub(super) use xlsx::{xlsx, xlsx_grid};

use super::entries::Entry;
use super::facts::Facts;
use super::table::in_columns;
use crate::limits::{EXTRACTED_BYTES, MARKUP_DEPTH};

/// The clean text of a file, and the parts of it that are entries.
#[derive(Debug, Default)]
pub(crate) struct Extracted {
    pub(super) text: String,
    pub(super) parts: Vec<Entry>,
    /// Whether the parts are messages or rows. Otherwise there is at most one, which is the whole text.
    pub(super) is_list: bool,
}

/// Why a file gives no text. It reads as the end of a sentence that names the file.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Unreadable {
    #[error("{0}")]
    TooLarge(String),
    #[error("{0}")]
    Malformed(String),
}

impl Unreadable {
    pub(crate) fn refusal(&self, name: &str, hint: &str) -> Refusal {
        let code = match self {
            Self::TooLarge(_) => Code::TooLarge,
            Self::Malformed(_) => Code::InvalidArgument,
        };
        Refusal::new(code, format!("{name} {self}."), hint)
    }
}

impl<T: Into<String>> From<T> for Unreadable {
    fn from(cause: T) -> Self {
        Self::Malformed(cause.into())
    }
}

impl Extracted {
    /// A text that is one entry, or none if it is blank.
    fn whole(title: String, text: String) -> Self {
        let text = without_data_uris(text.into()).into_owned();
        let part = Entry::extracted(0..text.len(), &title, String::new(), Facts::default());
        let parts = if text.trim().is_empty() { Vec::new() } else { vec![part] };
        Self { text, parts, is_list: false }
    }
}

/// Reads an HTML file: as messages if Telegram exported it, and otherwise as a page.
pub(super) fn html(text: &str) -> Result<Extracted, Unreadable> {
    telegram_html::read(text)?.map_or_else(|| page::read(text), Ok)
}

pub(super) fn too_large(cause: String) -> Unreadable {
    Unreadable::TooLarge(cause + ". Split it into smaller files")
}

fn check_size(bytes: usize) -> Result<(), Unreadable> {
    match bytes as u64 {
        ..=EXTRACTED_BYTES => Ok(()),
        _ => Err(too_large(format!("has over {EXTRACTED_BYTES} bytes of text"))),
    }
}

fn check_depth(depth: usize) -> Result<(), Unreadable> {
    if depth as u64 <= MARKUP_DEPTH {
        return Ok(());
    }
    Err(Unreadable::TooLarge(format!(
        "has elements nested more than {MARKUP_DEPTH} deep. Copy its text into a .txt file"
    )))
}

/// A table's row on one line. An empty cell keeps its place, unless it is at the end.
fn grid_row(cells: &[String]) -> String {
    let filled = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    let escaped = |cell: &String| cell.replace('|', "\\|").replace(['\r', '\n'], " ");
    in_columns(&Vec::from_iter(cells[..filled].iter().map(escaped)))
}
