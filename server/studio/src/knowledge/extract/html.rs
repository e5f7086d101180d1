//! HTML as a series of tags and texts. No tree is built.

use std::borrow::Cow;

use encoding_rs::Encoding;
use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

use super::{Unreadable, check_depth};

/// A page's charset is looked for in this many first bytes.
const HEAD_BYTES: usize = 64 << 10;

pub(super) enum Event<'a> {
    Open(&'a Tag),
    Close(&'a str),
    Text(&'a str),
}

#[derive(Default)]
pub(super) struct Tag {
    pub(super) name: String,
    pub(super) is_self_closing: bool,
    attributes: Vec<(&'static str, String)>,
}

/// The attributes that are kept. Others, such as `src`, can hold a whole picture.
const ATTRIBUTES: &str = "class id href title hidden style charset content colspan rowspan start \
                          type value reversed checked selected alt aria-hidden";

impl Tag {
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(its, _)| *its == name).map(|(_, value)| value.as_str())
    }

    pub(super) fn number<T: std::str::FromStr>(&self, name: &str) -> Option<T> {
        self.get(name)?.trim().parse().ok()
    }

    pub(super) fn has_class(&self, class: &str) -> bool {
        self.get("class").is_some_and(|all| all.split_ascii_whitespace().any(|it| it == class))
    }
}

/// Whether an element holds others and must be closed. Only these count towards the depth.
pub(super) fn is_container(name: &str) -> bool {
    matches!(name, "div" | "section" | "article" | "main" | "aside" | "header" | "footer" | "nav")
        || matches!(name, "table" | "ul" | "ol" | "dl" | "blockquote" | "figure" | "details")
}

/// Passes each event to `visit`, with the number of containers that are open after it.
pub(super) fn scan(html: &[u8], visit: &mut dyn FnMut(Event, usize)) -> Result<(), Unreadable> {
    let (mut tag, mut depth, mut keeps_value) = (Tag::default(), 0, false);
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, _: Span<()>| {
        match event {
            CallbackEvent::OpenStartTag { name } => {
                tag = Tag { name: String::from_utf8_lossy(name).into(), ..Tag::default() };
            }
            CallbackEvent::AttributeName { name } => {
                let known = ATTRIBUTES.split(' ').find(|known| known.as_bytes() == name);
                let new = known.filter(|name| tag.get(name).is_none());
                keeps_value = new.is_some();
                tag.attributes.extend(new.map(|name| (name, String::new())));
            }
            CallbackEvent::AttributeValue { value } if keeps_value => {
                tag.attributes.last_mut()?.1 = String::from_utf8_lossy(value).into();
            }
            CallbackEvent::CloseStartTag { self_closing } => {
                tag.is_self_closing = self_closing;
                depth += usize::from(!self_closing && is_container(&tag.name));
                visit(Event::Open(&tag), depth);
                return check_depth(depth).err();
            }
            CallbackEvent::EndTag { name } => {
                let name = String::from_utf8_lossy(name);
                depth = depth.saturating_sub(usize::from(is_container(&name)));
                visit(Event::Close(&name), depth);
            }
            CallbackEvent::String { value } => {
                visit(Event::Text(&String::from_utf8_lossy(value)), depth);
            }
            _ => {}
        }
        None
    });
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).flatten().next().map_or(Ok(()), Err)
}

/// Decodes a page that is not UTF-8 by the charset that it declares. A page that was saved again
/// as UTF-8 often still declares its old charset, so valid UTF-8 is left alone.
pub(crate) fn in_declared_charset(bytes: &[u8]) -> Option<Cow<'_, str>> {
    if Encoding::for_bom(bytes).is_some() || str::from_utf8(bytes).is_ok() {
        return None;
    }
    let mut declared = None;
    let read = scan(&bytes[..bytes.len().min(HEAD_BYTES)], &mut |event, _| match event {
        Event::Open(tag) if tag.name == "meta" && declared.is_none() => {
            let content = tag.get("content").unwrap_or_default().to_ascii_lowercase();
            let label = tag.get("charset").or(content.split("charset=").nth(1)).unwrap_or_default();
            declared = Encoding::for_label(label.trim_matches(['"', '\'', ';']).as_bytes());
        }
        _ => {}
    });
    // A page that could be read this far as ASCII is not UTF-16, whatever it says.
    let encoding = read.ok().and(declared)?.output_encoding();
    encoding.decode_without_bom_handling_and_without_replacement(bytes)
}
