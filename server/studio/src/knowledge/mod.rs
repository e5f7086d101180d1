//! The owner's knowledge folder.

pub(crate) mod front_matter;
