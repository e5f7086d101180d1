//! Finds the code in a Markdown text, and prepares a text for `pulldown-cmark`.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

/// A copy of `text` with every byte in its place, in which the parser sees what a writer means.
///
/// To CommonMark, a line that starts with a tag, or a comment that is never closed, hides the
/// headings and fences below it, and `[Camera]: pan` defines a link. So those marks become letters,
/// as do backslashes. Any space becomes a plain one, and a lone CR a line end.
pub(crate) fn plain(text: &str) -> String {
    let (mut plain, last_comment_end) = (String::with_capacity(text.len()), text.rfind("-->"));
    for (at, c) in text.char_indices() {
        match c {
            '<' if text[at..].starts_with("<!--") && last_comment_end > Some(at) => plain.push(c),
            '<' | '[' | '\\' => plain.push('x'),
            '\r' if !text[at..].starts_with("\r\n") => plain.push('\n'),
            '\n' | '\t' => plain.push(c),
            _ if c.is_whitespace() => plain.push_str(&"   "[..c.len_utf8()]),
            _ => plain.push(c),
        }
    }
    plain
}

/// A fenced block of code.
pub(crate) struct Fence {
    /// The numbers of its lines, counted from 1, with those of its marks.
    pub(crate) lines: Range<usize>,
    pub(crate) label: String,
    pub(crate) is_closed: bool,
}

/// The fenced blocks of `text`, whose lines are counted as [`str::lines`] does.
///
/// Writers open a fence in a list item and do not indent the code, which to CommonMark ends the
/// block. So the parser is shown every mark at the margin, and no list, quote or comment.
pub(crate) fn fences(text: &str) -> Vec<Fence> {
    if !text.contains("```") && !text.contains("~~~") {
        return Vec::new();
    }
    let lines = text.lines().map(|line| line.trim_start_matches([' ', '\t', '>', '-', '*']));
    let lines = lines.map(|line| if line.starts_with(['`', '~']) { line.trim_end() } else { "x" });
    let plain = Vec::from_iter(lines).join("\n").replace('\r', " ");
    let starts = Vec::from_iter(plain.match_indices('\n').map(|(at, _)| at + 1));
    let line_of = |byte: usize| starts.partition_point(|&start| start <= byte) + 1;
    let (mut fences, mut events) = (Vec::new(), Parser::new(&plain).into_offset_iter());
    while let Some((event, block)) = events.next() {
        let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(label))) = event else { continue };
        let code = events.by_ref().take_while(|it| it.0 != Event::End(TagEnd::CodeBlock));
        let last_of_code = code.last().map_or(block.start, |(_, bytes)| bytes.end - 1);
        let last = line_of(block.start + plain[block.clone()].trim_end().len() - 1);
        fences.push(Fence {
            lines: line_of(block.start)..last + 1,
            label: label.into_string(),
            is_closed: last > line_of(last_of_code),
        });
    }
    fences
}

/// The spans between backticks in one line, with the backticks.
pub(crate) fn code_spans(line: &str) -> Vec<Range<usize>> {
    // After a letter, nothing in the line can start a block.
    let plain = plain(&format!("x{line}").replace(['<', '\r'], "x"));
    let spans = Parser::new(&plain).into_offset_iter().filter(|it| matches!(it.0, Event::Code(_)));
    spans.map(|(_, bytes)| bytes.start - 1..bytes.end - 1).collect()
}
