//! The operations of a hermes-studio folder.

mod knowledge;
mod page;
mod request;
mod search;
mod text;

pub use hermes_studio_policy::Refusal as Error;
pub use request::{Collection, Request, SaveMode, View};
