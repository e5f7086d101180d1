//! The command line: one file for each command, and what they share.

mod budget;
mod call;
mod connect;
mod decide;
mod demo;
mod digest;
mod doctor;
mod erase;
mod failure;
mod global;
mod hermes;
mod history;
mod import;
mod init;
mod log;
mod policy;
mod profile;
mod programs;
mod report;
mod restore;
mod setup;
mod status;
mod table;
mod terminal;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use hermes_studio_server::startup;

use self::failure::{Failure, print};
use self::global::Global;

/// A kernel-confined MCP server for one creator's studio folder.
///
/// With no command it serves MCP on stdin and stdout until the input ends.
/// It exits with 1 for a refusal or a failed check, and 2 for wrong usage or a failed start.
#[derive(Parser)]
#[command(name = "hermes-studio", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    global: Global,
}

// A command's arguments are described to the parser only if it is the one that runs.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Make a studio and install its Hermes profile, or upgrade them
    Setup(setup::Setup),
    /// Make a studio, and print how to connect Hermes to it
    Init(init::Init),
    /// Write a Hermes profile that has the studio's tools and no shell
    Profile(profile::Profile),
    /// Print the SKILL.md that teaches Hermes to work in a studio
    Skill,
    /// Show what is going on and all projects, or one project in full
    Status(status::Status),
    /// Print a short morning message, or nothing on a quiet day
    Digest,
    /// List a document's versions, or what each one changed
    History(history::History),
    /// List the commits of one project or of all, newest first
    Log(log::Log),
    /// Bring a project back to an earlier commit, even if its folder is gone
    Restore(restore::Restore),
    /// Delete every copy of what you erased in the chat, or of a project or a file
    Erase(erase::Erase),
    /// Set a project's cap, or void a cost
    Budget(budget::Budget),
    /// Confirm a verdict or a note that the agent recorded in your name
    Confirm(decide::Confirm),
    /// End a verdict, a standing rule or a note
    Retract(decide::Retract),
    /// Approve what a project would deliver now, and list those files
    Approve(decide::Approve),
    /// Write the studio as one offline HTML page
    Report(report::Report),
    /// Check a package; it needs no studio
    Verify(verify::Verify),
    /// Copy in the projects and guidance of an older studio
    Import(import::Import),
    /// Take a sample project from brief to ZIP through the confined server
    Demo(demo::Demo),
    /// Make one tool call and print the reply
    Call(call::Call),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Check the studio, and prove the sandbox with live probes
    Doctor(doctor::Doctor),
    /// Print the policy that this binary enforces
    Policy(policy::Policy),
    /// The confined child of `doctor`
    #[command(hide = true)]
    Probe(doctor::ProbeChild),
}

/// Runs the command that the process's arguments name, and gives the exit code.
pub fn run() -> ExitCode {
    let Cli { command, global } = Cli::parse();
    if command.is_some() {
        terminal::detect();
    }
    let outcome = match command {
        None => hermes_studio_server::serve(&global).map_err(Failure::cannot_start),
        Some(Command::Setup(setup)) => setup.run(&global),
        Some(Command::Init(init)) => init.run(&global),
        Some(Command::Profile(profile)) => profile.run(&global),
        Some(Command::Skill) => print(connect::SKILL.trim_end()),
        Some(Command::Status(status)) => status.run(&global),
        Some(Command::Digest) => digest::run(&global),
        Some(Command::History(history)) => history.run(&global),
        Some(Command::Log(log)) => log.run(&global),
        Some(Command::Restore(restore)) => restore.run(&global),
        Some(Command::Erase(erase)) => erase.run(&global),
        Some(Command::Budget(budget)) => budget.run(&global),
        Some(Command::Confirm(confirm)) => confirm.run(&global),
        Some(Command::Retract(retract)) => retract.run(&global),
        Some(Command::Approve(approve)) => approve.run(&global),
        Some(Command::Verify(verify)) => verify.run(&global),
        Some(Command::Import(import)) => import.run(&global),
        Some(Command::Completions { shell }) => completions(shell),
        Some(Command::Report(report)) => report.run(&global),
        Some(Command::Demo(demo)) => demo.run(&global),
        Some(Command::Call(call)) => call.run(&global),
        Some(Command::Doctor(doctor)) => doctor.run(&global),
        Some(Command::Policy(policy)) => policy.run(),
        Some(Command::Probe(probe)) => probe.run(),
    };
    let (code, message) = match outcome {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Refused(message)) => (1, message),
        Err(Failure::CannotStart(message)) => (2, message),
    };
    if !message.is_empty() {
        startup::log(format_args!("{}", terminal::harmless(&message)));
    }
    ExitCode::from(code)
}

fn completions(shell: clap_complete::Shell) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "hermes-studio", &mut script);
    print(String::from_utf8_lossy(&script).trim_end())
}
