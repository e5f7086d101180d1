//! Whose word a record is. A word is undone only by an equal or higher one.

pub mod approval;
mod barred;
pub mod clients;
pub mod consent;
pub mod memory;
pub mod objections;
pub(crate) mod question;
pub mod rules;
pub mod taste;
pub mod verdicts;

use crate::prelude::*;

keywords! {
    /// From the lowest to the highest: the agent's own word; the owner's, as the agent reports it;
    /// and the owner's, given in answer to the server's own question or on the command line.
    Authority { Agent = "agent", Relayed = "relayed", Confirmed = "confirmed" }
}

impl Authority {
    /// Whether it counts as the owner's word.
    pub fn is_owners(self) -> bool {
        self >= Self::Relayed
    }

    /// Whether a word of this authority can undo one of the authority `other`.
    pub fn can_undo(self, other: Self) -> bool {
        self >= other
    }
}

/// The order in which words undo one another: the authorities, with a client's word among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Agent,
    /// It is stored and shown as `relayed`, but is below the owner's.
    Client,
    Owner(Authority),
}

impl From<Authority> for Rank {
    fn from(authority: Authority) -> Self {
        if authority.is_owners() { Self::Owner(authority) } else { Self::Agent }
    }
}

impl Rank {
    /// How a word of this rank is stored and shown.
    pub fn authority(self) -> Authority {
        match self {
            Self::Agent => Authority::Agent,
            Self::Client => Authority::Relayed,
            Self::Owner(authority) => authority,
        }
    }

    /// Refuses to confirm the record `id` if it is not the owner's word. Otherwise says whether
    /// confirming it would change anything.
    pub(crate) fn check_confirmable(self, id: &str) -> Result<bool> {
        let whose = match self {
            Self::Owner(authority) => return Ok(authority != Authority::Confirmed),
            Self::Client => "client's",
            Self::Agent => "agent's own",
        };
        Err(Refusal::invalid(
            format!(
                "{id} is the {whose} word. Only one that is said to be yours can be confirmed."
            ),
            "Tell the agent what you decide, and it will record that.",
        ))
    }
}

/// The highest rank with which each of some things was said, such as "keep these bytes".
pub struct Highest<K>(BTreeMap<K, Rank>);

impl<K> Default for Highest<K> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<K: Ord> Highest<K> {
    /// Notes that `key` was said with this rank.
    pub fn add(&mut self, key: K, rank: Rank) {
        let highest = self.0.entry(key).or_insert(rank);
        *highest = rank.max(*highest);
    }

    /// Whether `key` was said by someone who can undo a word of the rank `other`.
    pub fn undoes(&self, key: &K, other: Rank) -> bool {
        self.0.get(key).is_some_and(|highest| *highest >= other)
    }
}
