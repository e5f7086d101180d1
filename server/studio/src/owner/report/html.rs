//! The only way to write to the page. Markup is always a literal, and every value is escaped.

use std::fmt::{self, Display, Write as _};
use std::io::{self, Write};

use super::words::Words;

/// Writes a literal of markup, with its arguments escaped for text and for quoted attributes.
/// `concat!` keeps the literal from capturing a variable, which would pass unescaped.
macro_rules! put {
    ($page:expr, $markup:literal $(, $value:expr)* $(,)?) => {
        $page.markup(format_args!(concat!($markup) $(, $crate::owner::report::html::Escaped(&$value))*))
    };
}

/// The page being written. The first error stops the writing, and [`Self::flush`] gives it.
pub(super) struct Page<'a> {
    out: io::BufWriter<&'a mut dyn Write>,
    error: Option<io::Error>,
    pub(super) words: Words,
}

/// A value that shows as text.
pub(super) struct Escaped<T>(pub(super) T);

impl<'a> Page<'a> {
    pub(super) fn new(out: &'a mut dyn Write, words: Words) -> Self {
        Self { out: io::BufWriter::with_capacity(64 << 10, out), error: None, words }
    }

    /// For `put!`, and for the style sheet.
    pub(super) fn markup(&mut self, markup: fmt::Arguments<'_>) {
        if self.error.is_none() {
            self.error = self.out.write_fmt(markup).err();
        }
    }

    /// A small label. `tone` is `good`, `warn`, `bad`, `info` or `plain`.
    pub(super) fn chip(&mut self, (tone, text): (&'static str, impl Display)) {
        put!(self, r#"<span class="chip {}">{}</span> "#, tone, text);
    }

    /// A quiet line.
    pub(super) fn note(&mut self, text: impl Display) {
        put!(self, r#"<p class="note">{}</p>"#, text);
    }

    /// Opens a titled `<section>`.
    pub(super) fn panel(&mut self, class: &'static str, title: &'static str) {
        put!(self, r#"<section class="panel {}"><h3>{}</h3>"#, class, title);
    }

    pub(super) fn flush(&mut self) -> io::Result<()> {
        self.error.take().map_or_else(|| self.out.flush(), Err)
    }
}

impl<T: Display> Display for Escaped<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(Escaper(f), "{}", self.0)
    }
}

struct Escaper<'a, 'b>(&'a mut fmt::Formatter<'b>);

impl fmt::Write for Escaper<'_, '_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let mut start = 0;
        for (at, c) in text.char_indices() {
            let is_markup = matches!(c, '<' | '>' | '&' | '"' | '\'');
            if is_markup || is_unseen(c) {
                self.0.write_str(&text[start..at])?;
                start = at + c.len_utf8();
                match is_markup {
                    true => write!(self.0, "&#{};", u32::from(c))?,
                    false => write!(self.0, "[U+{:04X}]", u32::from(c))?,
                }
            }
        }
        self.0.write_str(&text[start..])
    }
}

/// Controls, and the marks that reorder the text around them.
fn is_unseen(c: char) -> bool {
    (c.is_control() && !matches!(c, '\n' | '\r' | '\t'))
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
