//! Where the two programs are. The server alone is used if it lies beside this program, which
//! otherwise serves in its place.
#![allow(clippy::disallowed_methods, reason = "the commands that ask are not confined")]

use std::io;
use std::path::PathBuf;

use nix::unistd::{AccessFlags, access};

/// The file name of this program.
pub(super) const COMMANDS: &str = "hermes-studio";
/// The file name of the server alone.
pub(super) const SERVER: &str = "hermes-studio-mcp";

/// The physical path of this program.
pub(super) fn commands() -> io::Result<PathBuf> {
    // Linux gives the physical path, even of a program in a folder that this user cannot enter.
    let program = std::env::current_exe()?;
    if cfg!(target_os = "linux") { Ok(program) } else { program.canonicalize() }
}

/// The server beside this program, if this user can read and run it.
pub(super) fn server() -> Option<PathBuf> {
    let server = commands().ok()?.with_file_name(SERVER);
    let is_usable = access(&server, AccessFlags::R_OK | AccessFlags::X_OK).is_ok();
    (is_usable && server.is_file()).then_some(server)
}
