//! The XML of a DOCX or XLSX part, as a series of tags and texts.

use std::io::BufRead;

use quick_xml::Reader;
use quick_xml::escape::{resolve_predefined_entity, unescape};
use quick_xml::events::{BytesStart, Event};

use super::{Unreadable, check_depth};

/// Names are given without their prefix.
pub(super) enum Node<'a> {
    Open(&'a str, &'a BytesStart<'a>),
    Close(&'a str),
    Text(&'a str),
}

pub(super) fn read(
    xml: impl BufRead,
    damaged: fn(String) -> Unreadable,
    take: &mut dyn FnMut(Node) -> Result<(), Unreadable>,
) -> Result<(), Unreadable> {
    let malformed = |cause: quick_xml::Error| damaged(cause.to_string());
    let mut reader = Reader::from_reader(xml);
    reader.config_mut().expand_empty_elements = true;
    let (mut buffer, mut depth) = (Vec::new(), 0_usize);
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(malformed)? {
            Event::Start(tag) => {
                depth += 1;
                check_depth(depth)?;
                take(Node::Open(tag.local_name().as_ref(), &tag))?;
            }
            Event::End(tag) => {
                depth = depth.saturating_sub(1);
                take(Node::Close(tag.local_name().as_ref()))?;
            }
            Event::Text(text) => take(Node::Text(&text))?,
            Event::CData(text) => take(Node::Text(&text))?,
            Event::GeneralRef(name) => match name.resolve_char_ref().map_err(malformed)? {
                Some(character) => take(Node::Text(character.encode_utf8(&mut [0; 4])))?,
                None => take(Node::Text(resolve_predefined_entity(&name).unwrap_or_default()))?,
            },
            Event::Eof if depth > 0 => return Err(damaged("its text is cut short".into())),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

pub(super) fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let mut attributes = tag.attributes();
    let mut all = attributes.with_checks(false).map_while(Result::ok);
    let found = all.find(|it| it.key.local_name().as_ref() == name)?;
    unescape(&found.value).ok().map(Into::into)
}
