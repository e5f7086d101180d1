//! The rules that hermes-studio enforces.
//!
//! This crate is pure: no I/O, no clock, no `unsafe`. It holds the tables that
//! confine the process, the table of [`Section`]s, the [`limits`], and every
//! gate that a change must pass. A gate answers with a [`Refusal`] or a
//! [`Permit`], and the store commits nothing without a permit.
//!
//! `AUDIT.md`, beside this crate's manifest, is the reviewer's way in.

#![forbid(unsafe_code)]

#[macro_use]
mod word;

pub mod areas;
pub mod budget;
pub mod delivery;
pub mod documents;
pub mod files;
pub mod limits;
mod names;
mod permit;
pub mod qa;
mod refusal;
mod sections;
pub mod stage;
pub mod syscalls;
pub mod tasks;
pub mod verdicts;

pub use areas::{Access, Area};
pub use names::{Digest, Revision, Slug, TargetKind};
pub use permit::{Change, Claim, Permit, Writable};
pub use refusal::{Code, Finding, Refusal};
pub use sections::{Role, Section};
pub use word::Word;

/// The fields of a record that this version does not know. They are kept.
pub type Extra = serde_json::Map<String, serde_json::Value>;
