//! Text as editors save it.

mod decode;
pub(crate) mod diff;
pub(crate) mod front_matter;
pub(crate) mod outline;
pub(crate) mod slug;
pub(crate) mod splice;

pub(crate) use decode::decode;
