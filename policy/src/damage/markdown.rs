//! Tells a text's prose from its code, which may honestly hold anything.

use std::borrow::Cow;

#[derive(Default)]
pub(super) struct Prose<'a> {
    /// Each line that is neither blank nor in a code block, with its number and without its inline code.
    pub(super) lines: Vec<(usize, Cow<'a, str>)>,
    /// The first line of a code block that never ends.
    pub(super) unclosed: Option<(usize, &'a str)>,
}

pub(super) fn prose(text: &str) -> Prose<'_> {
    let (mut prose, mut may_be_code) = (Prose::default(), false);
    for (line, number) in text.lines().zip(1..) {
        if let Some((_, opening)) = prose.unclosed {
            prose.unclosed = prose.unclosed.filter(|_| !closes(line, opening));
        } else if fence(line).is_some() {
            prose.unclosed = Some((number, line));
        } else if line.trim().is_empty() {
            may_be_code = true;
        } else {
            // An indented block starts after a blank line. An indented list is not one.
            may_be_code &= line.starts_with("    ") && !line.trim_start().starts_with(['-', '*']);
            prose.lines.extend((!may_be_code).then(|| (number, without_code(line))));
        }
    }
    prose
}

/// The run of backticks or tildes that makes the line a fence, and the label after it.
pub(super) fn fence(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start_matches([' ', '\t', '>', '-', '*']).trim_end();
    let mark =
        line.chars().next().filter(|_| line.starts_with("```") || line.starts_with("~~~"))?;
    let label = line.trim_start_matches(mark);
    (!label.contains(mark)).then(|| (&line[..line.len() - label.len()], label.trim()))
}

pub(super) fn closes(line: &str, opening: &str) -> bool {
    let marks = fence(line).zip(fence(opening));
    marks.is_some_and(|((run, label), (first, _))| label.is_empty() && run.starts_with(first))
}

/// Puts the word `code` in the place of each span between backticks.
fn without_code(line: &str) -> Cow<'_, str> {
    if !line.contains('`') {
        return line.into();
    }
    let (mut plain, mut rest) = (String::new(), line);
    while let Some(start) = rest.find('`') {
        let inside = rest[start..].trim_start_matches('`');
        let run = &rest[start..rest.len() - inside.len()];
        let Some((_, after)) = inside.split_once(run) else { break };
        plain.extend([&rest[..start], "code"]);
        rest = after;
    }
    (plain + rest).into()
}
