//! Telegram Desktop's `messages.html`, `messages2.html` and so on.

use jiff::Timestamp;

use super::html::{self, Event, Tag};
use super::message::{self, Message};
use super::writer::STRUCK;
use super::{Extracted, Unreadable};
use crate::limits::{KNOWLEDGE_ENTRIES, TITLE_CHARS};

/// The export's messages, or `None` if the text is some other page.
pub(super) fn read(text: &str) -> Result<Option<Extracted>, Unreadable> {
    if !text.contains("message default") && !text.contains("message service") {
        return Ok(None);
    }
    let mut chat = Chat::default();
    html::scan(text.as_bytes(), &mut |event, depth| chat.visit(event, depth))?;
    chat.close_message();
    if !chat.is_export {
        return Ok(None);
    }
    let mut export = Extracted { is_list: true, ..Extracted::default() };
    let name = chat.name.trim();
    // The page does not say that it is a channel's, but there every post has the chat's name.
    let is_channel = chat.messages.iter().all(|it| it.author.is_empty() || it.author == name);
    let named = message::chat(name, None);
    for mut message in chat.messages {
        if is_channel {
            message.author.clear();
        }
        message.add_to(&mut export, &named)?;
    }
    Ok(Some(export))
}

/// The part of the page that text now belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Field {
    ChatName,
    Author,
    ForwardedFrom,
    Text,
    Poll,
    Reactions,
    Votes,
}

#[derive(Default)]
struct Chat {
    is_export: bool,
    name: String,
    messages: Vec<Message>,
    /// The depth of the open message, unless it is a service message.
    message_depth: Option<usize>,
    is_joined: bool,
    /// A message that is joined to the one above does not name these again.
    last_author: String,
    last_source: String,
    /// The open field, and its depth.
    field: Option<(Field, usize)>,
    /// The open link's address, and where its words start in the message's text.
    link: Option<(String, usize)>,
    /// The text of the open count.
    count: String,
    /// How many people's pictures the open reaction shows. A count beside them includes them.
    pictures: Option<f64>,
}

impl Chat {
    fn visit(&mut self, event: Event, depth: usize) {
        match event {
            Event::Open(tag) => self.open(tag, depth),
            Event::Text(text) => self.write(&text.replace('\n', " ")),
            Event::Close("s" | "del" | "strike") => self.write(STRUCK),
            Event::Close("a") => self.close_link(),
            Event::Close(name) => {
                let closed = self.field.take_if(|(field, its)| {
                    depth < *its || (name, *field) == ("span", Field::Reactions)
                });
                closed.into_iter().for_each(|(field, _)| self.close_count(field));
                if self.message_depth.is_some_and(|its| depth < its) {
                    self.close_message();
                }
            }
        }
    }

    fn open(&mut self, tag: &Tag, depth: usize) {
        let is = |class| tag.has_class(class);
        let has_id = tag.get("id").is_some_and(|id| id.starts_with("message"));
        if is("message") && (is("default") || is("service")) && (has_id || is("clearfix")) {
            self.close_message();
            (self.is_export, self.is_joined) = (true, is("joined"));
            self.message_depth = is("default").then_some(depth);
            let id = tag.get("id").and_then(|id| id.strip_prefix("message")?.parse().ok());
            self.messages.extend(self.message_depth.map(|_| Message { id, ..Message::default() }));
            return;
        }
        let Some(message) = self.message_depth.and(self.messages.last_mut()) else {
            if !self.is_export && is("text") && is("bold") {
                self.field = Some((Field::ChatName, depth));
            }
            return;
        };
        match (tag.name.as_str(), self.field.map(|(field, _)| field)) {
            ("s" | "del" | "strike", _) => self.write(STRUCK),
            ("br", _) => self.write("\n"),
            ("a", Some(Field::Text)) => {
                self.link = tag.get("href").map(|href| (href.into(), message.text.len()));
            }
            // The name is followed by a date or a bot, and an answer by its votes.
            ("span", Some(Field::Author | Field::ForwardedFrom | Field::Poll)) if is("details") => {
                self.field = None;
            }
            ("div", None) if is("date") && message.date.is_empty() => {
                let title = tag.get("title").unwrap_or_default();
                message.date = year_first(title);
                let exact =
                    |(_, offset)| format!("{}{offset}", message.date).parse::<Timestamp>().ok();
                message.moment = title.split_once("UTC").and_then(exact);
            }
            (_, None) if is("reaction") => self.pictures = Some(0.0),
            (_, None) if is("userpic") && self.pictures.is_some() => {
                self.pictures = self.pictures.map(|shown| shown + 1.0);
                *message.reactions.get_or_insert(0.0) += 1.0;
            }
            (_, None) if is("count") && self.pictures.is_some() => {
                self.field = Some((Field::Reactions, depth))
            }
            ("div", None) if is("total") && !message.poll.is_empty() => {
                self.field = Some((Field::Votes, depth))
            }
            ("div", None) if is("forwarded") && is("body") => {
                message.forwarded_from = Some(String::new());
            }
            ("div", None) if is("from_name") => {
                let is_source = message.forwarded_from.is_some();
                self.field =
                    Some((if is_source { Field::ForwardedFrom } else { Field::Author }, depth));
            }
            ("div", None) if is("text") => self.field = Some((Field::Text, depth)),
            ("div", None) if is("question") || is("answer") => {
                message.poll.push(String::new());
                self.field = Some((Field::Poll, depth));
            }
            _ => {}
        }
    }

    fn write(&mut self, text: &str) {
        let target = match (self.field, self.messages.last_mut()) {
            (Some((Field::Reactions | Field::Votes, _)), _) => Some(&mut self.count),
            (Some((Field::ChatName, _)), _) => Some(&mut self.name),
            (Some((Field::Author, _)), Some(message)) => Some(&mut message.author),
            (Some((Field::ForwardedFrom, _)), Some(message)) => message.forwarded_from.as_mut(),
            (Some((Field::Text, _)), Some(message)) => Some(&mut message.text),
            (Some((Field::Poll, _)), Some(message)) => message.poll.last_mut(),
            _ => None,
        };
        target.into_iter().for_each(|target| target.push_str(text));
    }

    /// Takes in a count such as `17` or `40 votes`. `No votes` is 0.
    fn close_count(&mut self, field: Field) {
        let digits = std::mem::take(&mut self.count).replace(|c: char| !c.is_ascii_digit(), "");
        let count = f64::from(digits.parse::<u32>().unwrap_or(0));
        match (field, self.messages.last_mut()) {
            (Field::Votes, Some(message)) => message.votes = Some(count),
            (Field::Reactions, Some(message)) => {
                *message.reactions.get_or_insert(0.0) +=
                    count - self.pictures.take().unwrap_or(0.0);
            }
            _ => {}
        }
    }

    /// Keeps the link's address, unless its words already show it.
    fn close_link(&mut self) {
        if let (Some((href, start)), Some(message)) = (self.link.take(), self.messages.last_mut()) {
            let words = message.text.get(start..).unwrap_or_default().trim();
            let is_shown = words.starts_with('@') || words.contains('.') && href.ends_with(words);
            if href.contains("://") && !is_shown {
                message.link(start, href);
            }
        }
    }

    fn close_message(&mut self) {
        (self.field, self.link, self.pictures) = (None, None, None);
        let Some(message) = self.message_depth.take().and(self.messages.last_mut()) else { return };
        for answer in message.poll.iter_mut().skip(1) {
            *answer = answer.trim().strip_prefix("- ").unwrap_or(answer).to_owned();
        }
        let author = Some((&mut message.author, &mut self.last_author));
        let source = message.forwarded_from.as_mut().map(|name| (name, &mut self.last_source));
        for (name, last) in [author, source].into_iter().flatten() {
            if !name.is_empty() || !self.is_joined {
                *last = name.trim().chars().take(TITLE_CHARS).collect();
            }
            name.clone_from(last);
        }
        // One past the limit is enough to have the file refused.
        if !message.has_words() || self.messages.len() > KNOWLEDGE_ENTRIES + 1 {
            self.messages.pop();
        }
    }
}

/// Turns `01.03.2026 09:30:00 UTC+03:00` into `2026-03-01 09:30:00`, as the JSON export has it.
fn year_first(date: &str) -> String {
    match date.split(['.', ' ']).take(4).collect::<Vec<_>>()[..] {
        [day, month, year, time] if year.len() == 4 => format!("{year}-{month}-{day} {time}"),
        _ => date.to_owned(),
    }
}
