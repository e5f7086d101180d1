//! Turns a file's bytes into the text that is searched.

use std::borrow::Cow;
use std::panic::{UnwindSafe, catch_unwind};

use super::entries::Contents;
use super::escapes;
use super::extract::{self, Extracted, Unreadable, too_large, without_data_uris};
use super::format::Format;
use crate::limits::FILE_BYTES;
use crate::text::decode;

pub(crate) struct FileText<'a> {
    /// What the entries' spans are in. If it is borrowed, it is a part of the file.
    pub(super) text: Cow<'a, str>,
    pub(super) contents: Contents,
}

enum Parsed<'a> {
    /// Text that is split into entries as it stands.
    Plain(Cow<'a, str>),
    Extracted(Extracted),
}

impl<'a> FileText<'a> {
    pub(crate) fn read(bytes: &'a [u8], format: Format) -> Result<Self, Unreadable> {
        contained(|| match parse(bytes, format)? {
            Parsed::Plain(text) => Ok(Self { contents: Contents::of(&text, format), text }),
            Parsed::Extracted(Extracted { text, parts, is_list }) => {
                let (bytes, is_single) = (text.len(), !is_list);
                let contents = Contents { entries: parts, bytes, is_single, problem: None };
                Ok(Self { text: text.into(), contents })
            }
        })
    }

    /// The text for someone who looks at the whole file. A workbook keeps its grid.
    pub(crate) fn shown(bytes: &'a [u8], format: Format) -> Result<String, Unreadable> {
        if format == Format::Xlsx {
            return contained(|| extract::xlsx_grid(bytes));
        }
        let text = match contained(|| parse(bytes, format))? {
            Parsed::Plain(text) => text.into_owned(),
            Parsed::Extracted(extracted) => extracted.text,
        };
        if matches!(format, Format::Docx | Format::Html) && extract::is_all_left_out(&text) {
            let notes = text.replace("\n\n", " ");
            let remedy = "Send the pictures themselves, or the text";
            return Err(format!("has no text, only {notes:.500}. {remedy}").into());
        }
        Ok(text)
    }

    /// How many entries there are, and why a part is left out. It is an error if there are none.
    pub(crate) fn count(self) -> Result<(usize, Option<String>), String> {
        let Contents { entries, problem, .. } = self.contents;
        match entries.len() {
            0 => Err(problem.unwrap_or_else(|| "has no text".into())),
            count => Ok((count, problem)),
        }
    }
}

fn parse(bytes: &[u8], format: Format) -> Result<Parsed<'_>, Unreadable> {
    let text = match format {
        Format::Pdf => return extract::pdf(bytes).map(Parsed::Extracted),
        Format::Xlsx => return extract::xlsx(bytes).map(Parsed::Extracted),
        Format::Docx => return extract::docx(bytes).map(Parsed::Extracted),
        Format::Html => extract::in_declared_charset(bytes).map_or_else(|| decode(bytes), Ok),
        _ => decode(bytes),
    };
    let text = text.map_err(|cause| {
        let steps = match format {
            Format::Document => return cause.to_string(),
            Format::Table => "in Excel, choose Save As and the type \"CSV UTF-8\"",
            _ => "in Notepad, choose Save As and the encoding UTF-8",
        };
        format!("{cause}. Save it as UTF-8: {steps}")
    })?;
    let text = match text {
        _ if matches!(format, Format::Note | Format::Document) => text,
        Cow::Borrowed(text) => unfenced(text).into(),
        Cow::Owned(text) => unfenced(&text).to_owned().into(),
    };
    let text = match format {
        Format::Document => return Ok(Parsed::Plain(text)),
        Format::Html => return extract::html(&text).map(Parsed::Extracted),
        Format::Subtitles => return extract::subtitles(&text).map(Parsed::Extracted),
        Format::Json => match extract::telegram_json(&text)? {
            Some(export) => return Ok(Parsed::Extracted(export)),
            None => escapes::of_instagram(text),
        },
        _ => text,
    };
    let text = without_data_uris(text);
    // Text that was UTF-16 can be longer than its file.
    match text.len().min(bytes.len()) as u64 {
        ..=FILE_BYTES => Ok(Parsed::Plain(text)),
        size => Err(too_large(format!("has {size} bytes of text; the limit is {FILE_BYTES}"))),
    }
}

/// A parser's panic costs only its file.
fn contained<T>(
    read: impl FnOnce() -> Result<T, Unreadable> + UnwindSafe,
) -> Result<T, Unreadable> {
    catch_unwind(read).unwrap_or_else(|_| Err("is damaged. Save it again".into()))
}

/// Takes off the code fence that a text copied from a chat has. Its lines keep their numbers.
fn unfenced(text: &str) -> &str {
    let inside = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    inside.and_then(|inside| Some(&inside[inside.find(['\n', '\r'])?..])).unwrap_or(text)
}
