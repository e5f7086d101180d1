//! Puts blockers, warnings and the policy's refusals into words.

mod blockers;
mod finding;
mod refusals;
mod warnings;

pub use self::finding::Finding;
pub use self::refusals::{Explained, not_accepted, not_found};
pub use self::warnings::{Damage, Place, Warning};
