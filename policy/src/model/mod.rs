//! The plain types that the rules speak of.

#[macro_use]
pub(crate) mod keyword;

pub mod blocker;
pub mod budget;
pub(crate) mod extra;
pub mod hash;
pub mod inventory;
pub mod limits;
pub(crate) mod names;
pub mod records;
pub(crate) mod refusal;
pub(crate) mod sections;
pub mod stage;
