//! `studio://capabilities` and `studio://guidance/{module}`.

use hermes_studio_core::limits;
use hermes_studio_policy::{Code, Keyword, Refusal, Section};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rmcp::ErrorData;
use rmcp::model::{ReadResourceResult, Resource, ResourceContents, ResourceTemplate};
use serde_json::{Map, Value, json};

use super::errors::protocol_error;
use super::runner::{Context, Runner};
use super::tools::{Effect, TOOLS, get_guidance};

pub(super) const TEMPLATE: &str = "studio://guidance/{module}";
const MODULES: &str = "studio://guidance/";
const CAPABILITIES: &str = "studio://capabilities";
const JSON: &str = "application/json";
const MARKDOWN: &str = "text/markdown";
/// The list has no pages, so it names only so many of the skills' files. Any of them can be read.
const LISTED_FILES: usize = 200;

/// What a URI template escapes in a variable. The owner's own modules may have any name.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Every concrete URI, since Hermes never lists templates.
pub(super) async fn list(runner: &Runner) -> Result<Vec<Resource>, ErrorData> {
    let modules = runner
        .with_studio(None, |studio| Ok(studio.guidance_modules_and_files(LISTED_FILES)))
        .await;
    let modules = modules.map_err(protocol_error)?.into_iter().map(|module| {
        let uri = format!("{MODULES}{}", utf8_percent_encode(&module, ESCAPED));
        let mime_type = mime_type_of(&module);
        Resource::new(uri, module).with_mime_type(mime_type)
    });
    let capabilities = Resource::new(CAPABILITIES, "capabilities")
        .with_description(
            "The tools, sections and limits, the sandbox in force, and what the server never does",
        )
        .with_mime_type(JSON);
    Ok([capabilities].into_iter().chain(modules).collect())
}

pub(super) fn template() -> ResourceTemplate {
    ResourceTemplate::new(TEMPLATE, "guidance")
        .with_description(
            "The studio's rules, the owner's profile and taste, procedures and craft guides",
        )
        .with_mime_type(MARKDOWN)
}

pub(super) async fn read(
    runner: &Runner,
    uri: String,
    context: &Context,
) -> Result<ReadResourceResult, ErrorData> {
    let (text, mime_type) = if uri == CAPABILITIES {
        let text =
            runner.with_studio(None, |studio| Ok(capabilities(studio.sandbox()).to_string()));
        (text.await.map_err(protocol_error)?, JSON)
    } else if let Some(module) = uri.strip_prefix(MODULES) {
        let module = percent_decode_str(module).decode_utf8_lossy();
        let arguments = Map::from_iter([("module".into(), module.into())]);
        let page =
            runner.call(&get_guidance::TOOL, arguments, context).await.map_err(unreadable)?;
        (guidance(&page), mime_type_of(page["module"].as_str().unwrap_or_default()))
    } else {
        let message = format!("There is no resource {uri}. Read {CAPABILITIES} or {TEMPLATE}.");
        return Err(ErrorData::resource_not_found(message, None));
    };
    Ok(ReadResourceResult::new(vec![ResourceContents::text(text, uri).with_mime_type(mime_type)]))
}

/// Only a skill's other files can be anything but Markdown.
fn mime_type_of(module: &str) -> &'static str {
    let is_other_file = module.rsplit_once('/').is_some_and(|(_, name)| name.contains('.'));
    if is_other_file && !module.ends_with(".md") { "text/plain" } else { MARKDOWN }
}

/// A resource cannot page, so a long one says how to read on.
fn guidance(page: &Value) -> String {
    let text = page["text"].as_str().unwrap_or_default();
    match page["next_offset"].as_u64() {
        Some(offset) => format!("{text}\n\n[It goes on: call get_guidance with offset {offset}.]"),
        None => text.to_owned(),
    }
}

fn unreadable(refusal: Refusal) -> ErrorData {
    match refusal.code {
        Code::NotFound | Code::InvalidArgument => {
            ErrorData::resource_not_found(refusal.to_string(), None)
        }
        _ => protocol_error(refusal),
    }
}

fn capabilities(sandbox: &Value) -> Value {
    let tools =
        TOOLS.iter().map(|tool| json!({"name": tool.name, "writes": tool.effect != Effect::Reads}));
    let sections = Section::ALL.iter().map(|section| {
        json!({"name": section, "file": section.path(), "writable": section.is_document()})
    });
    json!({
        "version": env!("CARGO_PKG_VERSION"),
        "tools": Value::from_iter(tools),
        "sections": Value::from_iter(sections),
        "limits": Value::from_iter(limits::LISTED.iter().copied()),
        "sandbox": sandbox,
        "never": [
            "calls a generator",
            "buys anything or raises a spending cap",
            "publishes or sends anything",
            "follows a link or opens a network connection",
            "runs a program",
            "deletes the owner's work, unless they accept its question about erasing",
            "changes the folders guidance/ or knowledge/",
            "takes a path from a caller, but for that of a file in an inbox",
        ],
    })
}
