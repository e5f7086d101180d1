//! The XML of a DOCX or XLSX part, as a series of tags and texts.

use std::fmt::Display;
use std::io::BufRead;
use std::str::FromStr;

use quick_xml::Reader;
use quick_xml::escape::{resolve_predefined_entity, unescape};
use quick_xml::events::{BytesStart, Event};

use super::{Unreadable, check_depth};

/// Names are given without their prefix.
pub(super) enum Node<'a> {
    Open(&'a str, Tag<'a>),
    Close(&'a str),
    Text(&'a str),
}

pub(super) type Visit<'a> = &'a mut dyn FnMut(Node) -> Result<(), Unreadable>;

#[derive(Clone, Copy)]
pub(super) struct Tag<'a>(&'a BytesStart<'a>);

impl Tag<'_> {
    /// An attribute's value, which is empty if it is missing.
    pub(super) fn get(self, name: &str) -> String {
        let mut attributes = self.0.attributes();
        let mut all = attributes.with_checks(false).map_while(Result::ok);
        let found = all.find(|it| it.key.local_name().as_ref() == name);
        found.and_then(|it| Some(unescape(&it.value).ok()?.into())).unwrap_or_default()
    }

    pub(super) fn value(self) -> String {
        self.get("val")
    }

    pub(super) fn number<T: FromStr>(self, name: &str) -> Option<T> {
        self.get(name).parse().ok()
    }

    /// Whether an attribute such as `hidden` is there and is true.
    pub(super) fn has(self, name: &str) -> bool {
        matches!(self.get(name).as_str(), "1" | "true")
    }

    /// An element such as `<strike/>` is on unless its value turns it off.
    pub(super) fn is_on(self) -> bool {
        !matches!(self.value().to_lowercase().as_str(), "0" | "false" | "off")
    }
}

pub(super) fn read(
    xml: &mut dyn BufRead,
    damaged: &dyn Fn(&dyn Display) -> Unreadable,
    visit: Visit,
) -> Result<(), Unreadable> {
    let malformed = |cause: quick_xml::Error| damaged(&cause);
    let mut reader = Reader::from_reader(xml);
    reader.config_mut().expand_empty_elements = true;
    let (mut buffer, mut depth) = (Vec::new(), 0_usize);
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(malformed)? {
            Event::Start(tag) => {
                depth += 1;
                check_depth(depth)?;
                visit(Node::Open(tag.local_name().as_ref(), Tag(&tag)))?;
            }
            Event::End(tag) => {
                depth = depth.saturating_sub(1);
                visit(Node::Close(tag.local_name().as_ref()))?;
            }
            Event::Text(text) => visit(Node::Text(&text))?,
            Event::CData(text) => visit(Node::Text(&text))?,
            Event::GeneralRef(name) => match name.resolve_char_ref().map_err(malformed)? {
                Some(character) => visit(Node::Text(character.encode_utf8(&mut [0; 4])))?,
                None => visit(Node::Text(resolve_predefined_entity(&name).unwrap_or_default()))?,
            },
            Event::Eof if depth > 0 => return Err(damaged(&"its text is cut short")),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}
