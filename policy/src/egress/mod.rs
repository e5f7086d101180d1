//! What may leave the studio in a package, and under which names.

pub mod delivery;
pub mod files;
pub mod hidden;
pub mod keep;
pub mod notice;
pub mod package;
pub mod qa;
pub mod summary;
