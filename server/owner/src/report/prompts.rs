//! Prompts, shown so that a tap selects what goes into the generator, and not the whole document.

use pulldown_cmark::{Event, Parser, Tag};

use super::html::Page;
use super::markdown;

/// Writes each heading of a document, and the prompt under it.
pub(super) fn by_shot(page: &mut Page<'_>, text: &str) {
    put!(page, r#"<div class="shots">"#);
    let mut start = 0;
    for (event, span) in Parser::new(text).into_offset_iter() {
        let (before, source) = (&text[..span.start], &text[span.clone()]);
        // A line above `---` is a heading too, but here it is likelier to be the end of a prompt.
        let is_marked = source.starts_with('#') && !source.trim_end().contains('\n');
        let starts_line = before.is_empty() || before.ends_with('\n');
        if matches!(event, Event::Start(Tag::Heading { .. })) && is_marked && starts_line {
            prompt(page, &before[start..]);
            page.element("h4", source.trim_start_matches('#').trim());
            start = span.end;
        }
    }
    prompt(page, &text[start..]);
    put!(page, "</div>");
}

/// Writes one shot's text without its heading.
pub(super) fn of_shot(page: &mut Page<'_>, text: &str) {
    let is_heading =
        |line: &str| line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
    let heading = text.split_once('\n').filter(|(first, _)| is_heading(first));
    prompt(page, heading.map_or(text, |(_, body)| body));
}

/// A tap selects a block of code if there is one, or else all the text, up to a closing rule.
/// A table is no prompt, so it is formatted too.
fn prompt(page: &mut Page<'_>, text: &str) {
    let text = text.trim_end_matches(['\r', '\n']);
    let text = text.strip_suffix("\n---").unwrap_or(text).trim_matches(['\r', '\n']);
    let is_table_rule = |line: &str| {
        line.contains('|') && line.contains('-') && line.chars().all(|c| "|-: ".contains(c))
    };
    if text.contains("```") || text.lines().any(is_table_rule) {
        markdown::render(page, text);
    } else if !text.trim().is_empty() {
        page.exact(text);
    }
}
