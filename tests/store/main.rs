//! The store's promises, with real processes on a real disk.

#![allow(clippy::disallowed_methods, reason = "tests look at the studio from outside")]
#![allow(clippy::unwrap_used, reason = "a failure here is a failed test")]

#[path = "../common/mod.rs"]
mod common;

mod format_1;
mod format_1_authority;
mod format_1_chat;
mod format_1_clients;
mod format_1_files;
mod format_1_full;
mod format_1_log;
mod format_1_notes;
mod kept;
mod kills;
mod log;
mod refused_writes;
mod replay_keys;
mod restore;
mod sharing;
mod work;

use rustix::process::Pid;

/// CI sets this, for the full counts.
fn is_thorough() -> bool {
    std::env::var_os("HERMES_STUDIO_THOROUGH").is_some()
}

/// The id stays the server's own until its client waits for it.
fn pid_of(client: &common::Client) -> Pid {
    Pid::from_raw(client.pid().try_into().unwrap()).unwrap()
}
