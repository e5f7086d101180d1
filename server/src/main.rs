//! `hermes-studio`: a kernel-confined MCP server for one creator's studio folder.

mod cli;
mod mcp;
mod startup;

fn main() -> std::process::ExitCode {
    cli::run()
}
