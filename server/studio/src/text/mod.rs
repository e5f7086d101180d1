//! Text as editors save it.

mod decode;

pub(crate) use decode::{DecodeError, decode};
