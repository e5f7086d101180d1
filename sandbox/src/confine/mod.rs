//! Giving up rights permanently.
//!
//! [`Sandbox`](crate::Sandbox) applies all the layers. They are independent, and belong in this order:
//!
//! 1. Drop what [`take_inherited`] returns, then pin the folders that the program works in.
//! 2. [`harden`]: no new privileges, no capabilities, no core dumps.
//! 3. [`Landlock`]: which folders can be reached, and how. No ports.
//! 4. [`Seccomp`]: which system calls exist. Filters stack, so a program installs
//!    one that lets it start threads, starts them, and seals itself with a shorter one.
//!
//! Steps 2 and 3 bind the calling thread and its future children, so they refuse to run
//! once there is a second thread. Where a layer does not exist, as on macOS, asking
//! for it is an error: whether to go on without it is the caller's decision.

#[cfg(target_os = "linux")]
mod landlock;
mod limits;
mod process;
mod rules;
#[cfg(target_os = "linux")]
mod seccomp;
mod support;
#[cfg(not(target_os = "linux"))]
mod unsupported;

pub use limits::{Limits, survive_file_size_limit};
pub use process::harden;
pub(crate) use process::harden_alone;
#[cfg(target_os = "linux")]
pub(crate) use process::has_other_threads;
pub use rules::{Argument, Landlock, Right, Seccomp};
pub use support::Support;

pub use crate::sys::{remove_fault_handlers, take_inherited};
