//! The studio's memory: notes about the owner and the work, which outlive a chat.

use crate::egress::files::folded;
use crate::prelude::*;

keywords! {
    /// What a note is about.
    #[derive(Default)]
    Topic {
        Profile = "profile", Taste = "taste", #[default] Lessons = "lessons", Tools = "tools",
        Results = "results", Ideas = "ideas", Reminders = "reminders",
    }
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
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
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
    /// For `profile`, the IANA name of the owner's time zone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timezone: Option<String>,
    /// For `profile`, the name of a channel that is the owner's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub channel: Option<String>,
    /// For `taste`, the words, phrases and characters that a text must not have.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub avoid: Vec<String>,
    /// For `results`, what was measured, such as `views`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub numbers: BTreeMap<String, serde_json::Number>,
    /// For `ideas` and `reminders`, a day as `YYYY-MM-DD`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub due: Option<String>,
    /// The client whose projects alone it is for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub client: Option<Client>,
    /// Whether it is for the owner's own projects alone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub own: bool,
}

/// A statement as it is stored, with who made it.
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

/// A word against a note. It counts only if it has enough authority.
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
}

impl Note {
    pub(crate) fn rank(&self) -> Rank {
        self.reviewer.rank(self.authority)
    }

    /// A note stands until a word of equal or higher authority retracts it.
    pub fn stands(&self) -> bool {
        self.retracted.as_ref().is_none_or(|by| !by.authority.can_undo(self.authority))
    }
}

impl Statement {
    /// A statement that has only its text.
    pub fn new(topic: Topic, text: String) -> Self {
        Self { topic, text, ..Self::default() }
    }

    /// The projects that it is for. The owner's channel is no client's business.
    pub fn reach(&self) -> Reach<'_> {
        Reach::of(self.client.as_ref(), self.own || self.channel.is_some())
    }

    /// What it says, in one line: the values of its fields, and then its text.
    pub fn summary(&self) -> String {
        let named = [&self.name, &self.slug, &self.timezone, &self.channel, &self.due];
        let mut values = Vec::from_iter(named.into_iter().flatten().cloned());
        values.extend(self.client.iter().map(|client| format!("[{}]", client.0)));
        values.extend(self.avoid.iter().map(|words| format!("«{words}»")));
        values.extend(self.numbers.iter().map(|(name, value)| format!("{name} {value}")));
        let colon = if values.is_empty() || self.text.is_empty() { "" } else { ": " };
        [&values.join(", "), colon, &self.text].concat()
    }

    /// Refuses a note on the owner's profile or taste that is not their word.
    pub fn check_speaker(&self, authority: Authority) -> Result<()> {
        let topic = self.topic;
        if matches!(topic, Topic::Profile | Topic::Taste) && !authority.is_owners() {
            return Err(Refusal::invalid(
                format!("Only the owner can say what belongs in `{topic}`."),
                "If they said it, pass `provenance: \"user\"` and quote them in `source_ref`, or for \
                 a standing rule `confirm: true`. Your own conclusions go in `lessons`.",
            ));
        }
        Ok(())
    }

    /// What two equal notes have in common. Letter case and spacing do not count.
    pub fn meaning(&self) -> impl Ord + use<> {
        let set = |words: &[String]| BTreeSet::from_iter(words.iter().map(|it| folded(it)));
        let named = [&self.slug, &self.name, &self.timezone, &self.channel, &self.due];
        let numbers = self.numbers.iter().map(|(name, value)| (folded(name), value.to_string()));
        let lists = (set(&self.kinds), set(&self.avoid), BTreeSet::from_iter(numbers));
        let named = named.map(|value| value.as_deref().map(folded));
        let reach = (self.client.as_ref().map(Client::key), self.own);
        (self.topic, folded(&self.text), named, lists, self.available, reach)
    }
}
