//! One message of a Telegram export. It reads the same whether it came as JSON or as HTML.

use std::sync::{Arc, LazyLock};

use jiff::Timestamp;

use super::{Entry, Extracted, Unreadable, without_data_uris};
use crate::knowledge::facts::{Chat, Facts, Origin, Time};
use crate::limits::{KNOWLEDGE_ENTRIES, TITLE_CHARS};

/// A message's title is its first line, up to this length.
const OPENING_CHARS: usize = 80;

static NUMBERS: LazyLock<[Arc<str>; 2]> = LazyLock::new(|| ["reactions".into(), "votes".into()]);

#[derive(Default)]
pub(super) struct Message {
    pub(super) id: Option<i64>,
    /// When it was sent, if the export says more than what the exporting computer's clock showed.
    pub(super) moment: Option<Timestamp>,
    /// Of all kinds together.
    pub(super) reactions: Option<f64>,
    /// How many people answered its poll.
    pub(super) votes: Option<f64>,
    /// Such as `2026-03-01 09:30:00`.
    pub(super) date: String,
    /// Empty in a channel, whose posts are all its own.
    pub(super) author: String,
    pub(super) forwarded_from: Option<String>,
    /// The text or the caption.
    pub(super) text: String,
    /// A poll's question and then its answers, or the same of a checklist.
    pub(super) poll: Vec<String>,
    /// Words of the text, and the address that is hidden behind them.
    pub(super) links: Vec<(String, String)>,
}

impl Message {
    pub(super) fn has_words(&self) -> bool {
        self.poll.iter().chain([&self.text]).any(|text| !text.trim().is_empty())
    }

    /// Keeps the address behind the text from byte `start` on, unless that text shows it.
    pub(super) fn link(&mut self, start: usize, address: String) {
        let words = self.text.get(start..).unwrap_or_default();
        if address.is_empty() || words.trim() == address {
            return;
        }
        let words: String = words.chars().take(OPENING_CHARS).collect();
        match self.links.last_mut() {
            // A link whose words differ in style comes as several pieces.
            Some((before, last)) if *last == address => {
                if self.text.get(..start).is_some_and(|text| text.ends_with(&**before)) {
                    *before += &words;
                }
            }
            _ => self.links.push((words, address)),
        }
    }

    /// Puts a mark such as `~~` on both sides of the text from byte `start` on.
    pub(super) fn mark(&mut self, start: usize, mark: &str) {
        let words = self.text.get(start..).unwrap_or_default();
        let (start, length) = (self.text.len() - words.trim_start().len(), words.trim().len());
        if length > 0 {
            self.text.insert_str(start + length, mark);
            // Pieces that touch share one pair of marks.
            match self.text[..start].strip_suffix(mark).filter(|_| mark == "~~") {
                Some(before) => self.text.replace_range(before.len()..start, ""),
                None => self.text.insert_str(start, mark),
            }
        }
    }

    /// Adds the message as an entry, unless it has no words, as a sticker has none.
    pub(super) fn add_to(
        &self,
        export: &mut Extracted,
        chat: &Arc<Chat>,
    ) -> Result<(), Unreadable> {
        let poll: Vec<&str> = self.poll.iter().map(|line| line.trim()).collect();
        let words = format!("{}\n\n{}", self.text.trim(), poll.join("\n- "));
        let words = without_data_uris(words.into());
        let Some(opening) = words.trim().lines().next() else {
            return Ok(());
        };
        if export.parts.len() == KNOWLEDGE_ENTRIES {
            return Err(Unreadable::TooLarge(format!(
                "has over {KNOWLEDGE_ENTRIES} messages, more than a search holds. Export one chat, \
                 or a shorter period"
            )));
        }
        let (start, text) = (export.text.len(), &mut export.text);
        text.push_str(&self.date);
        if !self.author.trim().is_empty() {
            text.extend([" · ", cut(&self.author, TITLE_CHARS)]);
        }
        if let Some(source) = &self.forwarded_from {
            let source = Some(cut(source, TITLE_CHARS)).filter(|name| !name.is_empty());
            text.extend([" · forwarded from ", source.unwrap_or("an unknown sender")]);
        }
        let is_chats_own =
            self.forwarded_from.is_none() && ["", &*chat.name].contains(&self.author.trim());
        let own = if is_chats_own && !self.text.trim().is_empty() { words.trim().len() } else { 0 };
        let numbers = NUMBERS.iter().zip([self.reactions, self.votes]);
        let facts = Facts {
            time: self.moment.map(Time::Exact).or_else(|| self.date.parse().ok().map(Time::Local)),
            numbers: numbers.filter_map(|(name, value)| Some((name.clone(), value?))).collect(),
            origin: Origin::Message {
                chat: chat.clone(),
                id: self.id,
                words: text.len() + 1..text.len() + 1 + own,
            },
        };
        text.extend(["\n", words.trim(), "\n"]);
        for (words, address) in &self.links {
            let words = words.trim();
            text.extend([words, if words.is_empty() { "" } else { ": " }, address, "\n"]);
        }
        let (title, labels) = (cut(opening, OPENING_CHARS), chat.name.clone());
        export.parts.push(Entry::extracted(start..text.len(), title, labels, facts));
        export.text.push('\n');
        Ok(())
    }
}

pub(super) fn chat(name: &str, id: Option<i64>) -> Arc<Chat> {
    Arc::new(Chat { name: cut(name, TITLE_CHARS).into(), id })
}

/// At most `chars` characters of the text, ending with a whole word if it can.
fn cut(text: &str, chars: usize) -> &str {
    let text = text.trim();
    let Some((end, _)) = text.char_indices().nth(chars) else { return text };
    text[..end].rsplit_once(' ').map_or(&text[..end], |(words, _)| words)
}
