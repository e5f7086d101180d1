//! The whole job from a chat, by an agent that has the studio's tools and no others.

#![allow(clippy::unwrap_used, reason = "a failure here is a failed test")]
#![allow(
    clippy::disallowed_methods,
    reason = "tests play the owner and Hermes, who are not confined"
)]

#[path = "../common/mod.rs"]
mod common;
#[path = "../behaviour/test_project.rs"]
#[allow(dead_code, reason = "the tests of behaviour use the rest")]
mod test_project;
#[path = "../authority/words.rs"]
#[allow(dead_code, reason = "the tests of authority use the rest")]
mod words;

mod bad_uploads;
mod clients;
mod clients_apart;
mod delivery;
mod digest;
mod documents;
mod erase;
mod files;
mod finish;
mod inbox;
mod library;
mod memory;
mod metadata;
mod note_fields;
mod plan;
mod post;
mod projects;
mod reuse;
mod rules;
mod samples;
mod takes;
mod zone;
