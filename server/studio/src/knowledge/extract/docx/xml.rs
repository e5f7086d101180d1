//! A part of a Word document as a series of tags and texts, without what is no longer in it.

use quick_xml::events::BytesStart;

use super::super::Unreadable;
use super::super::xml::{Node, attribute, read};
use super::damaged;

/// Names are given without their prefix.
pub(super) enum Event<'a> {
    Open(&'a str, Tag<'a>),
    Close(&'a str),
    Text(&'a str),
}

#[derive(Clone, Copy)]
pub(super) struct Tag<'a>(&'a BytesStart<'a>);

impl Tag<'_> {
    /// An attribute's value, which is empty if it is missing.
    pub(super) fn get(self, name: &str) -> String {
        attribute(self.0, name).unwrap_or_default()
    }

    pub(super) fn value(self) -> String {
        self.get("val")
    }

    pub(super) fn number<T: std::str::FromStr>(self) -> Option<T> {
        self.value().parse().ok()
    }

    pub(super) fn is_on(self) -> bool {
        !matches!(self.value().to_lowercase().as_str(), "0" | "false" | "off")
    }
}

/// Deleted text, earlier formatting, tab stops, and what repeats a text box for older programs.
/// Such an element is opened, but its content and its end are not passed on.
fn is_skipped(name: &str) -> bool {
    matches!(name, "del" | "moveFrom" | "Fallback" | "tabs" | "object" | "tblStylePr" | "sdtPr")
        || name.ends_with("PrChange")
}

pub(super) fn scan(
    xml: &str,
    visit: &mut dyn FnMut(Event) -> Result<(), Unreadable>,
) -> Result<(), Unreadable> {
    // How many elements are open, from the one whose content is not read.
    let mut skipped = 0_usize;
    read(xml.as_bytes(), damaged, &mut |node| {
        match node {
            Node::Open(..) if skipped > 0 => skipped += 1,
            Node::Close(_) if skipped > 0 => skipped -= 1,
            Node::Text(_) if skipped > 0 => {}
            Node::Open(name, tag) => {
                skipped = usize::from(is_skipped(name));
                visit(Event::Open(name, Tag(tag)))?;
            }
            Node::Close(name) => visit(Event::Close(name))?,
            Node::Text(text) => visit(Event::Text(text))?,
        }
        Ok(())
    })
}
