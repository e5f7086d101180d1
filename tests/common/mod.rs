//! What the tests of the real binary share: temporary studios, a stdio client,
//! and the whole cycle from a brief to a verified package.

#![allow(dead_code, unused_imports, reason = "each test crate uses its own part")]
#![allow(clippy::unwrap_used, reason = "a failure here is a failed test")]

mod client;
pub(crate) mod cycle;
mod studio;

pub(crate) use client::{Client, Exit, REPLY_CHARS, assert_replays, envelope};
pub(crate) use studio::{BINARY, SERVER, TempStudio, binary, program_for};
