//! Inboxes: the folders where the client puts what the owner sends. This says what the server may
//! do in one, and which folders cannot be one.

use crate::confine::location::{Location, Protected};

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
