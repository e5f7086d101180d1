//! Text that cannot act on a terminal.

use std::fmt::Write;

/// The same JSON. Serialisers escape the controls below U+0020, but not the others.
pub fn harmless_json(json: &str) -> String {
    escape(json, |c| c > '\x1f')
}

/// Keeps lines and tabs, and spells out every other character that a terminal would act on.
pub fn harmless(text: &str) -> String {
    escape(&text.replace("\r\n", "\n"), |c| !matches!(c, '\n' | '\t'))
}

fn escape(text: &str, may_escape: impl Fn(char) -> bool) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        // The two ranges break lines, or reorder the text around them.
        let acts = c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if acts && may_escape(c) {
            let _ = write!(shown, "\\u{:04x}", c as u32);
        } else {
            shown.push(c);
        }
    }
    shown
}
