//! Tells a text's prose from its code, which may honestly hold anything.

use std::borrow::Cow;

use crate::text::markdown::{code_spans, fences};

#[derive(Default)]
pub(super) struct Prose<'a> {
    /// Each line that is neither blank nor in a code block, with its number and without its inline code.
    pub(super) lines: Vec<(usize, Cow<'a, str>)>,
    /// The first line of a code block that never ends.
    pub(super) unclosed: Option<(usize, &'a str)>,
}

pub(super) fn prose(text: &str) -> Prose<'_> {
    let (mut prose, mut may_be_code) = (Prose::default(), false);
    let mut fences = fences(text).into_iter().peekable();
    for (line, number) in text.lines().zip(1..) {
        fences.next_if(|fence| fence.lines.end <= number);
        if let Some(fence) = fences.peek().filter(|fence| fence.lines.contains(&number)) {
            prose.unclosed = prose.unclosed.or((!fence.is_closed).then_some((number, line)));
        } else if line.trim().is_empty() {
            may_be_code = true;
        } else {
            // Writers indent more than code: it must follow a blank line, and not be a list.
            may_be_code &= line.starts_with("    ") && !line.trim_start().starts_with(['-', '*']);
            prose.lines.extend((!may_be_code).then(|| (number, without_code(line))));
        }
    }
    prose
}

/// Puts the word `code` in the place of each span between backticks.
fn without_code(line: &str) -> Cow<'_, str> {
    if !line.contains('`') {
        return line.into();
    }
    let (mut plain, mut done) = (String::new(), 0);
    for span in code_spans(line) {
        plain.extend([&line[done..span.start], "code"]);
        done = span.end;
    }
    (plain + &line[done..]).into()
}
