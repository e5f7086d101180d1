//! The operations of a hermes-studio folder.
//!
//! [`Studio::open`] pins a folder. The crate is synchronous and knows nothing of MCP. Its store
//! is private, so no caller can change a studio without the policy's permit.

pub mod check;
pub mod clock;
mod comments;
pub mod completeness;
pub mod damage;
pub mod dates;
pub mod disk;
pub mod documents;
pub mod file_names;
pub mod findings;
pub mod forms;
mod guidance;
pub mod hash;
pub mod inbox;
mod knowledge;
pub mod limits;
pub mod media;
pub mod notes;
pub mod numbering;
pub mod ops;
pub mod package;
mod pinned;
mod prelude;
pub mod qa_text;
mod reading;
mod recent;
pub mod records;
pub mod reply;
mod search;
mod settings;
mod shots;
pub mod spending;
mod store;
pub mod stray;
mod studio;
pub mod takes;
pub mod tasks;
pub mod text;
mod zone;

pub use guidance::built_in_files;
pub use knowledge::Collection;
pub use ops::{SaveMode, View};
pub use store::Project;
pub use store::SharedWork;
pub use studio::Studio;
pub use text::diff::unified_diff;
pub use zone::Zone;
