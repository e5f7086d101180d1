//! Inboxes: the folders where the client puts what the owner sends. This says what the server may
//! do in one, and which folders cannot be one.

use std::ffi::OsString;

use crate::roots::Identity;

/// What Landlock permits beneath an inbox.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InboxGrant {
    /// Read a file whose name is known. The folder cannot be listed.
    ReadByName,
}

/// An inbox's rights, which are the same under `--read-only`.
pub const GRANTS: &[InboxGrant] = &[InboxGrant::ReadByName];

/// Why an inbox has those rights and no others.
pub const REASON: &str = "The client names each file that the owner sent. A listing would also \
    reveal what was sent in other chats, and the folder is the client's to change";

/// Where a folder is, or would be once it is made. Links and `..` are already resolved.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Location {
    /// The folders on the way that exist, from the top of the file system down.
    pub existing: Vec<Identity>,
    /// The names below the last of those, which do not exist yet.
    pub missing: Vec<OsString>,
}

impl Location {
    /// Whether `other` is this folder or lies in it.
    pub fn holds(&self, other: &Self) -> bool {
        if self.missing.is_empty() {
            return self.existing.last().is_some_and(|own| other.existing.contains(own));
        }
        // Some file systems ignore case, and a name that is missing has no identity to go by.
        self.existing.last() == other.existing.last()
            && self.missing.len() <= other.missing.len()
            && self.missing.iter().zip(&other.missing).all(|(a, b)| a.eq_ignore_ascii_case(b))
    }

    /// Whether both are the same folder.
    pub fn is(&self, other: &Self) -> bool {
        self.holds(other) && other.holds(self)
    }
}

/// A folder that an inbox may neither be nor hold, since every file beneath an inbox can be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Protected {
    /// `/`.
    Top,
    /// The user's home folder.
    Home,
    /// The studio's root. An inbox may not lie in it either: no more of the root comes into reach.
    Root,
    /// A Hermes home, or a profile's. It holds the keys.
    HermesHome,
    /// The `cache/` of a Hermes home. It holds secrets beside the folders of uploads.
    HermesCache,
    /// The `profiles/` of a Hermes home, where more homes are made.
    HermesProfiles,
}

impl Protected {
    fn description(self) -> &'static str {
        match self {
            Self::Top => "the top of the file system",
            Self::Home => "your home folder",
            Self::Root => "the studio",
            Self::HermesHome => "a Hermes home, with its keys",
            Self::HermesCache => "the cache of a Hermes home, with its secrets",
            Self::HermesProfiles => "the profiles of a Hermes home, with their keys",
        }
    }
}

/// Refuses an inbox, with the words that complete "it ...", such as "holds your home folder".
pub fn check(inbox: &Location, protected: &[(Protected, Location)]) -> Result<(), String> {
    let find = |verb: &str, applies: &dyn Fn(Protected, &Location) -> bool| {
        let (what, _) = protected.iter().find(|(what, folder)| applies(*what, folder))?;
        Some(format!("{verb} {}", what.description()))
    };
    find("is", &|_, folder| inbox.is(folder))
        .or_else(|| find("lies in", &|what, folder| what == Protected::Root && folder.holds(inbox)))
        .or_else(|| find("holds", &|_, folder| inbox.holds(folder)))
        .map_or(Ok(()), Err)
}
