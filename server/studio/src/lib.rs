//! The operations of a hermes-studio folder.
//!
//! [`Studio::open`] pins a folder. The crate is synchronous and knows nothing of MCP. Its store
//! is private, so no caller can change a studio without the policy's permit.

pub mod clock;

pub mod disk;
mod guidance;
pub mod hash;
pub mod inbox;
mod knowledge;
pub mod media;
pub mod ops;
pub mod package;
mod pinned;
mod reading;
pub mod reply;
mod search;
mod settings;
mod store;
mod studio;
pub mod text;

pub use guidance::built_in_files;
pub use knowledge::Collection;
pub use ops::{SaveMode, View};
pub use store::Project;
pub use store::SharedWork;
pub use studio::Studio;
pub use text::diff::unified_diff;
