//! Every function that can give a [`Permit`].
//!
//! A gate gets the [`Facts`](facts::Facts) of a project and what the caller asks for. It
//! refuses, or it works out the new bytes itself and permits exactly those. One that needs the
//! owner's word can also return a question. The gates named `owner_` take an [`Owner`](crate::Owner),
//! which the MCP server cannot make.

mod budget;
mod delivery;
mod documents;
mod erase;
pub mod facts;
mod feedback;
mod files;
mod hidden;
mod memory;
pub mod permit;
mod projects;
mod restore;
mod review;

pub use self::budget::*;
pub use self::delivery::*;
pub use self::documents::*;
pub use self::erase::*;
pub use self::feedback::*;
pub use self::files::*;
pub use self::hidden::*;
pub use self::memory::*;
pub use self::permit::{Permit, Ruling, Writes};
pub use self::projects::*;
pub use self::restore::*;
pub use self::review::*;
