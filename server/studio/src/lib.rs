//! The operations of a hermes-studio folder.
//!
//! [`Studio::open`] pins a folder, and [`Studio::execute`] runs one typed [`Request`] on it.
//! The crate is synchronous and knows nothing of MCP. Its store is private, so no caller can
//! change a studio without the policy's approval.

mod clock;
mod context;
mod guidance;
mod hash;
mod import;
mod knowledge;
mod ops;
mod package;
mod page;
mod report;
mod request;
mod search;
mod settings;
mod store;
mod studio;
mod text;

pub use guidance::built_in_guidance;
pub use package::verify_package;
pub use request::{Collection, Request, SaveMode, View};
pub use settings::Language;
pub use studio::Studio;
pub use text::diff::unified_diff;
