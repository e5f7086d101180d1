//! The studio's memory: notes about the owner and the work, which outlive a chat.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::authority::Authority;
use crate::authority::verdicts::Reviewer;
use crate::egress::files::folded;
use crate::model::records::Format;
use crate::{Extra, Refusal, Result, limits};

keywords! {
    /// What a note is about.
    Topic { Profile = "profile", Taste = "taste", Lessons = "lessons", Tools = "tools", Results = "results" }
}

/// The content of `memory.json`.
#[derive(Default, Serialize, Deserialize)]
pub struct Memory {
    format: Format,
    /// Oldest first. A retracted note stays.
    pub notes: Vec<Note>,
    #[serde(flatten)]
    extra: Extra,
}

/// What a note says.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Statement {
    pub topic: Topic,
    pub text: String,
    /// For `results`, the project.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slug: Option<String>,
    /// For `tools`, the generator's name, what it makes, and whether the owner can use it now.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub kinds: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub available: Option<bool>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Note {
    /// `M1`, `M2`, ...
    pub id: String,
    #[serde(flatten)]
    pub statement: Statement,
    #[serde(flatten)]
    pub reviewer: Reviewer,
    pub authority: Authority,
    pub recorded: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retracted: Option<Retraction>,
    #[serde(flatten)]
    pub(crate) extra: Extra,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Retraction {
    pub authority: Authority,
    pub reason: Option<String>,
    pub recorded: String,
}

impl Memory {
    /// The notes that stand, oldest first.
    pub fn standing(&self) -> impl DoubleEndedIterator<Item = &Note> {
        self.notes.iter().filter(|note| note.stands())
    }

    /// The notes that stand, in the order in which they get room: by authority, then by topic,
    /// then the newest first.
    pub fn by_importance(&self) -> Vec<&Note> {
        let mut notes: Vec<_> = self.standing().rev().collect();
        notes.sort_by_key(|note| (Reverse(note.authority), note.statement.topic));
        notes
    }
}

impl Note {
    /// A note stands until a word of equal or higher authority retracts it.
    pub fn stands(&self) -> bool {
        self.retracted.as_ref().is_none_or(|by| !by.authority.can_undo(self.authority))
    }
}

impl Statement {
    /// Checks what can be checked without the studio.
    pub fn validate(&self, authority: Authority) -> Result<()> {
        let topic = self.topic;
        if matches!(topic, Topic::Profile | Topic::Taste) && !authority.is_owners() {
            return Err(Refusal::invalid(
                format!("Only the owner can say what belongs in `{topic}`."),
                "If they said it, pass `provenance: \"user\"` and quote them in `source_ref`, or for \
                 a standing rule `confirm: true`. Your own conclusions go in `lessons`.",
            ));
        }
        let (is_tool, is_result) = (topic == Topic::Tools, topic == Topic::Results);
        for (field, is_given, is_needed, is_taken) in [
            ("text", !self.text.trim().is_empty(), !is_tool, true),
            ("slug", self.slug.is_some(), is_result, is_result),
            ("name", self.name.is_some(), is_tool, is_tool),
            ("kinds", !self.kinds.is_empty(), is_tool, is_tool),
            ("available", self.available.is_some(), false, is_tool),
        ] {
            let fault = match is_given {
                false if is_needed => "needs",
                true if !is_taken => "cannot have",
                _ => continue,
            };
            let hint = "A note has `topic` and `text`. One of `tools` has `name`, `kinds` and \
                        `available`, and one of `results` has `slug`.";
            return Err(Refusal::invalid(format!("A note of `{topic}` {fault} `{field}`."), hint));
        }
        limits::chars("text", &self.text, limits::NOTE_CHARS)?;
        limits::chars("name", self.name.as_deref().unwrap_or_default(), limits::TITLE_CHARS)?;
        limits::chars("kinds", &self.kinds.concat(), limits::TITLE_CHARS)
    }

    /// What two equal notes have in common. Letter case and spacing do not count.
    pub(crate) fn meaning(&self) -> impl Ord + use<> {
        let kinds = std::collections::BTreeSet::from_iter(self.kinds.iter().cloned());
        let name = self.name.as_deref().map(folded);
        (self.topic, folded(&self.text), self.slug.clone(), name, kinds, self.available)
    }
}
