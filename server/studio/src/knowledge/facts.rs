//! What an entry has besides its words: a date, numbers, and the chat that it is from.

use std::ops::Range;
use std::sync::Arc;

use jiff::Timestamp;
use jiff::civil::DateTime;

use super::source::Source;
use crate::Zone;

/// Each with its name.
pub(crate) type Numbers = Vec<(Arc<str>, f64)>;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Facts {
    pub(crate) time: Option<Time>,
    pub(crate) numbers: Numbers,
    pub(crate) origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Time {
    Exact(Timestamp),
    /// As it was written, with no zone.
    Local(DateTime),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Origin {
    #[default]
    Other,
    /// A published project. It `is_own` if it is a post for the owner's own channel.
    Project { is_own: bool },
    /// A message of an export. Unless it is a forward or a member's, `words` are its bytes in the
    /// file's text, without the date and the links.
    Message { chat: Arc<Chat>, id: Option<i64>, words: Range<usize> },
}

#[derive(Debug, PartialEq)]
pub(crate) struct Chat {
    pub(crate) name: String,
    /// An HTML export has none.
    pub(crate) id: Option<i64>,
}

/// What the projects and the memory add to the knowledge base.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct OwnWork {
    pub(crate) published: Vec<Source>,
    /// The names of the owner's own channels.
    pub(crate) channels: Vec<String>,
    pub(crate) zone: Zone,
}

impl Facts {
    /// `None` if they say nothing, as those of most entries do.
    pub(super) fn boxed(self) -> Option<Box<Self>> {
        (self != Self::default()).then(|| self.into())
    }
}

impl Time {
    pub(super) fn in_zone(self, zone: &Zone) -> DateTime {
        match self {
            Self::Exact(moment) => zone.clock_at(moment),
            Self::Local(time) => time,
        }
    }
}
