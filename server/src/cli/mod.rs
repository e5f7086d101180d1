//! The command line: one file for each command, and what they share.

mod budget;
mod call;
mod connect;
mod demo;
mod doctor;
mod history;
mod import;
mod init;
mod pages;
mod policy;
mod report;
mod root;
mod status;
mod table;
mod terminal;
mod verify;

use std::fmt::Display;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand};
use hermes_studio_core::Studio;
use hermes_studio_policy::{Access, Refusal, Slug};

use crate::startup::{self, Mode, Seal, StartError};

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

/// The command line of the server alone. Describing every command to the parser would take a
/// tenth of the start-up, so this is tried first, and anything else goes to [`Cli`].
#[derive(Parser)]
#[command(disable_help_flag = true)]
struct Serve {
    #[command(flatten)]
    global: Global,
}

#[derive(Subcommand)]
enum Command {
    /// Make a studio, and print how to connect Hermes to it
    Init(init::Init),
    /// Print the SKILL.md that teaches Hermes to work in a studio
    Skill,
    /// Show all projects, or one in full
    Status(status::Status),
    /// List a document's versions, or what each one changed
    History(history::History),
    /// Set a project's cap, or void a cost
    Budget(budget::Budget),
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

/// The options that come before or after any command.
#[derive(Args)]
struct Global {
    /// The studio's folder, by its physical path
    #[arg(long, global = true, value_name = "DIR")]
    root: Option<PathBuf>,
    /// Refuse every write, in the kernel too
    #[arg(long, global = true)]
    read_only: bool,
    /// What to do on a Linux kernel that lacks a layer of the sandbox
    #[arg(long, global = true, value_enum, default_value_t, value_name = "MODE")]
    sandbox: Mode,
}

/// Why a command did not succeed. The text, unless it is empty, goes to stderr.
enum Failure {
    /// Exit code 1: the request was refused, or a check failed.
    Refused(String),
    /// Exit code 2: wrong usage, or the command cannot start.
    CannotStart(String),
}

pub(crate) fn run() -> ExitCode {
    let serving = |Serve { global }| Cli { command: None, global };
    let Cli { command, global } = Serve::try_parse().map_or_else(|_| Cli::parse(), serving);
    let outcome = match command {
        None => serve(&global),
        Some(Command::Init(init)) => init.run(&global),
        Some(Command::Skill) => connect::print_skill(),
        Some(Command::Status(status)) => status.run(&global),
        Some(Command::History(history)) => history.run(&global),
        Some(Command::Budget(budget)) => budget.run(&global),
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

fn serve(global: &Global) -> Result<(), Failure> {
    let (studio, seal) = global.start(root::for_server(global)?, Access::ReadWrite)?;
    crate::mcp::serve(studio, seal).map_err(Failure::cannot_start)
}

fn completions(shell: clap_complete::Shell) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "hermes-studio", &mut script);
    print(String::from_utf8_lossy(&script).trim_end())
}

/// Parses a project's name on the command line.
fn slug(text: &str) -> Result<Slug, String> {
    Slug::parse("SLUG", text)
        .map_err(|refusal| format!("{} `hermes-studio status` lists them.", refusal.message))
}

impl Global {
    /// Finds the studio as an owner's command does, and confines and seals the process in it.
    fn open(&self, access: Access) -> Result<Studio, Failure> {
        let (studio, seal) = self.start(root::for_owner(self)?, access)?;
        seal.seal()?;
        Ok(studio)
    }

    /// Refuses `--read-only` for a command that is of no use without writing.
    fn require_writes(&self, why: &str) -> Result<(), Failure> {
        if self.read_only {
            let message = format!("{why}; leave out `--read-only`.");
            return Err(Failure::CannotStart(message));
        }
        Ok(())
    }

    fn start(&self, root: PathBuf, access: Access) -> Result<(Studio, Seal), StartError> {
        let access = if self.read_only { Access::ReadOnly } else { access };
        startup::start(&root, access, self.sandbox)
    }
}

impl Failure {
    fn cannot_start(cause: impl Display) -> Self {
        Self::CannotStart(cause.to_string())
    }
}

impl From<StartError> for Failure {
    fn from(error: StartError) -> Self {
        Self::cannot_start(error)
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal.to_string())
    }
}

/// Prints a line. Unlike `println!` it does not panic, and a reader that has left is no failure.
fn print(line: impl Display) -> Result<(), Failure> {
    match writeln!(std::io::stdout(), "{line}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Failure::Refused(format!("Cannot write the output: {error}.")))
        }
        _ => Ok(()),
    }
}
