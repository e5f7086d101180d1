//! What was said for one client stays with that client. A project with no client is the owner's own.

use crate::egress::files::folded;
use crate::prelude::*;

/// A client's name. Names that differ only in case or spacing are one client.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Client(pub String);

impl Client {
    /// What all spellings of the name have in common.
    pub fn key(&self) -> String {
        folded(&self.0).replace(' ', "")
    }
}

impl PartialEq for Client {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 || self.key() == other.key()
    }
}

impl Eq for Client {}

/// The projects that a note or a verdict is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach<'a> {
    Everywhere,
    Own,
    Client(&'a Client),
}

impl<'a> Reach<'a> {
    /// What is for a client goes no further. Of the rest, what `is_own` stays with the owner.
    pub fn of(client: Option<&'a Client>, is_own: bool) -> Self {
        client.map_or(if is_own { Self::Own } else { Self::Everywhere }, Self::Client)
    }

    /// Whether it enters a project of this client.
    pub fn includes(self, client: Option<&Client>) -> bool {
        self == Self::Everywhere || self == Reach::of(client, true)
    }

    /// The client of a new project that is made from something of this reach, called `source`.
    pub fn client_of_copy(self, source: &str, given: Option<Client>) -> Result<Option<Client>> {
        let whose = match self {
            Self::Client(client) if given.is_none() => return Ok(Some(client.clone())),
            _ if self.includes(given.as_ref()) => return Ok(given),
            Self::Client(client) => format!("the client \"{}\"", client.0),
            _ => "the owner's own work".into(),
        };
        Err(Refusal::invalid(
            format!("`{source}` names something that is only for {whose}."),
            format!("Leave out `{source}`, or `client`."),
        ))
    }
}
