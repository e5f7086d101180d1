//! Telegram Desktop's `result.json`, of one chat or of a whole account.
//!
//! Messages are parsed one at a time, so the memory needed is that of the file and of its words.

use std::fmt;

use jiff::Timestamp;
use serde::de::{Error as _, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::message::{self, Message};
use super::telegram_text::{add_blocks, add_text};
use super::{Extracted, Unreadable};
use crate::knowledge::escapes;
use crate::limits::FILE_BYTES;

type Field<'a> = Option<&'a RawValue>;

/// A chat, or the account that holds the lists of chats.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Chat<'a> {
    id: Field<'a>,
    name: Field<'a>,
    r#type: Field<'a>,
    messages: Field<'a>,
    chats: Field<'a>,
    left_chats: Field<'a>,
    list: Field<'a>,
}

/// A message, or an object inside one: a poll, an answer or a reaction.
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
    text_entities: Field<'a>,
    rich_message: Field<'a>,
    #[serde(alias = "todo_list")]
    poll: Field<'a>,
    #[serde(alias = "title")]
    question: Field<'a>,
    answers: Field<'a>,
    total_voters: Field<'a>,
    voters: Field<'a>,
    reactions: Field<'a>,
    count: Field<'a>,
    date_unixtime: Field<'a>,
}

/// The export's messages, or `None` if the text is some other JSON.
pub(crate) fn telegram_json(text: &str) -> Result<Option<Extracted>, Unreadable> {
    if !text.trim_start().starts_with('{') || !text.contains("\"messages\"") {
        return Ok(None);
    }
    let mended = escapes::of_telegram(text);
    let text = mended.as_deref().unwrap_or(text);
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
    let (name, is_channel) = (
        message::chat(&string(chat.name), integer(chat.id)),
        string(chat.r#type).ends_with("_channel"),
    );
    each(chat.messages, &mut |json| {
        let item: Item = object(Some(json));
        let kind = string(item.r#type).trim().to_lowercase();
        export.is_chat |= matches!(&*kind, "message" | "service")
            && [item.id, item.date, item.text.or(item.rich_message)].iter().all(Option::is_some);
        if kind == "service" {
            return Ok(());
        }
        let mut message = Message {
            id: integer(item.id),
            moment: integer(item.date_unixtime).and_then(|it| Timestamp::from_second(it).ok()),
            date: string(item.date).replacen('T', " ", 1),
            author: if is_channel { String::new() } else { string(item.from) },
            forwarded_from: item.forwarded_from.map(|from| string(Some(from))),
            ..Message::default()
        };
        let poll: Item = object(item.poll);
        add_poll_line(&mut message, poll.question);
        each(poll.answers, &mut |answer| {
            let answer: Item = object(Some(answer));
            add_poll_line(&mut message, answer.text);
            add_count(&mut message.votes, answer.voters);
            Ok(())
        })?;
        message.votes = integer(poll.total_voters).map(|total| total as f64).or(message.votes);
        each(item.reactions, &mut |reaction| {
            add_count(&mut message.reactions, object::<Item>(Some(reaction)).count);
            Ok(())
        })?;
        // A text beside the blocks only stands in for them.
        add_blocks(&mut message, raw(item.rich_message));
        for text in [item.text, item.text_entities] {
            if message.text.trim().is_empty() {
                add_text(&mut message, raw(text));
            }
        }
        message.add_to(export, &name)
    })
}

fn add_poll_line(message: &mut Message, json: Field) {
    add_text(message, raw(json));
    message.poll.push(std::mem::take(&mut message.text));
}

fn add_count(sum: &mut Option<f64>, json: Field) {
    if let Some(count) = integer(json) {
        *sum.get_or_insert(0.0) += count as f64;
    }
}

/// A whole number, in quotes or not.
fn integer(json: Field) -> Option<i64> {
    raw(json).trim_matches('"').parse().ok()
}

fn raw(json: Field<'_>) -> &str {
    json.map_or("", RawValue::get)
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
