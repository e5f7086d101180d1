//! Every function that can give a [`Permit`](crate::gates::permit::Permit).
//!
//! A gate gets the [`Facts`](crate::gates::facts::Facts) of a project and what the caller asks for. It
//! refuses, or it works out the new bytes itself and permits exactly those. One that needs the
//! owner's word can also return a question. The gates named `owner_` take an [`Owner`](crate::Owner),
//! which the MCP server cannot make.

pub(crate) mod budget;
pub(crate) mod delivery;
pub(crate) mod documents;
pub mod facts;
pub(crate) mod feedback;
mod files;
mod memory;
pub mod permit;

pub(crate) mod projects;
mod restore;
pub(crate) mod review;
pub(crate) mod tasks;

pub use self::budget::{NewCost, lower_cap, owner_set_cap, record_cost, void_cost};
pub use self::delivery::{number_package, package, relocate, set_stage};
pub use self::documents::{NewText, check_hash, check_text, save};
pub use self::feedback::{feedback, owner_confirm};
pub use self::files::{NewFile, add_file, add_to_library, forget, is_forgotten, path_for};
pub use self::memory::{MemoryFacts, Remembered, add_notes, owner_confirm_note, retract_note};
pub use self::permit::{Permit, Ruling, Writes};
pub use self::projects::{
    NewProject, Update, check_free, create, is_importable, owner_import, update,
};
pub use self::restore::{owner_restore, owner_restore_memory};
pub use self::review::{NewQa, approve, qa};
pub use self::tasks::{add_tasks, set_tasks};
