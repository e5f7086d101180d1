//! The owner's commands, on the real binary.

#![allow(clippy::unwrap_used, reason = "a failure here is a failed test")]
#![allow(clippy::disallowed_methods, reason = "the tests play the owner")]

#[path = "../common/mod.rs"]
mod common;

mod archive;
mod import;
mod init;
mod profile;
mod setup;
mod terminal;
mod verify;
mod views;

use std::process::Command;

use common::{BINARY, TempStudio};
use serde_json::Value;

/// What a finished command left.
struct Finished {
    code: Option<i32>,
    out: String,
    err: String,
}

impl Finished {
    #[track_caller]
    fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{}{}", self.out, self.err);
        self.out
    }

    #[track_caller]
    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{}{}", self.out, self.err))
    }

    #[track_caller]
    fn fails(&self, code: i32, cause: &str) {
        assert_eq!(self.code, Some(code), "{}{}", self.out, self.err);
        assert!(self.err.contains(cause), "{}", self.err);
    }
}

fn run(command: &mut Command) -> Finished {
    let output = command.output().unwrap();
    Finished {
        code: output.status.code(),
        out: String::from_utf8(output.stdout).unwrap(),
        err: String::from_utf8(output.stderr).unwrap(),
    }
}

/// Runs `hermes-studio ARGS --root ROOT`.
fn owner(studio: &TempStudio, args: &[&str]) -> Finished {
    run(&mut studio.command(args))
}

fn binary() -> Command {
    Command::new(BINARY)
}

/// One field of every item of a list.
fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    let items = list.as_array().unwrap().iter();
    items.map(|item| item[field].as_str().unwrap()).collect()
}
