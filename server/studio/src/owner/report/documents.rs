//! A project's documents: Markdown rendered, and the sources and metrics as tables.

use hermes_studio_policy::facts::Facts;
use hermes_studio_policy::{Keyword, Result, Role, Section, limits};
use serde_json::{Map, Value};

use super::html::Page;
use super::markdown;
use crate::store::Project;

/// The upper limit on the rows of `metrics.csv` that are shown.
const MAX_ROWS: usize = 500;

pub(super) struct Document {
    section: Section,
    text: Result<String>,
    /// Whether there was more than is shown. Only a file written by hand can be that long.
    is_truncated: bool,
}

/// What goes into the package comes first. `qa.md` is left out: the QA has its own panel.
pub(super) fn read(project: &Project<'_>) -> Vec<Document> {
    let is_shown = |section: &&Section| section.role() != Role::Record && **section != Section::Qa;
    let read = |&section: &Section| {
        let mut is_truncated = false;
        let text = project.text(section).transpose()?.map(|text| {
            let end = (0..=limits::DOCUMENT_BYTES.min(text.len()))
                .rfind(|end| text.is_char_boundary(*end));
            is_truncated = text.len() > limits::DOCUMENT_BYTES;
            text[..end.unwrap_or(0)].to_owned()
        });
        Some(Document { section, text, is_truncated })
    };
    let mut documents: Vec<_> = Section::ALL.iter().filter(is_shown).filter_map(read).collect();
    documents.sort_by_key(|document| document.section.role() != Role::Delivered);
    documents
}

pub(super) fn documents(page: &mut Page<'_>, documents: &[Document]) {
    if documents.is_empty() {
        return;
    }
    let words = page.words;
    page.panel("documents", "documents.title");
    for (index, Document { section, text, is_truncated }) in documents.iter().enumerate() {
        match index == 0 || text.is_err() {
            true => put!(page, "<details open>"),
            false => put!(page, "<details>"),
        }
        page.summary(words.keyword("section", *section), section.path());
        put!(page, r#"<div class="text">"#);
        match (text, section) {
            (Err(refusal), _) => {
                put!(page, r#"<p class="callout bad">"#);
                page.refusal(refusal);
                put!(page, "</p>");
            }
            (Ok(text), _) if text.trim().is_empty() => page.note(words.get("documents.empty")),
            (Ok(text), Section::Sources) => sources(page, text),
            (Ok(text), Section::Metrics) => metrics(page, text),
            (Ok(text), _) => markdown::render(page, text),
        }
        if *is_truncated {
            page.note(page.words.get("documents.truncated"));
        }
        put!(page, "</div></details>");
    }
    put!(page, "</section>");
}

fn sources(page: &mut Page<'_>, text: &str) {
    let Ok(entries) = serde_json::from_str::<Vec<Map<String, Value>>>(text) else {
        return page.element("pre", text);
    };
    put!(page, r#"<div class="scroll" tabindex="0"><table class="sources"><tr>"#);
    for key in ["sources.source", "sources.tier", "sources.claim", "sources.boundary"] {
        page.element("th", page.words.get(key));
    }
    put!(page, "</tr>");
    for entry in &entries {
        let field = |key: &str| match entry.get(key) {
            Some(Value::String(text)) => text.clone(),
            other => other.map(Value::to_string).unwrap_or_default(),
        };
        put!(page, "<tr><td><code>{}</code> {}", field("id"), field("title"));
        markdown::address(page, &field("url"));
        put!(page, "<small>{} · {}</small></td>", field("accessed"), field("provenance"));
        for key in ["tier", "claim", "boundary"] {
            page.element("td", field(key));
        }
        put!(page, "</tr>");
    }
    put!(page, "</table></div>");
}

fn metrics(page: &mut Page<'_>, text: &str) {
    let header = text.lines().next().unwrap_or_default();
    let delimiter = [b'\t', b';', b',']
        .into_iter()
        .max_by_key(|mark| header.matches(char::from(*mark)).count());
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).delimiter(delimiter.unwrap_or(b','));
    let mut rows = reader.from_reader(text.as_bytes()).into_records().flatten();
    put!(page, r#"<div class="scroll" tabindex="0"><table>"#);
    for (index, row) in rows.by_ref().take(MAX_ROWS).enumerate() {
        put!(page, "<tr>");
        for cell in &row {
            page.element(if index == 0 { "th" } else { "td" }, cell);
        }
        put!(page, "</tr>");
    }
    put!(page, "</table></div>");
    if rows.next().is_some() {
        page.note(page.words.get("documents.truncated"));
    }
}
