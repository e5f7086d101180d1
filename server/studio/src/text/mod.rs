//! Text as editors save it.

mod decode;
pub(crate) mod outline;

pub(crate) use decode::{DecodeError, decode};
