//! The real binary as an MCP client sees it.

#![allow(clippy::disallowed_methods, reason = "tests play the client and the owner")]
#![allow(clippy::unwrap_used, reason = "a failure here is a failed test")]

#[path = "../common/mod.rs"]
mod common;

mod arguments;
mod catalog;
mod commands;
mod load;
mod revisions;
mod session;
mod wire;

use common::{Client, TempStudio, cycle};

/// A server whose studio has the one project `p`.
fn with_project() -> (TempStudio, Client) {
    let studio = TempStudio::new();
    let mut client = studio.serve();
    cycle::create(&mut client, "p");
    (studio, client)
}

/// Shows that the server still serves, has kept its memory bound, and ends cleanly.
#[track_caller]
fn assert_unharmed(mut client: Client) {
    client.ok("studio_status", serde_json::json!({}));
    assert_memory_bounded(&client);
    let exit = client.finish();
    assert!(exit.status.success() && exit.unread.is_empty(), "{exit:?}");
}

#[track_caller]
fn assert_memory_bounded(client: &Client) {
    // A debug build has many MiB of code, which say nothing about what a request costs.
    let peak = client.peak_memory().zip(client.memory("RssFile")).map(|(all, code)| all - code);
    assert_eq!(peak.is_some(), cfg!(target_os = "linux"));
    assert!(peak < Some(40 << 20), "peak memory: {peak:?} bytes");
    println!("peak memory: {peak:?} bytes");
}
