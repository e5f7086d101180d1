//! Telegram Desktop's `result.json`, of one chat or of a whole account.
//!
//! Messages are parsed one at a time, so the memory needed is that of the file and of its words.

use std::fmt;

use serde::de::{Error as _, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::message::Message;
use super::{Extracted, Unreadable};
use crate::limits::FILE_BYTES;

type Field<'a> = Option<&'a RawValue>;

/// A chat, or the account that holds the lists of chats.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Chat<'a> {
    name: Field<'a>,
    r#type: Field<'a>,
    messages: Field<'a>,
    chats: Field<'a>,
    left_chats: Field<'a>,
    list: Field<'a>,
}

/// A message, or an object inside one: a piece of formatted text, a poll or an answer.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Item<'a> {
    id: Field<'a>,
    r#type: Field<'a>,
    date: Field<'a>,
    from: Field<'a>,
    /// It is `null` if the sender has deleted their account.
    #[serde(deserialize_with = "even_if_null")]
    forwarded_from: Field<'a>,
    text: Field<'a>,
    href: Field<'a>,
    #[serde(alias = "todo_list")]
    poll: Field<'a>,
    #[serde(alias = "title")]
    question: Field<'a>,
    answers: Field<'a>,
}

/// The export's messages, or `None` if the text is some other JSON.
pub(crate) fn telegram_json(text: &str) -> Result<Option<Extracted>, Unreadable> {
    if !text.trim_start().starts_with('{') || !text.contains("\"messages\"") {
        return Ok(None);
    }
    let top: Chat = match serde_json::from_str(text) {
        Ok(top) => top,
        // A smaller file goes on to be read as records, which names its fault.
        Err(error) if text.len() as u64 > FILE_BYTES => {
            return Err(format!("is not valid JSON: {error}. Export it again").into());
        }
        Err(_) => return Ok(None),
    };
    // The room is taken at once, so that the text is never moved. What stays unused costs nothing.
    let mut export = Extracted { text: String::with_capacity(text.len()), ..Extracted::default() };
    add_chat(&top, &mut export)?;
    for chats in [top.chats, top.left_chats] {
        each(object::<Chat>(chats).list, &mut |chat| add_chat(&object(Some(chat)), &mut export))?;
    }
    Ok(export.is_chat.then_some(export))
}

fn add_chat(chat: &Chat, export: &mut Extracted) -> Result<(), Unreadable> {
    let (name, is_channel) = (string(chat.name), string(chat.r#type).ends_with("_channel"));
    each(chat.messages, &mut |json| {
        let item: Item = object(Some(json));
        let kind = string(item.r#type).trim().to_lowercase();
        export.is_chat |= matches!(&*kind, "message" | "service")
            && [item.id, item.date, item.text].iter().all(Option::is_some);
        if kind == "service" {
            return Ok(());
        }
        let mut message = Message {
            date: string(item.date).replacen('T', " ", 1),
            author: if is_channel { String::new() } else { string(item.from) },
            forwarded_from: item.forwarded_from.map(|from| string(Some(from))),
            ..Message::default()
        };
        message.text = words(item.text, &mut message.links)?;
        let poll: Item = object(item.poll);
        message.poll.push(words(poll.question, &mut message.links)?);
        each(poll.answers, &mut |answer| {
            message.poll.push(words(object::<Item>(Some(answer)).text, &mut message.links)?);
            Ok(())
        })?;
        message.add_to(export, &name)
    })
}

/// A text that is a string, or a list of strings and formatted pieces.
fn words(json: Field, links: &mut Vec<String>) -> Result<String, Unreadable> {
    let mut text = string(json);
    each(json, &mut |piece| {
        let formatted: Item = object(Some(piece));
        text.push_str(&string(formatted.text.or(Some(piece))));
        let href = string(formatted.href);
        // A link whose words differ in style comes as several pieces.
        if !href.is_empty() && links.last() != Some(&href) {
            links.push(href);
        }
        Ok(())
    })?;
    Ok(text)
}

/// A string's text. Any other value has none.
fn string(json: Field) -> String {
    let quoted = json.map(RawValue::get).filter(|json| json.starts_with('"'));
    // Half of a surrogate pair cannot be decoded, but the words around it are still worth finding.
    let decode = |json: &str| serde_json::from_str(json).unwrap_or_else(|_| json.to_owned());
    quoted.map(decode).unwrap_or_default()
}

/// An object's fields. Any other value has none.
fn object<'a, T: Deserialize<'a> + Default>(json: Field<'a>) -> T {
    let json = json.map(RawValue::get).filter(|json| json.starts_with('{'));
    json.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default()
}

type Visit<'v, 'a> = &'v mut dyn FnMut(&'a RawValue) -> Result<(), Unreadable>;

/// Visits the items of a list, until a visit fails. Any other value has none.
fn each<'a>(json: Field<'a>, visit: Visit<'_, 'a>) -> Result<(), Unreadable> {
    struct Items<'v, 'a>(Visit<'v, 'a>, &'v mut Result<(), Unreadable>);
    impl<'a> Visitor<'a> for Items<'_, 'a> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("a list")
        }

        fn visit_seq<S: SeqAccess<'a>>(self, mut items: S) -> Result<(), S::Error> {
            while let Some(item) = items.next_element()? {
                *self.1 = (self.0)(item);
                self.1.as_ref().map_err(S::Error::custom)?;
            }
            Ok(())
        }
    }
    let mut outcome = Ok(());
    if let Some(list) = json.map(RawValue::get).filter(|json| json.starts_with('[')) {
        // The list is valid JSON, so the only error is that of a visit.
        let _ =
            serde_json::Deserializer::from_str(list).deserialize_seq(Items(visit, &mut outcome));
    }
    outcome
}

fn even_if_null<'de, D: Deserializer<'de>>(value: D) -> Result<Field<'de>, D::Error> {
    Deserialize::deserialize(value).map(Some)
}
