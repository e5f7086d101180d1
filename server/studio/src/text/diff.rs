//! Unified diffs.

use similar::TextDiff;

/// A unified diff between two `(name, text)` pairs, empty if no line differs.
/// A line that only changed between LF and CRLF does not count.
pub fn unified_diff(old: (&str, &str), new: (&str, &str)) -> String {
    let (mut old_end, mut new_end) = (String::new(), String::new());
    let (before, after) = (lines(old.1, &mut old_end), lines(new.1, &mut new_end));
    TextDiff::from_slices(&before, &after).unified_diff().header(old.0, new.0).to_string()
}

/// The lines without their LF or CRLF. A last line that has neither is marked, and kept in `end`.
/// `similar`'s own splitting would also end a line at a lone CR, which `patch` does not.
fn lines<'a>(text: &'a str, end: &'a mut String) -> Vec<&'a str> {
    let (whole, rest) = text.split_at(text.rfind('\n').map_or(0, |newline| newline + 1));
    *end = format!("{rest}\n\\ No newline at end of file");
    whole.lines().chain((!rest.is_empty()).then_some(end.as_str())).collect()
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
