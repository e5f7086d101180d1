//! The rules that hermes-studio enforces.
//!
//! This crate is pure: no I/O, no clock, no `unsafe`. `AUDIT.md`, beside its manifest, gives a
//! reading order, and the test behind each rule.
//!
//! | Module | What it decides |
//! |---|---|
//! | [`confine`] | Which folders and system calls the process has |
//! | [`authority`] | Whose word a record is, and what can undo it |
//! | [`gates`] | Whether a write happens: a permit, a question to the owner, or a refusal |
//! | [`egress`] | What leaves in a package, and under which names |
//! | [`model`] | Nothing. It has the plain types that the others speak of |

#![forbid(unsafe_code)]

#[macro_use]
pub mod model;

pub mod authority;
pub mod confine;
pub mod egress;
pub mod gates;
mod prelude;

pub use authority::clients::{Client, Reach};
pub use confine::areas::{Access, Area};
pub use gates::permit::Writable;
pub use hermes_studio_owner_key::Owner;
pub use model::extra::Extra;
pub use model::keyword::Keyword;
pub use model::names::{Digest, Revision, Slug, TargetKind, position_of};
pub use model::refusal::{Answer, Code, Missing, Question, QuestionHash, Refusal, Result};
pub use model::sections::{Role, Section};
pub use model::{hash, limits};
