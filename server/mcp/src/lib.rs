//! The MCP server of hermes-studio, and the start-up that confines it.
//!
//! [`serve()`] opens the studio that the [`Flags`] name, through [`startup`]. Then a request goes
//! one way:
//!
//! | Module | What happens |
//! |---|---|
//! | `wire` | A line of stdin is measured, admitted and decoded |
//! | `handler` | rmcp calls the method's handler |
//! | `runner` | The call waits in its project's queue, then goes to a worker thread |
//! | `tools` | The tool reads its arguments, runs an operation and makes the reply |
//! | `asking` | If a gate needs the owner's answer, it is asked for, and the call runs again |
//!
//! # No way to the owner's powers
//!
//! Raising a cap, confirming without a question, restoring and importing each take an
//! [`Owner`](hermes_studio_policy::Owner). Given one, this compiles:
//!
//! ```
//! use hermes_studio_core::{Studio, ops};
//! use hermes_studio_policy::{Owner, authority::consent::Consent};
//! fn misuse(owner: Owner, studio: &Studio, cap: &ops::SetCap) {
//!     let _ = (ops::owner_set_cap(owner, studio, cap), Consent::CommandLine(owner));
//! }
//! ```
//!
//! But this crate cannot make one. It does not depend on the crate that can:
//!
//! ```compile_fail
//! let _ = hermes_studio_owner_key::at_command_line();
//! ```
//!
//! The policy does not pass that function on, and the type has no constructor or default:
//!
//! ```compile_fail
//! let _ = hermes_studio_policy::at_command_line();
//! ```
//! ```compile_fail
//! let _ = hermes_studio_policy::Owner(());
//! ```
//! ```compile_fail
//! let _: hermes_studio_policy::Owner = Default::default();
//! ```

mod asking;
mod completion;
mod errors;
mod flags;
mod handler;
pub mod harmless;
mod lanes;
mod program;
mod prompt;
mod resources;
mod runner;
mod serve;
mod spelling;
pub mod startup;
mod threads;
pub mod tools;
mod wire;

pub use self::flags::Flags;
pub use self::program::run;
pub use self::serve::serve;
pub use self::wire::Extent;
