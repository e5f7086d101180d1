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

pub use self::budget::{NewCost, lower_cap, owner_set_cap, record_cost, void_cost};
pub use self::delivery::{package, package_blockers, record_package, relocate, set_stage};
pub use self::documents::{NewText, check_hash, check_size, save};
pub use self::erase::{ERASED, Erasure, erase, erase_from_library, erase_note};
pub use self::feedback::{feedback, owner_confirm};
pub use self::files::{
    NewFile, add_file, add_to_library, check_choice, check_reuse, forget, is_forgotten, path_for,
    record_take,
};
pub use self::hidden::clear;
pub use self::memory::{MemoryFacts, Remembered, add_notes, owner_confirm_note, retract_note};
pub use self::permit::{Permit, Ruling, Writes};
pub use self::projects::{
    NewProject, Update, check_free, create, is_importable, owner_import, tasks, update,
};
pub use self::restore::{owner_restore, owner_restore_library, owner_restore_memory};
pub use self::review::{NewQa, approve, qa};
