//! The rules that hermes-studio enforces.
//!
//! This crate is pure: no I/O, no clock, no `unsafe`. It holds the tables that confine the
//! process, the table of [`Section`]s, the [`limits`], and every gate that a change must pass.
//! A gate answers with a [`Refusal`] or a permit, and the store commits nothing without a permit.
//!
//! Items that are hidden from these docs are internal. They serve hermes-studio's own crates,
//! and may change in any release. A reviewer should still read them: start with `AUDIT.md`,
//! beside this crate's manifest.

#![forbid(unsafe_code)]

#[macro_use]
mod keyword;

pub mod areas;
pub mod budget;
mod compat;
pub mod delivery;
pub mod documents;
pub mod files;
pub mod limits;
mod names;
pub mod qa;
mod question;
mod refusal;
mod sections;
pub mod stage;
pub mod syscalls;
pub mod tasks;
pub mod verdicts;

#[doc(hidden)]
pub mod approval;
#[doc(hidden)]
pub mod authority;
#[doc(hidden)]
pub mod consent;
#[doc(hidden)]
pub mod contents;
#[doc(hidden)]
pub mod damage;
#[doc(hidden)]
pub mod dates;
#[doc(hidden)]
pub mod facts;
#[doc(hidden)]
pub mod findings;
#[doc(hidden)]
pub mod gates;
#[doc(hidden)]
pub mod graph;
#[doc(hidden)]
pub mod hash;
#[doc(hidden)]
pub mod hermes;
#[doc(hidden)]
pub mod inboxes;
#[doc(hidden)]
pub mod inventory;
#[doc(hidden)]
pub mod litter;
#[doc(hidden)]
pub mod location;
#[doc(hidden)]
pub mod memory;
#[doc(hidden)]
pub mod notice;
#[doc(hidden)]
pub mod objections;
#[doc(hidden)]
pub mod package;
#[doc(hidden)]
pub mod permit;
#[doc(hidden)]
pub mod records;
#[doc(hidden)]
pub mod roots;
#[doc(hidden)]
pub mod taste;
#[doc(hidden)]
pub mod toolsets;
#[doc(hidden)]
pub mod uploads;

pub use areas::{Access, Area};
#[allow(deprecated, reason = "the first release's paths")]
pub use compat::{Change, Claim, Permit, Word};
pub use keyword::Keyword;
pub use names::{Digest, Revision, Slug, TargetKind};
pub use permit::Writable;
#[doc(hidden)]
pub use refusal::{Answer, Question, QuestionHash};
pub use refusal::{Code, Finding, Refusal, Result};
pub use sections::{Role, Section};

/// The fields of a record that this version does not know. They are kept.
pub type Extra = serde_json::Map<String, serde_json::Value>;
