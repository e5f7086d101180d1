//! Telegram Desktop's `result.json`, of one chat or of a whole account.
//!
//! Messages are parsed one at a time, so the memory needed is that of the file and of its words.

use jiff::Timestamp;

use super::message::{self, Message};
use super::telegram_text::{add_blocks, add_text};
use super::{Extracted, Unreadable};
use crate::knowledge::escapes;
use crate::knowledge::json::{checked_fields, each_item, fields, scalar};
use crate::limits::FILE_BYTES;

const MESSAGE_FIELDS: [&str; 12] = [
    "id",
    "type",
    "date",
    "date_unixtime",
    "from",
    "forwarded_from",
    "text",
    "text_entities",
    "rich_message",
    "poll",
    "todo_list",
    "reactions",
];

/// The export's messages, or `None` if the text is some other JSON.
pub(crate) fn telegram_json(text: &str) -> Result<Option<Extracted>, Unreadable> {
    if !text.trim_start().starts_with('{') || !text.contains("\"messages\"") {
        return Ok(None);
    }
    let mended = escapes::of_telegram(text);
    let text = mended.as_deref().unwrap_or(text);
    let names = ["id", "name", "type", "messages", "chats", "left_chats"];
    let [chat @ .., chats, left_chats] = match checked_fields(text, names) {
        Ok(top) => top,
        // A smaller file goes on to be read as records, which names its fault.
        Err(error) if text.len() as u64 > FILE_BYTES => {
            return Err(format!("is not valid JSON: {error}. Export it again").into());
        }
        Err(_) => return Ok(None),
    };
    // The room is taken at once, so that the text is never moved. What stays unused costs nothing.
    let mut export = Extracted { text: String::with_capacity(text.len()), ..Extracted::default() };
    add_chat(chat, &mut export)?;
    for [list] in [chats, left_chats].map(|it| fields(it, ["list"])) {
        try_each(list, |chat| {
            add_chat(fields(chat, ["id", "name", "type", "messages"]), &mut export)
        })?;
    }
    Ok(export.is_list.then_some(export))
}

fn add_chat([id, name, kind, list]: [&str; 4], export: &mut Extracted) -> Result<(), Unreadable> {
    let chat = message::chat(&string(name), integer(id));
    let is_channel = string(kind).ends_with("_channel");
    try_each(list, |json| {
        let [id, kind, date, moment, from, source, content @ ..] = fields(json, MESSAGE_FIELDS);
        let [text, pieces, blocks, poll, checklist, reactions] = content;
        let kind = string(kind).trim().to_lowercase();
        export.is_list |= matches!(&*kind, "message" | "service")
            && [id, date, either(text, blocks)].into_iter().all(is_given);
        if kind == "service" {
            return Ok(());
        }
        let mut message = Message {
            id: integer(id),
            moment: integer(moment).and_then(|it| Timestamp::from_second(it).ok()),
            date: string(date).replacen('T', " ", 1),
            author: if is_channel { String::new() } else { string(from) },
            // It is `null` if the sender has deleted their account.
            forwarded_from: (!source.is_empty()).then(|| string(source)),
            reactions: sum(reactions, "count"),
            ..Message::default()
        };
        add_poll(&mut message, either(poll, checklist));
        // A text beside the blocks only stands in for them.
        add_blocks(&mut message, blocks);
        for text in [text, pieces] {
            if message.text.trim().is_empty() {
                add_text(&mut message, text);
            }
        }
        message.add_to(export, &chat)
    })
}

fn add_poll(message: &mut Message, json: &str) {
    let [question, title, answers, voters] =
        fields(json, ["question", "title", "answers", "total_voters"]);
    message.votes = integer(voters).map(|total| total as f64).or_else(|| sum(answers, "voters"));
    let mut add_line = |json| {
        add_text(message, json);
        message.poll.push(std::mem::take(&mut message.text));
    };
    add_line(either(question, title));
    each_item(as_list(answers), |answer| add_line(fields(answer, ["text"])[0]));
}

/// The sum of a field over the objects of a list, if any of them has it.
fn sum(list: &str, name: &str) -> Option<f64> {
    let mut sum = None;
    each_item(as_list(list), |item| {
        if let Some(count) = integer(fields(item, [name])[0]) {
            *sum.get_or_insert(0.0) += count as f64;
        }
    });
    sum
}

/// Visits the items of a list, until a visit fails.
fn try_each(
    json: &str,
    mut visit: impl FnMut(&str) -> Result<(), Unreadable>,
) -> Result<(), Unreadable> {
    let mut outcome = Ok(());
    each_item(as_list(json), |item| {
        if outcome.is_ok() {
            outcome = visit(item);
        }
    });
    outcome
}

/// Any value but a list has no items.
fn as_list(json: &str) -> &str {
    if json.starts_with('[') { json } else { "[]" }
}

/// Any value but a string has no text.
fn string(json: &str) -> String {
    if json.starts_with('"') { scalar(json).into() } else { String::new() }
}

/// A whole number, in quotes or not.
fn integer(json: &str) -> Option<i64> {
    json.trim_matches('"').parse().ok()
}

fn is_given(json: &str) -> bool {
    !matches!(json, "" | "null")
}

fn either<'a>(first: &'a str, second: &'a str) -> &'a str {
    if is_given(first) { first } else { second }
}
