//! The comments of a Markdown text. A packed brief or README goes without them.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

/// The text without its HTML comments, and without lines such as `[//]: # (a note)`. What is shown
/// as code stays. A comment that starts a line and is never closed hides the rest.
pub(crate) fn without_comments(text: &str) -> String {
    if !text.contains("<!--") && !text.contains("]:") {
        return text.into();
    }
    let (is_code, last_close) = (code_in(text), text.rfind("-->"));
    let (mut shown, mut line, mut at) = (String::new(), String::new(), 0);
    let mut is_line_code = is_code(0);
    while let Some(c) = text[at..].chars().next() {
        if text[at..].starts_with("<!--") && !is_code(at) {
            let inside = at + "<!--".len();
            let close =
                last_close.filter(|it| *it >= inside).and_then(|_| text[inside..].find("-->"));
            if let Some(length) = close {
                at = inside + length + "-->".len();
                continue;
            } else if matches!(line.trim_end_matches([' ', '\t']).chars().last(), None | Some('\r'))
            {
                break;
            }
        }
        line.push(c);
        at += c.len_utf8();
        if c == '\n' {
            shown.extend((is_line_code || !is_link_comment(&line)).then_some(line.as_str()));
            line.clear();
            is_line_code = is_code(at);
        }
    }
    shown.extend((is_line_code || !is_link_comment(&line)).then_some(line));
    shown
}

/// Says whether the text at an offset is shown as code.
fn code_in(text: &str) -> impl Fn(usize) -> bool {
    let code = Vec::from_iter(Parser::new(text).into_offset_iter().filter_map(|(event, range)| {
        matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))))
            .then_some(range)
    }));
    move |at| code.get(code.partition_point(|it| it.end <= at)).is_some_and(|it| it.contains(&at))
}

/// Whether the line defines a link that leads nowhere, which no viewer shows.
fn is_link_comment(line: &str) -> bool {
    let link = line.trim_start().strip_prefix('[').and_then(|it| it.split_once("]:"));
    link.is_some_and(|(_, rest)| {
        let mut words = rest.split_whitespace();
        matches!(words.next(), Some("#" | "<>"))
            && words.next().is_some_and(|it| it.starts_with(['(', '"', '\'']))
    })
}
