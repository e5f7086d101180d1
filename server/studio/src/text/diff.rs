//! Unified diffs.

use std::ops::Range;

use similar::algorithms::{Capture, Compact, Replace, myers};
use similar::{DiffOp, DiffTag, group_diff_ops};

/// Unchanged lines shown around a change.
const CONTEXT: usize = 3;

/// A unified diff between two `(name, text)` pairs, empty if no line differs.
/// A line that only changed between LF and CRLF does not count.
pub fn unified_diff(old: (&str, &str), new: (&str, &str)) -> String {
    let texts = [old.1, new.1].map(|text| text.replace("\r\n", "\n"));
    let [before, after] = [0, 1].map(|side| texts[side].split_inclusive('\n').collect::<Vec<_>>());
    let mut diff = String::new();
    for hunk in group_diff_ops(changes(&before, &after), CONTEXT) {
        let (Some(first), Some(last)) = (hunk.first(), hunk.last()) else {
            continue;
        };
        if diff.is_empty() {
            diff = format!("--- {}\n+++ {}\n", old.0, new.0);
        }
        let from = span(first.old_range().start..last.old_range().end);
        let to = span(first.new_range().start..last.new_range().end);
        diff += &format!("@@ -{from} +{to} @@\n");
        for (tag, gone, come) in hunk.iter().map(DiffOp::as_tag_tuple) {
            if tag == DiffTag::Equal {
                push_lines(&mut diff, ' ', &before[gone]);
            } else {
                push_lines(&mut diff, '-', &before[gone]);
                push_lines(&mut diff, '+', &after[come]);
            }
        }
    }
    diff
}

/// Myers' algorithm alone: `similar`'s own front end links all six, a megabyte of resident code.
fn changes(before: &[&str], after: &[&str]) -> Vec<DiffOp> {
    let mut capture = Compact::new(Replace::new(Capture::new()), before, after);
    let Ok(()) = myers::diff(&mut capture, before, 0..before.len(), after, 0..after.len());
    capture.into_inner().into_inner().into_ops()
}

fn span(lines: Range<usize>) -> String {
    match lines.len() {
        0 => format!("{},0", lines.start),
        1 => lines.end.to_string(),
        count => format!("{},{count}", lines.start + 1),
    }
}

fn push_lines(diff: &mut String, mark: char, lines: &[&str]) {
    for line in lines {
        diff.push(mark);
        diff.push_str(line);
        if !line.ends_with('\n') {
            diff.push_str("\n\\ No newline at end of file\n");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hunks_have_their_context_and_line_numbers() {
        let old = "а\nб\nв\nг\nд\nе\nж\nз\nи\nк\nл\nм";
        let new = "я\r\nа\r\nб\r\nв\r\nг\r\nд\r\nе\r\nж\r\nз\r\nи\r\nк\r\nл\r\nю\r\n";
        let expected = "--- x\n+++ y\n@@ -1,3 +1,4 @@\n+я\n а\n б\n в\n\
            @@ -9,4 +10,4 @@\n и\n к\n л\n-м\n\\ No newline at end of file\n+ю\n";
        assert_eq!(unified_diff(("x", old), ("y", new)), expected);
    }

    #[test]
    fn an_empty_side_and_no_change() {
        let added = unified_diff(("x", ""), ("y", "а\n"));
        assert_eq!(added, "--- x\n+++ y\n@@ -0,0 +1 @@\n+а\n");
        assert_eq!(unified_diff(("x", "а\n"), ("y", "а\r\n")), "");
    }
}
