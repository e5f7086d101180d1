//! Splits a file's text into entries, and makes one again from its bytes alone.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use hermes_studio_policy::limits;

use super::{json, table};
use crate::search::fold;
use crate::text::outline::outline;
use crate::text::{composed, front_matter};

/// A title is looked for in this many first bytes of a note.
const OPENING_BYTES: usize = 2048;

/// The most text that one file's records may make: a table repeats its header in each.
const MAX_RECORD_TEXT: usize = 4 * limits::FILE_BYTES as usize;

/// The fields that name a record, best first, folded.
const TITLE_FIELDS: [&str; 11] = [
    "title",
    "заголовок",
    "标题",
    "name",
    "название",
    "наименование",
    "имя",
    "名称",
    "topic",
    "тема",
    "id",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    /// The whole file is one entry.
    Note,
    Json,
    JsonLines,
    Table,
}

impl Format {
    /// The format of files with this lowercase extension.
    pub(super) fn of(extension: &str) -> Option<Self> {
        match extension {
            "md" | "mdx" | "markdown" | "txt" => Some(Self::Note),
            "json" => Some(Self::Json),
            "jsonl" | "ndjson" => Some(Self::JsonLines),
            "csv" | "tsv" => Some(Self::Table),
            _ => None,
        }
    }
}

/// How an entry's body is made from its bytes.
#[derive(Clone, Debug)]
pub(super) enum Shape {
    /// The bytes are the body.
    Note,
    Json,
    /// A JSON object without the lists whose items are entries themselves.
    JsonWrapper,
    Row(Arc<table::Layout>),
}

impl Shape {
    pub(super) fn body<'a>(&self, bytes: &'a str) -> Cow<'a, str> {
        match self {
            Self::Note => bytes.into(),
            Self::Json => json::render(bytes).into(),
            Self::JsonWrapper => json::render_wrapper(bytes).into(),
            Self::Row(layout) => layout.render(bytes).into(),
        }
    }
}

pub(super) struct Entry<'a> {
    pub(super) shape: Shape,
    /// The bytes of the file's text that make the body.
    pub(super) span: Range<usize>,
    /// Empty if the entry gives itself none.
    pub(super) title: String,
    pub(super) labels: String,
    pub(super) body: Cow<'a, str>,
}

/// What a file holds.
#[derive(Default)]
pub(super) struct Contents<'a> {
    pub(super) entries: Vec<Entry<'a>>,
    /// The size of the entries' text.
    pub(super) bytes: usize,
    /// Why the file, or a part of it, is left out.
    pub(super) problem: Option<String>,
}

impl<'a> Contents<'a> {
    pub(super) fn of(text: &'a str, format: Format) -> Self {
        let mut contents = Self::default();
        let outcome = match format {
            _ if text.trim_start().is_empty() => Ok(()),
            Format::Note => contents.push(note(text)),
            Format::Json | Format::JsonLines => json::read(text, format, &mut contents),
            Format::Table => table::read(text, &mut contents),
        };
        contents.problem = outcome.err();
        contents
    }

    /// Adds a record, unless it is empty. It fails when the file has too many to go on.
    pub(super) fn push_record(
        &mut self,
        shape: Shape,
        span: Range<usize>,
        body: String,
        title: &str,
        labels: &str,
    ) -> Result<(), String> {
        if body.is_empty() {
            return Ok(());
        }
        self.push(Entry {
            shape,
            span,
            title: tidy(title),
            labels: labels.to_owned(),
            body: body.into(),
        })
    }

    fn push(&mut self, entry: Entry<'a>) -> Result<(), String> {
        self.bytes += entry.body.len() + entry.labels.len();
        self.entries.push(entry);
        let outcome = match self.bytes {
            ..=MAX_RECORD_TEXT => within_entry_limit(self.entries.len()),
            _ => Err(format!("makes over {MAX_RECORD_TEXT} bytes of records. Split it")),
        };
        outcome.inspect_err(|_| *self = Self::default())
    }
}

/// Refuses a file that would overfill the knowledge base by itself.
pub(super) fn within_entry_limit(records: usize) -> Result<(), String> {
    match limits::KNOWLEDGE_ENTRIES {
        limit if records > limit => {
            Err(format!("has over {limit} records, more than a search holds"))
        }
        _ => Ok(()),
    }
}

/// A note's title is in its front matter, or else is its opening heading.
pub(super) fn note(text: &str) -> Entry<'_> {
    let (fields, body) = front_matter::split(text);
    let named = title_field(fields.iter().map(|(key, _)| key)).and_then(|at| fields.iter().nth(at));
    let title = match named {
        Some((key, title)) if key != "id" => tidy(title),
        _ => heading(body).unwrap_or_default(),
    };
    let labels: Vec<&str> =
        fields.iter().map(|(_, value)| value).filter(|value| tidy(value) != title).collect();
    Entry {
        shape: Shape::Note,
        span: text.len() - body.len()..text.len(),
        title,
        labels: labels.join(" · "),
        body: body.into(),
    }
}

/// Which of a record's fields names it best.
pub(super) fn title_field<'k>(keys: impl Iterator<Item = &'k str>) -> Option<usize> {
    let rank = |key: &str| {
        let key = fold(key.trim());
        TITLE_FIELDS.iter().position(|field| *field == key)
    };
    keys.enumerate().filter_map(|(at, key)| Some((rank(key)?, at))).min().map(|(_, at)| at)
}

/// The first heading, if it is of the top level or nothing comes before it.
fn heading(body: &str) -> Option<String> {
    let end = (0..=OPENING_BYTES).rfind(|&end| body.is_char_boundary(end))?;
    let first = outline(&body[..end]).into_iter().next()?;
    (first.level == 1 || body[..first.bytes.start].trim().is_empty()).then(|| tidy(&first.title))
}

/// A title on one line, as NFC, within the limit.
fn tidy(title: &str) -> String {
    let words = title.split_whitespace().take(limits::TITLE_CHARS);
    let line = composed(&words.collect::<Vec<_>>().join(" "));
    line.chars().take(limits::TITLE_CHARS).collect()
}
