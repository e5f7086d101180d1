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
