//! The operations of a hermes-studio folder.
//!
//! [`Studio::open`] pins a folder. The crate is synchronous and knows nothing of MCP. Its store
//! is private, so no caller can change a studio without the policy's permit.
//!
//! Items that are hidden from these docs are internal. They serve the `hermes-studio` binary,
//! and may change in any release. The deprecated items keep working, and do not grow.

pub mod clock;
mod compat;
pub mod disk;
mod guidance;
pub mod hash;
#[doc(hidden)]
pub mod inbox;
mod knowledge;
pub mod media;
#[doc(hidden)]
pub mod ops;
pub mod package;
mod pinned;
mod reading;
#[doc(hidden)]
pub mod reply;
mod search;
mod settings;
mod store;
mod studio;
pub mod text;

#[allow(deprecated, reason = "the first release's paths")]
pub use compat::{Language, Request, built_in_guidance};
#[doc(hidden)]
pub use guidance::built_in_files;
pub use knowledge::Collection;
pub use ops::{SaveMode, View};
pub use store::Project;
#[doc(hidden)]
pub use store::SharedWork;
pub use studio::Studio;
pub use text::diff::unified_diff;
