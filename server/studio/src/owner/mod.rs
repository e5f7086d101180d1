//! What only the owner's commands use. The serving path never calls anything here, and a build
//! without the `owner` feature leaves it out.

pub mod import;
mod report;
pub mod verify;
