//! How a command ends without success, and printing that can end it so.

use std::fmt::Display;
use std::io::Write;

use hermes_studio_core::findings::Explained;
use hermes_studio_policy::Refusal;

use hermes_studio_server::startup::StartError;

/// Why a command did not succeed. The text, unless it is empty, goes to stderr.
pub(super) enum Failure {
    /// Exit code 1: the request was refused, or a check failed.
    Refused(String),
    /// Exit code 2: wrong usage, or the command cannot start.
    CannotStart(String),
}

impl Failure {
    pub(super) fn cannot_start(cause: impl Display) -> Self {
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
        Self::Refused(Explained::from(refusal).to_string())
    }
}

/// Prints a line. Unlike `println!` it does not panic, and a reader that has left is no failure.
pub(super) fn print(line: impl Display) -> Result<(), Failure> {
    match writeln!(std::io::stdout(), "{line}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Failure::Refused(format!("Cannot write the output: {error}.")))
        }
        _ => Ok(()),
    }
}
