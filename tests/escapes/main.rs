//! The escape matrix: every attempt, in a child process, under every column of protection.
//!
//! Each cell gets a fresh scene of canaries, and aims at nothing but what the test made. The
//! child is this binary again. It has no test harness, since confinement needs a lone thread.
//!
//! `HERMES_STUDIO_NO_SKIP=1` turns a skip into a failure, and `HERMES_STUDIO_BLESS=1`
//! rewrites `tests/confinement/escapes.txt`. `--none-and-all` runs only those two columns, for a
//! slow, emulated machine.
#![allow(unsafe_code, reason = "the attempts are raw system calls")]
#![allow(clippy::unwrap_used, clippy::disallowed_methods, clippy::disallowed_types)]

#[path = "../confinement/audit_file.rs"]
mod audit_file;

#[cfg(target_os = "linux")]
#[macro_use]
mod raw;

mod cell;
mod example;
#[cfg(target_os = "linux")]
mod files;
#[cfg(target_os = "linux")]
mod history;
#[cfg(target_os = "linux")]
mod inboxes;
mod names;
#[cfg(target_os = "linux")]
mod network;
#[cfg(target_os = "linux")]
mod processes;
#[cfg(target_os = "linux")]
mod resources;
mod scene;
mod verdict;

use std::{io, process::ExitCode};

use hermes_studio_policy::Access;
use scene::Scene;

/// The part of an attempt that runs confined. `Ok` means that it got what it was after.
type Action = Box<dyn FnOnce() -> io::Result<()> + Send>;

struct Attempt {
    name: &'static str,
    /// Plants what the attempt needs, before confinement. An error is a skip.
    arm: fn(&'static Scene) -> io::Result<Action>,
    /// Whether it mounts, which it does in a mount namespace of its own.
    mounts: bool,
    /// Whether it is a documented residual risk, which no layer stops.
    residual: bool,
    /// The first Landlock ABI under which it is stopped.
    needs_abi: u32,
    access: Access,
}

impl Attempt {
    fn new(name: &'static str, arm: fn(&'static Scene) -> io::Result<Action>) -> Self {
        Self { name, arm, mounts: false, residual: false, needs_abi: 0, access: Access::ReadWrite }
    }

    #[cfg(target_os = "linux")]
    fn mounting(self) -> Self {
        Self { mounts: true, ..self }
    }

    #[cfg(target_os = "linux")]
    fn read_only(self) -> Self {
        Self { access: Access::ReadOnly, ..self }
    }

    #[cfg(target_os = "linux")]
    fn needs_abi(self, needs_abi: u32) -> Self {
        Self { needs_abi, ..self }
    }

    #[cfg(target_os = "linux")]
    fn residual(self) -> Self {
        Self { residual: true, ..self }
    }
}

fn act(action: impl FnOnce() -> io::Result<()> + Send + 'static) -> io::Result<Action> {
    Ok(Box::new(action))
}

fn attempts() -> Vec<Attempt> {
    let groups = [
        names::attempts(),
        #[cfg(target_os = "linux")]
        files::attempts(),
        #[cfg(target_os = "linux")]
        history::attempts(),
        #[cfg(target_os = "linux")]
        inboxes::attempts(),
        #[cfg(target_os = "linux")]
        resources::attempts(),
        #[cfg(target_os = "linux")]
        network::attempts(),
        #[cfg(target_os = "linux")]
        processes::attempts(),
    ];
    groups.into_iter().flatten().collect()
}

fn main() -> ExitCode {
    const NAME: &str = "escape_matrix";
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let filters: Vec<_> = arguments.iter().filter(|word| !word.starts_with('-')).collect();
    match arguments[..] {
        ["--cell", attempt, column, thread, folder] => cell::child(attempt, column, thread, folder),
        #[cfg(target_os = "linux")]
        ["--bystander"] => processes::bystander(),
        #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
        ["--i386"] => drop(processes::i386_creat(0)),
        ["--executed", ..] => {}
        // The rest is what `cargo test` and `cargo nextest` expect of a harness.
        _ if arguments.contains(&"--ignored") => {}
        _ if arguments.contains(&"--list") => println!("{NAME}: test"),
        _ if filters.is_empty() || filters.iter().any(|word| NAME.contains(**word)) => {
            return verdict::run(arguments.contains(&"--none-and-all"));
        }
        _ => {}
    }
    ExitCode::SUCCESS
}
