//! What the project tools do, seen from outside the real binary.

#![allow(clippy::unwrap_used, reason = "a failure here is a failed test")]
#![allow(clippy::disallowed_methods, reason = "tests play the owner, who is not confined")]

#[path = "../common/mod.rs"]
mod common;

mod budget;
mod by_hand;
mod documents;
mod hazards;
mod inputs;
mod limits;
mod model;
mod overview;
mod package;
mod paging;
mod refusals;
mod repeats;
mod reviews;
mod revision;
mod tasks;
mod test_project;
mod withholding;
