//! The real binary's confinement, seen from outside.
#![allow(clippy::unwrap_used, clippy::disallowed_methods, reason = "a test sets its scene by path")]

#[path = "../common/mod.rs"]
mod common;

mod audit_file;
mod citations;
mod doctor;
mod documents;
#[cfg(target_os = "linux")]
mod file_systems;
mod hermes_config;
mod inboxes;
#[cfg(target_os = "linux")]
mod installed;
#[cfg(target_os = "linux")]
mod kernels;
#[cfg(target_os = "linux")]
mod mounts;
#[cfg(target_os = "linux")]
mod other_user;
#[cfg(target_os = "linux")]
mod owner;
#[cfg(target_os = "linux")]
mod process;
mod races;
#[cfg(target_os = "linux")]
mod read_only;
mod roots;
#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "a forked child tries raw system calls under the recorded filters")]
mod seal;
mod skip;
#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "seccomp's notification interface has no safe wrapper here")]
mod supervisor;
#[cfg(target_os = "linux")]
mod syscalls;

use std::{
    path::Path,
    process::{Command, Stdio},
};

use common::{Client, TempStudio, binary, cycle::whole_cycle};
use serde_json::{Value, json};

/// Also run with `TMPDIR` on a FUSE mount.
#[test]
fn the_whole_cycle_runs_fully_confined() {
    let studio = TempStudio::new();
    let mut client = Client::launch(command(&[], studio.root()));
    let level = if cfg!(target_os = "linux") { "strict" } else { "descriptor_only" };
    assert_eq!(sandbox(&mut client)["level"], level);
    whole_cycle(&mut client, "lighthouse");
    let exit = client.finish();
    assert_eq!((exit.status.code(), exit.stderr.as_str()), (Some(0), ""));
}

/// Landlock treats renaming a link as making one, so this needs a right of its own.
#[test]
fn a_planted_link_or_fifo_can_be_withdrawn() {
    let studio = TempStudio::new();
    let mut client = Client::launch(command(&[], studio.root()));
    common::cycle::create(&mut client, "p");
    std::os::unix::fs::symlink("nowhere", studio.path("projects/p/deliverables/link.md")).unwrap();
    let fifo = studio.path("projects/p/deliverables/fifo.md");
    nix::unistd::mkfifo(&fifo, nix::sys::stat::Mode::S_IRWXU).unwrap();
    for target in ["link.md", "fifo.md"] {
        let revision = client.revision("p");
        let withdraw = json!({"slug": "p", "action": "withdraw", "target": target, "expected_revision": revision});
        client.ok("project_delivery", withdraw);
        assert!(studio.path("projects/p/withheld").join(target).symlink_metadata().is_ok());
    }
}

/// `PROGRAM ARGS --root ROOT`, with no input unless a client takes it over.
fn command(args: &[&str], root: &Path) -> Command {
    let mut command = Command::new(common::program_for(args));
    command.args(args).arg("--root").arg(root).stdin(Stdio::null());
    command
}

fn sandbox(client: &mut Client) -> Value {
    client.ok("studio_status", json!({}))["sandbox"].take()
}

/// Runs a command that must not start, and gives what it said.
#[track_caller]
fn refusal(mut command: Command) -> String {
    let output = command.output().unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}
