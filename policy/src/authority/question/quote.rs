//! Shows the agent's text in a question, so that it cannot pass for the server's own words.

use unicode_normalization::UnicodeNormalization;

use super::secrets::{disguise, full_width};

/// What starts or ends markup in HTML, in Markdown or in Telegram's dialects of them.
const MARKUP: &str = "<>[]*`~|&\\";
/// How many marks may sit on one character. Emoji need two, and a tall pile covers other lines.
const MAX_MARKS: usize = 2;

/// The text on one line, with no markup, and with everything invisible spelt out as `U+202E` is.
pub(super) fn one_line(text: &str) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let (mut line, mut base, mut marks) = (String::new(), ' ', 0);
    for c in text.nfc() {
        let joins_emoji = matches!(c, '\u{200d}' | '\u{fe0f}');
        let is_mark = joins_emoji || unicode_normalization::char::is_combining_mark(c);
        (base, marks) = if is_mark { (base, marks + 1) } else { (c, 0) };
        let is_shown = match joins_emoji {
            true => !base.is_ascii() && !base.is_alphanumeric() && !is_invisible(base),
            false => !is_invisible(c),
        };
        if !is_shown || marks > MAX_MARKS {
            line += &format!("(U+{:04X})", u32::from(c));
        } else if MARKUP.contains(c) || c == '_' && line.ends_with(['_', ' ']) {
            line.push(full_width(c));
        } else {
            line.push(c);
        }
    }
    disguise(&line)
}

fn is_invisible(c: char) -> bool {
    // The standard library escapes controls, format characters and unassigned ones like this.
    let is_unprintable = format!(" {c}").escape_debug().any(|shown| shown == '{') && c != '{';
    let is_variation_selector = matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}');
    let is_blank = "\u{34f}\u{115f}\u{1160}\u{17b4}\u{17b5}\u{2800}\u{3164}\u{ffa0}".contains(c);
    c.is_control() || is_unprintable || is_variation_selector || is_blank
}
