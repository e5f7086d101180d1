//! One function for each operation, with typed arguments and a whole, typed result.
//!
//! Each reads from top to bottom: check the arguments, lock the project, ask the policy's gate,
//! commit. None waits for a lock: it gives [`Code::Busy`] at once, and can simply be run again.
//!
//! The arguments of a write that is known again by its receipt are a struct, whose JSON gives the
//! replay key. Those named `owner_` take an [`Owner`](hermes_studio_policy::Owner).

mod add_file;
mod answered;
mod budget;
mod clients;
mod context;
mod create;
mod delivery;
mod digest;
mod erase;
mod files;
mod finish;
mod health;
mod import;
pub(crate) mod inspect;
mod library;
mod log;
mod memory;
mod next_steps;
mod plan;
mod prelude;
mod published;
mod read;
mod relevant;
mod restore;
mod review;
mod save;
mod search;
mod state;
mod status;
mod takes;
mod tasks;
mod update;
mod view;
mod withhold;

use std::time::{Duration, Instant};

use hermes_studio_policy::{Code, Result};

pub use self::add_file::*;
pub use self::budget::*;
pub use self::clients::check_client;
pub use self::context::*;
pub use self::create::*;
pub use self::delivery::*;
pub use self::digest::*;
pub use self::erase::*;
pub use self::files::*;
pub use self::finish::*;
pub use self::health::*;
pub use self::import::*;
pub use self::library::*;
pub use self::log::*;
pub use self::memory::*;
pub use self::plan::{Planned, SOON_DAYS};
pub use self::published::{Numbers, latest_numbers};
pub use self::read::*;
pub(crate) use self::relevant::AllVerdicts;
pub use self::relevant::ContextVerdict;
pub use self::restore::*;
pub use self::review::*;
pub use self::save::*;
pub use self::search::*;
pub use self::state::*;
pub use self::status::*;
pub use self::takes::*;
pub use self::tasks::*;
pub use self::update::*;
pub use self::view::{Content, Picture, ViewedUpload, view_upload};
pub use self::withhold::*;
pub use crate::guidance::Module;
pub use crate::knowledge::{Sample, Skipped, Tool, Voice};
use crate::limits;
pub use crate::store::{Attempt, Committed, LogEntry, LoggedChange, Part, SkippedProject, Subject};

/// Runs an operation again while its project is locked, for up to [`limits::LOCK_SECONDS`].
pub fn wait_for_lock<T>(operation: impl Fn() -> Result<T>) -> Result<T> {
    let deadline = Instant::now() + Duration::from_secs(limits::LOCK_SECONDS);
    loop {
        match operation() {
            Err(refusal) if refusal.code == Code::Busy && Instant::now() < deadline => {
                std::thread::sleep(Duration::from_millis(2));
            }
            outcome => return outcome,
        }
    }
}
