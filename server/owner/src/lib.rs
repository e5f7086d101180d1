//! The owner's side of hermes-studio: the commands, the report, `import` and `verify`.

mod cli;
mod import;
mod report;
pub mod verify;

pub use self::cli::run;
