//! Word's fields, as far as their stored result does not say all: links and form controls.

use super::super::writer::Writer;
use super::super::xml::Tag;

#[derive(Default)]
pub(super) struct Field {
    /// Such as `HYPERLINK "https://example.com" \l "prices"`.
    pub(super) code: String,
    /// Where the result starts in the text. `None` while the code is being read.
    pub(super) start: Option<usize>,
    is_ticked: Option<bool>,
    choices: Vec<String>,
    chosen: usize,
}

impl Field {
    pub(super) fn set(&mut self, name: &str, tag: Tag) {
        match name {
            "checkBox" => self.is_ticked = Some(false),
            "default" | "checked" if self.is_ticked.is_some() => self.is_ticked = Some(tag.is_on()),
            "listEntry" => self.choices.push(tag.value()),
            "result" => self.chosen = tag.number("val").unwrap_or(0),
            _ => {}
        }
    }

    pub(super) fn end(self, out: &mut Writer) {
        if let Some(is_ticked) = self.is_ticked {
            out.tick(is_ticked);
        }
        if self.start.is_none_or(|start| start == out.text().len()) {
            out.words(self.choices.get(self.chosen).map_or("", String::as_str));
        }
        if let Some((start, (address, anchor))) = self.start.zip(self.address()) {
            out.end_link(start, address, anchor);
        }
    }

    /// The address and its anchor. `None` for a link to a place in the document, too.
    fn address(&self) -> Option<(&str, &str)> {
        let (name, rest) = self.code.trim().split_once(' ')?;
        let rest = name.eq_ignore_ascii_case("HYPERLINK").then_some(rest.trim_start())?;
        let address = argument(rest).filter(|it| !it.starts_with('\\'))?;
        let anchor = rest.split_once(" \\l ").and_then(|(_, rest)| argument(rest.trim_start()));
        Some((address, anchor.unwrap_or_default()))
    }
}

fn argument(code: &str) -> Option<&str> {
    code.strip_prefix('"').map_or(code.split(' ').next(), |quoted| quoted.split('"').next())
}
