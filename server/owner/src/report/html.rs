//! The only way to write to the page. Markup is always a literal, and every value is escaped.

use std::fmt::{self, Display, Write as _};
use std::io::{self, Write};

use hermes_studio_policy::authority::{Authority, Rank};
use hermes_studio_policy::model::stage::Stage;
use hermes_studio_policy::{Code, Keyword, Refusal};

use super::words::Words;

/// Writes a literal of markup, with its arguments escaped for text and for quoted attributes.
/// `concat!` keeps the literal from capturing a variable, which would pass unescaped.
macro_rules! put {
    ($page:expr, $markup:literal $(, $value:expr)* $(,)?) => {
        $page.markup(format_args!(concat!($markup) $(, $crate::report::html::Escaped(&$value))*))
    };
}

/// The page being written. The first error stops the writing, and [`Self::flush`] returns it.
pub(super) struct Page<'a> {
    out: io::BufWriter<&'a mut dyn Write>,
    error: Option<io::Error>,
    /// The page's length so far.
    pub(super) bytes: u64,
    pub(super) words: Words<'a>,
}

/// A value that is displayed with its markup escaped. A precision such as `{:.2}` is passed on.
pub(super) struct Escaped<T>(pub(super) T);

impl<'a> Page<'a> {
    pub(super) fn new(out: &'a mut dyn Write, words: Words<'a>) -> Self {
        Self { out: io::BufWriter::with_capacity(64 << 10, out), error: None, bytes: 0, words }
    }

    /// Writes without escaping. Only `put!` and the style sheet may use it.
    pub(super) fn markup(&mut self, markup: fmt::Arguments<'_>) {
        if self.error.is_none() {
            let markup = markup.to_string();
            self.bytes += markup.len() as u64;
            self.error = self.out.write_all(markup.as_bytes()).err();
        }
    }

    /// Writes an element that holds only text.
    pub(super) fn element(&mut self, tag: &'static str, text: impl Display) {
        put!(self, "<{0}>{1}</{0}>", tag, text);
    }

    /// Writes a small coloured label. `tone` is `good`, `warn`, `bad`, `info`, `void` or `plain`,
    /// or a [`voice`].
    pub(super) fn chip(&mut self, tone: &'static str, text: impl Display) {
        put!(self, r#"<span class="chip {}">{}</span> "#, tone, text);
    }

    /// Writes a chip with the phrase that the catalogue's `table` has for a keyword.
    pub(super) fn keyword_chip(&mut self, table: &str, keyword: impl Keyword) {
        self.chip(tone(keyword), self.words.keyword(table, keyword));
    }

    pub(super) fn stage_chip(&mut self, stage: Stage) {
        let name = self.words.keyword("stage", stage);
        put!(self, r#"<span class="chip stage {}">{}</span> "#, stage, name);
    }

    /// Writes the chip that says whose word something is.
    pub(super) fn speaker(&mut self, rank: Rank) {
        let name = match rank {
            Rank::Agent => self.words.keyword("authority", Authority::Agent),
            Rank::Client => self.words.get("verdicts.by_client"),
            Rank::Owner(authority) => self.words.keyword("authority", authority),
        };
        self.chip(voice(rank), name);
    }

    /// Writes a chip with the phrase for `key`, if it applies.
    pub(super) fn chip_if(&mut self, applies: bool, tone: &'static str, key: &'static str) {
        if applies {
            self.chip(tone, self.words.get(key));
        }
    }

    /// Writes a paragraph of secondary text.
    pub(super) fn note(&mut self, text: impl Display) {
        put!(self, r#"<p class="note">{}</p>"#, text);
    }

    /// Opens a `<section>` whose title is the phrase for `key`.
    pub(super) fn panel(&mut self, class: &'static str, key: &'static str) {
        put!(self, r#"<section class="panel {}"><h3>{}</h3>"#, class, self.words.get(key));
    }

    /// Opens a coloured `<section>`.
    pub(super) fn callout(&mut self, tone: &'static str, title: &str) {
        put!(self, r#"<section class="callout {}"><h3>{}</h3>"#, tone, title);
    }

    /// Opens a folded `<details>` element.
    pub(super) fn fold(&mut self, class: &'static str, title: &str, remark: impl Display) {
        put!(self, r#"<details class="{}">"#, class);
        self.summary(title, remark);
    }

    pub(super) fn summary(&mut self, title: &str, remark: impl Display) {
        put!(self, "<summary>{} <small>{}</small></summary>", title, remark);
    }

    /// Writes a list, in which all but the first `unfolded` items are folded.
    pub(super) fn rows<T>(&mut self, items: &[T], unfolded: usize, row: impl Fn(&mut Self, &T)) {
        let (first, rest) = items.split_at(items.len().min(unfolded));
        self.list("rows", first, &row);
        if !rest.is_empty() {
            self.fold("more", &fill!(self.words, "delivery.more", count = rest.len()), "");
            self.list("rows", rest, &row);
            put!(self, "</details>");
        }
    }

    /// Writes a list, unless it is empty. `row` writes what is inside each `<li>`.
    pub(super) fn list<T>(
        &mut self,
        class: &'static str,
        items: &[T],
        row: impl Fn(&mut Self, &T),
    ) {
        if items.is_empty() {
            return;
        }
        put!(self, r#"<ul class="{}">"#, class);
        for item in items {
            put!(self, "<li>");
            row(self, item);
            put!(self, "</li>");
        }
        put!(self, "</ul>");
    }

    pub(super) fn link(&mut self, slug: impl Display, title: &str) {
        put!(self, r##"<a href="#p-{}">{}</a>"##, slug, title);
    }

    /// Writes a text so that one tap selects it, and copying it gives the same characters.
    pub(super) fn exact(&mut self, text: &str) {
        // A browser drops a line end that follows the tag.
        if text.contains('\u{a0}') {
            // It copies a no-break space only from a text field, which no tap can select whole.
            let hint = self.words.get("documents.select_all");
            put!(self, "<textarea class=\"exact\" aria-label=\"{}\" readonly>\n", hint);
            put!(self, "{}</textarea>", text);
            self.note(hint);
        } else {
            put!(self, "<pre class=\"exact\">\n");
            // It also drops every carriage return in the source, and the last line end from a copy.
            for piece in text.split_inclusive('\r') {
                match piece.strip_suffix('\r') {
                    Some(line) => put!(self, "{}&#13;", line),
                    None => put!(self, "{}", piece),
                }
            }
            put!(self, "\n</pre>");
        }
        if text.contains(is_invisible) {
            self.note(self.words.get("documents.invisible"));
        }
    }

    /// Writes what the owner can do about a refusal.
    pub(super) fn refusal(&mut self, refusal: &Refusal) {
        let advice = self.words.find("advice", refusal.code);
        let advice = advice.unwrap_or(self.words.get("board.reading_failed"));
        self.explain(advice, refusal, self.words.get("board.details"));
    }

    /// The same for a file of plain text, which can be damaged only in its encoding.
    pub(super) fn text_refusal(&mut self, refusal: &Refusal) {
        match refusal.code {
            // `doctor` does not look at a deliverable's encoding, so the page does not point to it.
            Code::Corrupt => self.explain(self.words.get("documents.not_text"), refusal, ""),
            _ => self.refusal(refusal),
        }
    }

    /// A refusal's own message exists only in English, so a Russian page has `in_russian` instead.
    fn explain(&mut self, advice: &str, refusal: &Refusal, in_russian: &str) {
        let details = self.words.0.say(&*refusal.message, in_russian);
        put!(self, "{} <small>{}</small>", advice, details);
    }

    pub(super) fn flush(&mut self) -> io::Result<()> {
        self.error.take().map_or_else(|| self.out.flush(), Err)
    }
}

/// The CSS class that colours a task's status, a QA's status or outcome, or a decision.
pub(super) fn tone(keyword: impl Keyword) -> &'static str {
    match keyword.name() {
        "done" | "current" | "pass" | "keep" => "good",
        "stale" | "revise" => "warn",
        "blocked" | "failed" | "fail" | "reject" => "bad",
        "doing" => "info",
        "cancelled" => "void",
        _ => "plain",
    }
}

/// The CSS class for whose word something is. Each has a shape of its own, and not only a colour.
pub(super) fn voice(rank: Rank) -> &'static str {
    match rank {
        Rank::Agent => "by-agent",
        Rank::Client => "by-client",
        Rank::Owner(_) => "by-owner",
    }
}

impl<T: Display> Display for Escaped<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match f.precision() {
            Some(digits) => write!(Escaper(f), "{:.digits$}", self.0),
            None => write!(Escaper(f), "{}", self.0),
        }
    }
}

struct Escaper<'a, 'b>(&'a mut fmt::Formatter<'b>);

impl fmt::Write for Escaper<'_, '_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let mut start = 0;
        for (at, c) in text.char_indices() {
            let is_markup = matches!(c, '<' | '>' | '&' | '"' | '\'');
            if is_markup || is_invisible(c) {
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

/// Whether `c` is a control character, or a mark that reorders the text around it.
fn is_invisible(c: char) -> bool {
    (c.is_control() && !matches!(c, '\n' | '\r' | '\t'))
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
