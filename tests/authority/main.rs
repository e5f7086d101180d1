//! The owner's word, seen from outside the real binary: the agent can neither overrule the owner
//! nor pass for them.

#![allow(clippy::unwrap_used, reason = "a failure here is a failed test")]
#![allow(clippy::disallowed_methods, reason = "tests play the owner, who is not confined")]

#[path = "../common/mod.rs"]
mod common;
#[path = "../behaviour/test_project.rs"]
#[allow(dead_code, reason = "the tests of behaviour use the rest")]
mod test_project;

mod approval;
mod commands;
mod context;
mod edits;
mod input_required;
mod objections;
mod question;
mod waiting;
mod walk;
mod words;
