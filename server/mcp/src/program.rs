//! The command line of `hermes-studio-mcp`.

use std::process::ExitCode;

use clap::Parser;

use crate::flags::Flags;
use crate::harmless::harmless;
use crate::serve::serve;
use crate::startup;

/// A kernel-confined MCP server for one creator's studio folder.
///
/// It serves MCP on stdin and stdout until the input ends, and exits with 2 for wrong usage or a
/// failed start. The owner's commands are in `hermes-studio`.
#[derive(Parser)]
#[command(name = "hermes-studio-mcp", version)]
#[command(mut_arg("sandbox", |flag| flag.help(SANDBOX_HELP)))]
struct Cli {
    #[command(flatten)]
    flags: Flags,
}

const SANDBOX_HELP: &str =
    "What to do on a Linux kernel that lacks a layer of the sandbox [default: strict]";

/// Serves as the process's arguments say, and gives the exit code.
pub fn run() -> ExitCode {
    match serve(&Cli::parse().flags) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            startup::log(format_args!("{}", harmless(&error.to_string())));
            ExitCode::from(2)
        }
    }
}
