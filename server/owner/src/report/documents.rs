//! A project's texts. Each can be seen exactly as it was saved, and most also formatted.

use hermes_studio_core::file_names::natural_order;
use hermes_studio_core::{Project, limits, media, text};
use hermes_studio_policy::gates::facts::Facts;
use hermes_studio_policy::model::inventory::FileInfo;
use hermes_studio_policy::{Code, Keyword, Refusal, Result, Role, Section};
use serde_json::{Map, Value};

use super::html::Page;
use super::words::file_name;
use super::{markdown, prompts};

/// The upper limit on the rows of `metrics.csv` that are shown.
const MAX_ROWS: usize = 500;
/// The upper limit on the text that is shown of all of a project's delivered files.
const FILES_BYTES: usize = 4 << 20;

pub(super) struct Document {
    /// `None` for a delivered file that is no section.
    section: Option<Section>,
    path: String,
    text: Result<String>,
    /// Whether there was more than is shown.
    is_truncated: bool,
}

impl Document {
    fn new(section: Option<Section>, path: &str, mut text: Result<String>, most: usize) -> Self {
        let is_truncated = text.as_ref().is_ok_and(|text| text.len() > most);
        if let (true, Ok(text)) = (is_truncated, &mut text) {
            text.truncate((0..=most).rfind(|end| text.is_char_boundary(*end)).unwrap_or(0));
            text.shrink_to_fit();
        }
        Self { section, path: path.into(), text, is_truncated }
    }
}

/// What goes into the package comes first. `qa.md` is left out: the QA has its own panel.
pub(super) fn read(project: &Project<'_>) -> Result<Vec<Document>> {
    let is_shown = |section: &&Section| section.role() != Role::Record && **section != Section::Qa;
    let section = |&section: &Section| {
        let text = project.text(section).transpose()?;
        Some(Document::new(Some(section), section.path(), text, limits::DOCUMENT_BYTES))
    };
    let mut documents: Vec<_> = Section::ALL.iter().filter(is_shown).filter_map(section).collect();
    let is_text = |file: &&FileInfo| {
        file.flaw.is_none() && media::has_text(&file.path) && Section::at(&file.path).is_none()
    };
    let mut room = FILES_BYTES;
    let mut files = Vec::from_iter(project.inventory()?.deliverables().filter(is_text));
    files.sort_by_cached_key(|file| natural_order(&file.path));
    for file in files.into_iter().take(limits::DELIVERY_FILES) {
        let most = room.min(limits::DOCUMENT_BYTES);
        let document = Document::new(None, &file.path, read_file(project, file), most);
        room -= document.text.as_ref().map_or(0, String::len);
        documents.push(document);
    }
    documents.sort_by_key(|it| it.section.is_some_and(|section| section.role() != Role::Delivered));
    Ok(documents)
}

fn read_file(project: &Project<'_>, file: &FileInfo) -> Result<String> {
    let path = project.display(&file.on_disk);
    let bytes = project.read_file(&file.on_disk)?;
    let not_text = |cause| Refusal::new(Code::Corrupt, format!("{path} {cause}."), "");
    Ok(text::decode(&bytes).map_err(not_text)?.into_owned())
}

pub(super) fn documents(page: &mut Page<'_>, documents: &[Document]) {
    if documents.is_empty() {
        return;
    }
    let words = page.words;
    page.panel("documents", "documents.title");
    for (index, document) in documents.iter().enumerate() {
        match index == 0 || document.text.is_err() {
            true => put!(page, "<details open>"),
            false => put!(page, "<details>"),
        }
        match document.section {
            Some(section) => page.summary(words.keyword("section", section), &document.path),
            None => page.summary(file_name(&document.path), ""),
        }
        match &document.text {
            Err(refusal) => {
                put!(page, r#"<p class="callout bad">"#);
                page.text_refusal(refusal);
                put!(page, "</p>");
            }
            Ok(text) if !text.trim().is_empty() => views(page, document, text),
            Ok(_) if document.is_truncated => {}
            Ok(_) => page.note(words.get("documents.empty")),
        }
        if document.is_truncated {
            page.note(words.get("documents.truncated"));
        }
        put!(page, "</details>");
    }
    put!(page, "</section>");
}

type View = fn(&mut Page<'_>, &str);

/// Writes the text in one view, and folds another beneath it. What is made to be copied somewhere
/// comes exact first, and prompts come one by one.
fn views(page: &mut Page<'_>, document: &Document, text: &str) {
    use Section::{ImagePrompts, Metrics, Post, Prompts, Script, Sources, VideoPrompts};
    let exact: View = |page, text| page.exact(text);
    let (first, title, second): (View, _, View) = match document.section {
        Some(Sources) => (sources, "documents.exact", exact),
        Some(Metrics) => (metrics, "documents.exact", exact),
        _ if !document.path.to_ascii_lowercase().ends_with(".md") => return page.exact(text),
        Some(Prompts | ImagePrompts | VideoPrompts) => (prompts::by_shot, "documents.whole", exact),
        None | Some(Post | Script) => (exact, "documents.formatted", markdown::render),
        _ => (markdown::render, "documents.exact", exact),
    };
    first(page, text);
    page.fold("other-view", page.words.get(title), "");
    second(page, text);
    put!(page, "</details>");
}

fn sources(page: &mut Page<'_>, text: &str) {
    let Ok(entries) = serde_json::from_str::<Vec<Map<String, Value>>>(text) else {
        return page.exact(text);
    };
    put!(page, r#"<div class="text scroll" tabindex="0"><table class="sources"><tr>"#);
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
    put!(page, r#"<div class="text scroll" tabindex="0"><table>"#);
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
