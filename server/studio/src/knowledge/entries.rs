//! Splits a file's text into entries, and rebuilds an entry's body from its part of the text.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::facts::Facts;
use super::format::Format;
use super::{json, table, titles};
use crate::limits;
use crate::text::front_matter;

/// The most text that one file's records may produce. A table repeats its header in every row.
const MAX_RECORD_TEXT: usize = 4 * limits::FILE_BYTES as usize;

/// How an entry's body is made from its bytes.
#[derive(Clone, Debug)]
pub(super) enum BodyFormat {
    /// The bytes are the body.
    Note,
    /// The same, for text that was extracted. It has no front matter before it.
    Extracted,
    Json,
    /// A JSON object without the lists whose items are entries themselves.
    JsonWrapper,
    Row(Arc<table::Layout>),
}

impl BodyFormat {
    pub(super) fn body<'a>(&self, bytes: &'a str) -> Cow<'a, str> {
        match self {
            Self::Note | Self::Extracted => bytes.into(),
            Self::Json => json::render(bytes).into(),
            Self::JsonWrapper => json::render_wrapper(bytes).into(),
            Self::Row(layout) => layout.render(bytes).into(),
        }
    }
}

#[derive(Debug)]
pub(super) struct Entry {
    pub(super) body_format: BodyFormat,
    /// The bytes of the file's text that make the body.
    pub(super) span: Range<usize>,
    /// Empty if the entry has no title of its own.
    pub(super) title: String,
    pub(super) labels: String,
    /// The body, unless it is those bytes as they are.
    rendered: Option<String>,
    pub(super) facts: Option<Box<Facts>>,
}

impl Entry {
    pub(super) fn extracted(span: Range<usize>, title: &str, labels: String, facts: Facts) -> Self {
        let (body_format, title) = (BodyFormat::Extracted, titles::normalize(title));
        Self { body_format, span, title, labels, rendered: None, facts: facts.boxed() }
    }

    /// `text` is that of the whole file.
    pub(super) fn body<'a>(&'a self, text: &'a str) -> &'a str {
        self.rendered.as_deref().unwrap_or(&text[self.span.clone()])
    }
}

/// The entries of one file.
#[derive(Default)]
pub(super) struct Contents {
    pub(super) entries: Vec<Entry>,
    /// The size of the entries' text.
    pub(super) bytes: usize,
    /// Whether the file is one entry, and not a list of them.
    pub(super) is_single: bool,
    /// Why the file, or a part of it, is left out.
    pub(super) problem: Option<String>,
}

impl Contents {
    pub(super) fn of(text: &str, format: Format) -> Self {
        let mut contents = Self::default();
        let outcome = match format {
            _ if text.trim_start().is_empty() => Ok(()),
            Format::Json => json::values(text)
                .and_then(|values| contents.push_json(text, json::records(&values))),
            Format::JsonLines => {
                let (records, problem) = json::line_records(text);
                contents.push_json(text, records).and(problem.map_or(Ok(()), Err))
            }
            Format::Table => table::read(text, None, |row| {
                contents.push(Entry {
                    body_format: BodyFormat::Row(row.layout),
                    span: row.span,
                    title: titles::normalize(row.title),
                    labels: row.caption.to_owned(),
                    rendered: Some(row.body),
                    facts: row.facts.boxed(),
                })
            }),
            _ => {
                contents.is_single = true;
                contents.push(note(text))
            }
        };
        contents.problem = outcome.err();
        contents
    }

    /// Adds those of the records of `text` that are not empty.
    fn push_json(&mut self, text: &str, records: Vec<json::Record>) -> Result<(), String> {
        within_entry_limit(records.len())?;
        for json::Record { json, key, wrapper } in records {
            let start = json.as_ptr().addr() - text.as_ptr().addr();
            let body_format = if wrapper { BodyFormat::JsonWrapper } else { BodyFormat::Json };
            let (title, labels) = match json::title(json) {
                Some(title) => (title, key),
                None => (key, String::new()),
            };
            let (title, body) = (titles::normalize(&title), body_format.body(json));
            if !body.is_empty() {
                let (span, rendered) = (start..start + json.len(), Some(body.into_owned()));
                self.push(Entry { body_format, span, title, labels, rendered, facts: None })?;
            }
        }
        Ok(())
    }

    /// Adds an entry. If that takes the file over a limit, all its entries are dropped.
    fn push(&mut self, entry: Entry) -> Result<(), String> {
        self.bytes +=
            entry.rendered.as_ref().map_or(entry.span.len(), String::len) + entry.labels.len();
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

/// Makes a note's one entry. Its title is in its front matter, or else is its opening heading.
pub(super) fn note(text: &str) -> Entry {
    let (fields, body) = front_matter::split(text);
    let title =
        match titles::best_field(fields.iter().map(|(key, value)| (key.as_str(), (key, value)))) {
            Some((key, title)) if key != "id" => titles::normalize(title),
            _ => titles::opening_heading(body).unwrap_or_default(),
        };
    let values = fields.iter().map(|(_, value)| value.as_str());
    let labels: Vec<&str> = values.filter(|value| titles::normalize(value) != title).collect();
    Entry {
        body_format: BodyFormat::Note,
        span: text.len() - body.len()..text.len(),
        title,
        labels: labels.join(" · "),
        rendered: None,
        facts: None,
    }
}
