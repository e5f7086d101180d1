//! Unified diffs.

use std::fmt::Write;
use std::ops::{Index, Range};

use similar::algorithms::{Capture, Compact, DiffHook, Replace, myers};
use similar::udiff::UnifiedHunkHeader;
use similar::{DiffOp, DiffTag, group_diff_ops};

use crate::limits::DIFF_LINES;

/// The unchanged lines that are shown around a change.
const CONTEXT: usize = 3;

/// A line without its LF or CRLF, and whether it had one.
type Line<'a> = (&'a str, bool);

/// A run of a text's lines, which keep their numbers.
struct Lines<'a> {
    first: usize,
    lines: Vec<Line<'a>>,
}

/// A unified diff between two `(name, text)` pairs, empty if no line differs.
/// A line that only changed between LF and CRLF does not count.
pub fn unified_diff(old: (&str, &str), new: (&str, &str)) -> String {
    let (mut diff, mut old_lines, mut new_lines) =
        (String::new(), lines(old.1).enumerate(), lines(new.1).enumerate());
    for hunk in group_diff_ops(changes(old.1, new.1), CONTEXT) {
        if diff.is_empty() {
            diff = format!("--- {}\n+++ {}\n", old.0, new.0);
        }
        let _ = writeln!(diff, "{}", UnifiedHunkHeader::new(&hunk));
        for (tag, before, after) in hunk.iter().map(DiffOp::as_tag_tuple) {
            let is_kept = tag == DiffTag::Equal;
            show(&mut diff, if is_kept { ' ' } else { '-' }, &mut old_lines, before);
            show(&mut diff, '+', &mut new_lines, if is_kept { 0..0 } else { after });
        }
    }
    diff
}

/// `similar`'s own splitting would also end a line at a lone CR, which `patch` does not.
fn lines(text: &str) -> impl DoubleEndedIterator<Item = Line<'_>> {
    text.split_inclusive('\n').map(|line| match line.strip_suffix('\n') {
        Some(line) => (line.strip_suffix('\r').unwrap_or(line), true),
        None => (line, false),
    })
}

/// Compares what lies between the lines that both texts begin and end with. If that is more than
/// [`DIFF_LINES`], it is all taken as replaced.
fn changes(old: &str, new: &str) -> Vec<DiffOp> {
    let (old_count, new_count) = (lines(old).count(), lines(new).count());
    let start = lines(old).zip(lines(new)).take_while(|(a, b)| a == b).count();
    let from_the_end =
        lines(old).rev().zip(lines(new).rev()).take(old_count.min(new_count) - start);
    let end = from_the_end.take_while(|(a, b)| a == b).count();
    let (before, after) = (start..old_count - end, start..new_count - end);

    let mut all = Capture::new();
    let Ok(()) = all.equal(0, 0, start);
    if (before.len() + after.len()) as u64 > DIFF_LINES {
        let Ok(()) = all.replace(start, before.len(), start, after.len());
    } else {
        let (old, new) = (Lines::of(old, &before), Lines::of(new, &after));
        let mut found = Compact::new(Replace::new(&mut all), &old, &new);
        let Ok(()) = myers::diff(&mut found, &old, before.clone(), &new, after.clone());
    }
    let Ok(()) = all.equal(before.end, after.end, end);
    all.into_ops()
        .into_iter()
        .filter(|op| op.old_range().len() + op.new_range().len() > 0)
        .collect()
}

/// Adds the lines with these numbers, each after `mark`. `lines` has not passed them yet.
fn show<'a>(
    diff: &mut String,
    mark: char,
    lines: &mut impl Iterator<Item = (usize, Line<'a>)>,
    numbers: Range<usize>,
) {
    for (_, (line, is_ended)) in lines.skip_while(|(at, _)| *at < numbers.start).take(numbers.len())
    {
        let note = if is_ended { "" } else { "\\ No newline at end of file\n" };
        let _ = write!(diff, "{mark}{line}\n{note}");
    }
}

impl<'a> Lines<'a> {
    fn of(text: &'a str, numbers: &Range<usize>) -> Self {
        let lines = lines(text).skip(numbers.start).take(numbers.len()).collect();
        Self { first: numbers.start, lines }
    }
}

impl<'a> Index<usize> for Lines<'a> {
    type Output = Line<'a>;

    fn index(&self, number: usize) -> &Line<'a> {
        &self.lines[number - self.first]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    /// What `patch` makes of `old`, whose lines all end in LF.
    fn patched(old: &str, diff: &str) -> String {
        let (old, mut new, mut next) = (Vec::from_iter(old.lines()), Vec::new(), 0);
        for line in diff.lines().skip(2) {
            let (mark, text) = line.split_at(1);
            if mark == "@" {
                let range = &text.split(' ').nth(1).unwrap()[1..];
                let first: usize = range.split(',').next().unwrap().parse().unwrap();
                let start = if range.ends_with(",0") { first } else { first - 1 };
                new.extend(&old[std::mem::replace(&mut next, start)..start]);
                continue;
            }
            if mark != "+" {
                assert_eq!(old[next], text);
                next += 1;
            }
            new.extend((mark != "-").then_some(text));
        }
        new.iter().chain(&old[next..]).flat_map(|line| [line, "\n"]).collect()
    }

    proptest! {
        #![proptest_config(Config { cases: 500, rng_seed: RngSeed::Fixed(1), ..Config::default() })]
        #[test]
        fn a_diff_turns_the_old_text_into_the_new(old in "([aaab]\n){0,40}", new in "([aaac]\n){0,40}") {
            prop_assert_eq!(patched(&old, &unified_diff(("x", &old), ("y", &new))), new);
        }
    }

    #[test]
    fn too_many_lines_between_two_changes_are_shown_as_replaced() {
        let middle = "a\n".repeat(DIFF_LINES as usize / 2);
        let [old, new] = ["b", "c"].map(|it| format!("{middle}{it}\n{middle}{it}\n{middle}"));
        let diff = unified_diff(("x", &old), ("y", &new));
        assert_eq!(diff.lines().count(), 3 + 2 * CONTEXT + DIFF_LINES as usize + 4);
        assert!(patched(&old, &diff) == new);
    }

    #[test]
    fn hunks_have_their_context_and_line_numbers() {
        let old = "а\nб\nв\nг\nд\nе\nж\nз\nи\nк\nл\nм";
        let new = "я\r\nа\r\nб\r\nв\r\nг\r\nд\r\nе\r\nж\r\nз\r\nи\r\nк\r\nл\r\nю\r\n";
        let expected = "--- x\n+++ y\n@@ -1,3 +1,4 @@\n+я\n а\n б\n в\n\
            @@ -9,4 +10,4 @@\n и\n к\n л\n-м\n\\ No newline at end of file\n+ю\n";
        assert_eq!(unified_diff(("x", old), ("y", new)), expected);
    }

    #[test]
    fn a_lone_cr_ends_no_line() {
        let expected = "--- x\n+++ y\n@@ -1 +1 @@\n-а\rб\r\n\\ No newline at end of file\n+а\rб\n";
        assert_eq!(unified_diff(("x", "а\rб\r"), ("y", "а\rб\n")), expected);
    }

    #[test]
    fn an_empty_side_and_no_change() {
        let added = unified_diff(("x", ""), ("y", "а\n"));
        assert_eq!(added, "--- x\n+++ y\n@@ -0,0 +1 @@\n+а\n");
        assert_eq!(unified_diff(("x", "а\n"), ("y", "а\r\n")), "");
    }
}
