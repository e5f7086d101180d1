//! A part of a Word document as a series of tags and texts, without what is no longer in it.

use quick_xml::Reader;
use quick_xml::escape::{resolve_predefined_entity, unescape};
use quick_xml::events::{BytesStart, Event as Xml};

use super::super::{Unreadable, check_depth};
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
        let mut attributes = self.0.attributes();
        let mut all = attributes.with_checks(false).map_while(Result::ok);
        let found = all.find(|it| it.key.local_name().as_ref() == name);
        found.and_then(|it| Some(unescape(&it.value).ok()?.into_owned())).unwrap_or_default()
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
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    // `skipped` is the depth of the open element whose content is not read.
    let (mut depth, mut skipped) = (0_usize, None);
    loop {
        match reader.read_event().map_err(damaged)? {
            Xml::Start(tag) => {
                depth += 1;
                check_depth(depth)?;
                if skipped.is_none() {
                    skipped = is_skipped(tag.local_name().as_ref()).then_some(depth);
                    visit(Event::Open(tag.local_name().as_ref(), Tag(&tag)))?;
                }
            }
            Xml::End(tag) => {
                if skipped.is_none() {
                    visit(Event::Close(tag.local_name().as_ref()))?;
                }
                skipped.take_if(|its| *its == depth);
                depth = depth.saturating_sub(1);
            }
            Xml::Eof if depth > 0 => return Err(damaged("its text is cut short")),
            Xml::Eof => return Ok(()),
            _ if skipped.is_some() => {}
            Xml::Text(text) => visit(Event::Text(&text))?,
            Xml::CData(text) => visit(Event::Text(&text))?,
            Xml::GeneralRef(name) => match name.resolve_char_ref().map_err(damaged)? {
                Some(character) => visit(Event::Text(character.encode_utf8(&mut [0; 4])))?,
                None => visit(Event::Text(resolve_predefined_entity(&name).unwrap_or_default()))?,
            },
            _ => {}
        }
    }
}
