//! The value that unlocks the owner's powers: raising a cap, confirming without a question,
//! restoring and importing. Each of their gates takes an [`Owner`].
//!
//! Cargo lets a crate name only its direct dependencies. The policy passes on the type but not
//! [`at_command_line`], and of the shipped crates only the owner's commands depend on this one too.
//! So the MCP server has no way to make the value, and code that tries does not compile.

#![forbid(unsafe_code)]

/// Proof that the owner ran the command themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Owner(());

/// The only way to make an [`Owner`]. A method of the type would travel with it.
pub const fn at_command_line() -> Owner {
    Owner(())
}
