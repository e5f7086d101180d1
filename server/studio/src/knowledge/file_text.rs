//! Turns a file's bytes into the text that is searched.

use std::borrow::Cow;
use std::panic::{UnwindSafe, catch_unwind};

use super::entries::Contents;
use super::escapes;
use super::extract::{self, Extracted, Unreadable, too_large, without_data_uris};
use super::format::Format;
use crate::limits::FILE_BYTES;
use crate::text::decode;

pub(crate) enum FileText<'a> {
    /// Text that is split into entries as it stands. If it is borrowed, it is a part of the file.
    Plain(Cow<'a, str>, Format),
    Extracted(Extracted),
}

impl<'a> FileText<'a> {
    pub(crate) fn read(bytes: &'a [u8], format: Format) -> Result<Self, Unreadable> {
        contained(|| Self::parse(bytes, format))
    }

    /// The text for someone who looks at the whole file. A workbook keeps its grid.
    pub(crate) fn shown(bytes: &'a [u8], format: Format) -> Result<String, Unreadable> {
        if format == Format::Xlsx {
            return contained(|| extract::xlsx_grid(bytes));
        }
        let text = Self::read(bytes, format)?.into_text().into_owned();
        if matches!(format, Format::Docx | Format::Html) && extract::is_all_left_out(&text) {
            let notes = text.replace("\n\n", " ");
            let remedy = "Send the pictures themselves, or the text";
            return Err(format!("has no text, only {notes:.500}. {remedy}").into());
        }
        Ok(text)
    }

    fn parse(bytes: &'a [u8], format: Format) -> Result<Self, Unreadable> {
        let text = match format {
            Format::Pdf => return extract::pdf(bytes).map(Self::Extracted),
            Format::Xlsx => return extract::xlsx(bytes).map(Self::Extracted),
            Format::Docx => return extract::docx(bytes).map(Self::Extracted),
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
            Format::Document => return Ok(Self::Plain(text, format)),
            Format::Html => return extract::html(&text).map(Self::Extracted),
            Format::Subtitles => return extract::subtitles(&text).map(Self::Extracted),
            Format::Json => match extract::telegram_json(&text)? {
                Some(export) => return Ok(Self::Extracted(export)),
                None => escapes::of_instagram(text),
            },
            _ => text,
        };
        let text = without_data_uris(text);
        // Text that was UTF-16 can be longer than its file.
        match text.len().min(bytes.len()) as u64 {
            ..=FILE_BYTES => Ok(Self::Plain(text, format)),
            size => Err(too_large(format!("has {size} bytes of text; the limit is {FILE_BYTES}"))),
        }
    }

    pub(super) fn contents(&self) -> Contents<'_> {
        match self {
            Self::Plain(text, format) => Contents::of(text, *format),
            Self::Extracted(extracted) => Contents::of_extracted(extracted),
        }
    }

    /// How many entries there are, and why a part is left out. It is an error if there are none.
    pub(crate) fn count(&self) -> Result<(usize, Option<String>), String> {
        let Contents { entries, problem, .. } = self.contents();
        match entries.len() {
            0 => Err(problem.unwrap_or_else(|| "has no text".into())),
            count => Ok((count, problem)),
        }
    }

    /// The text that the entries' spans are in.
    pub(crate) fn into_text(self) -> Cow<'a, str> {
        match self {
            Self::Plain(text, _) => text,
            Self::Extracted(extracted) => extracted.text.into(),
        }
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
