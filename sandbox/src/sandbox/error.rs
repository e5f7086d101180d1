//! Why a process could not be confined.

use std::{fmt, io, path::PathBuf};

/// Why [`Sandbox::enter`](crate::Sandbox::enter) refused or failed.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum EnterError {
    /// The process has a second thread.
    #[error(
        "another thread is running, and would stay unconfined. Enter the sandbox first: \
         in place of `#[tokio::main]`, build the runtime after `enter`"
    )]
    ThreadRunning,
    /// The system lacks these layers.
    #[error("the strict sandbox cannot be set up here: {}", .0.join("; "))]
    Unsupported(Vec<String>),
    /// A folder is missing, is no folder, or cannot be opened.
    #[error("cannot use the folder {}: {cause}", path.display())]
    Folder {
        /// Its absolute path.
        path: PathBuf,
        /// What was wrong.
        cause: io::Error,
    },
    /// A folder would inherit more rights than it was given.
    #[error(
        "{} cannot be {access}: it is or lies beneath {}, which has more rights, and rights add \
         up along a path. Put the two side by side", inner.display(), outer.display()
    )]
    Nested {
        /// The folder with fewer rights.
        inner: PathBuf,
        /// What it was meant to be: "read-only" or "append-only".
        access: &'static str,
        /// The folder with more.
        outer: PathBuf,
    },
    /// The list of system calls is wrong, as when this architecture lacks a name.
    #[error("cannot build the seccomp filter: {0}")]
    SystemCall(io::Error),
    /// A layer that exists could not be applied.
    #[error("cannot {step}: {cause}")]
    Failed {
        /// What was being done.
        step: &'static str,
        /// The system's answer.
        cause: io::Error,
    },
}

/// The same as `Display`, since this is what `main` prints when it returns the error.
impl fmt::Debug for EnterError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl From<EnterError> for io::Error {
    fn from(error: EnterError) -> Self {
        Self::other(error)
    }
}
