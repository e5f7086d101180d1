//! Markdown to HTML. The parser's own writer is not compiled in: every tag is a literal here.
//!
//! Raw HTML shows as text, an image is never loaded, and a link cannot hide where it leads.
//! Markup that would swallow a part of a prompt is shown as it was typed.

use pulldown_cmark::{Alignment, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::html::Page;

/// Deeper nesting is flattened, since browsers slow down or give up on it.
const MAX_DEPTH: usize = 32;

/// Goes between `]` and `:` while the text is parsed, so that a line such as `[Camera]: dolly` is
/// not taken for the definition of a link, which would vanish. Unicode assigns it to no character.
const SPACER: char = '\u{fdd0}';

/// What to write when an element ends.
enum End {
    Tag(&'static str),
    Table,
    Address(String),
    Text(&'static str),
    Nothing,
}

pub(super) fn render(page: &mut Page<'_>, text: &str) {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let (mut open, mut table) = (Vec::new(), Table::default());
    let mut code = None::<String>;
    let text = text.replace("]:", &format!("]{SPACER}:"));
    let typed = |text: &str| text.replace(SPACER, "");
    put!(page, r#"<div class="text">"#);
    for (event, span) in Parser::new_ext(&text, options).into_offset_iter() {
        let is_in_word = || text[..span.start].ends_with(char::is_alphanumeric);
        match event {
            // A block of code is often one prompt, to be copied by itself.
            Event::Start(Tag::CodeBlock(_)) => code = Some(String::new()),
            Event::Text(text) if code.is_some() => code.get_or_insert_default().push_str(&text),
            Event::End(TagEnd::CodeBlock) => {
                page.exact(typed(&code.take().unwrap_or_default()).trim_end_matches('\n'))
            }
            Event::Start(_) if open.len() >= MAX_DEPTH => open.push(End::Nothing),
            // As in `1080*1920, upscale 2*2`.
            Event::Start(tag @ (Tag::Emphasis | Tag::Strong)) if is_in_word() => {
                let stars = if tag == Tag::Strong { "**" } else { "*" };
                put!(page, "{}", stars);
                open.push(End::Text(stars));
            }
            Event::Start(tag) => open.push(start(page, tag, &mut table)),
            Event::End(tag) => {
                table.in_head &= tag != TagEnd::TableHead;
                match open.pop() {
                    Some(End::Tag(name)) => put!(page, "</{}>", name),
                    Some(End::Table) => put!(page, "</table></div>"),
                    Some(End::Address(url)) => address(page, &typed(&url)),
                    Some(End::Text(text)) => put!(page, "{}", text),
                    _ => {}
                }
            }
            Event::Code(code) => page.element("code", typed(&code)),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                put!(page, "{}", typed(&text))
            }
            // In posts and scripts, every line break is intended.
            Event::SoftBreak | Event::HardBreak => put!(page, "<br>"),
            Event::Rule => put!(page, "<hr>"),
            Event::TaskListMarker(done) => put!(page, "{} ", if done { '☑' } else { '☐' }),
            _ => {}
        }
    }
    put!(page, "</div>");
}

/// Shows where a link leads. Only an HTTP(S) address with a plain host can be clicked.
pub(super) fn address(page: &mut Page<'_>, url: &str) {
    match host(url) {
        Some(host) => put!(
            page,
            r#" <a class="out" href="{0}" title="{0}" rel="noopener noreferrer">{1} ↗</a>"#,
            url,
            host
        ),
        None if url.is_empty() => {}
        None => put!(page, " <code>{}</code>", url),
    }
}

fn host(url: &str) -> Option<&str> {
    let rest = url.strip_prefix("https://").or_else(|| url.strip_prefix("http://"))?;
    let host = rest.split(['/', '?', '#']).next()?;
    let is_plain = |c: char| c.is_alphanumeric() || "-.:".contains(c);
    (!host.is_empty() && host.chars().all(is_plain) && !url.contains(char::is_control))
        .then_some(host)
}

#[derive(Default)]
struct Table {
    alignments: Vec<Alignment>,
    in_head: bool,
    column: usize,
}

fn start(page: &mut Page<'_>, tag: Tag<'_>, table: &mut Table) -> End {
    let name = match tag {
        Tag::Paragraph => "p",
        // The page's own headings take the first three levels.
        Tag::Heading { level, .. } => ["h4", "h5", "h6"][(level as usize - 1).min(2)],
        Tag::BlockQuote(_) => "blockquote",
        Tag::HtmlBlock => "pre",
        Tag::List(None) => "ul",
        Tag::Item => "li",
        Tag::Emphasis => "em",
        Tag::Strong => "strong",
        Tag::Strikethrough => "s",
        Tag::List(Some(first)) => {
            put!(page, r#"<ol start="{}">"#, first);
            return End::Tag("ol");
        }
        Tag::Table(alignments) => {
            *table = Table { alignments, in_head: true, column: 0 };
            put!(page, r#"<div class="scroll" tabindex="0"><table>"#);
            return End::Table;
        }
        Tag::TableHead | Tag::TableRow => {
            table.column = 0;
            "tr"
        }
        Tag::TableCell => {
            let name = if table.in_head { "th" } else { "td" };
            match table.alignments.get(table.column) {
                Some(Alignment::Right) => put!(page, r#"<{} class="right">"#, name),
                Some(Alignment::Center) => put!(page, r#"<{} class="centre">"#, name),
                _ => put!(page, "<{}>", name),
            }
            table.column += 1;
            return End::Tag(name);
        }
        // As in `<lora:film:0.8>`.
        Tag::Link { link_type: LinkType::Autolink | LinkType::Email, dest_url, .. }
            if host(&dest_url).is_none() =>
        {
            put!(page, "&lt;");
            return End::Text(">");
        }
        Tag::Link { dest_url, .. } => return End::Address(dest_url.into_string()),
        Tag::Image { dest_url, .. } => {
            page.chip("plain", page.words.get("documents.image"));
            return End::Address(dest_url.into_string());
        }
        _ => return End::Nothing,
    };
    put!(page, "<{}>", name);
    End::Tag(name)
}
