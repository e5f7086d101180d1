//! Finds the studio that a command works on.

use std::path::{Path, PathBuf};

use super::{Failure, Global};

/// Where a studio may keep its own copy of the binary.
const PLACE: &str = "integrations/hermes-mcp";

/// `--root`, or the studio that holds the binary. Never the current folder,
/// which a client chooses for reasons of its own.
pub(super) fn for_server(global: &Global) -> Result<PathBuf, Failure> {
    (global.root.clone().or_else(around_binary)).ok_or_else(|| not_found(""))
}

/// As for the server, or else the current folder if it holds `studio.toml`.
#[allow(clippy::disallowed_methods, reason = "no root is pinned yet")]
pub(super) fn for_owner(global: &Global) -> Result<PathBuf, Failure> {
    let here = || std::env::current_dir().ok().filter(|folder| folder.join("studio.toml").exists());
    (for_server(global).ok().or_else(here))
        .ok_or_else(|| not_found(", or run this in the folder that holds `studio.toml`"))
}

fn around_binary() -> Option<PathBuf> {
    let binary = std::env::current_exe().ok()?;
    let folder = binary.parent().filter(|folder| folder.ends_with(PLACE))?;
    folder.ancestors().nth(2).map(Path::to_owned)
}

fn not_found(other_way: &str) -> Failure {
    Failure::CannotStart(format!(
        "No studio was named. Pass `--root DIR`{other_way}. `hermes-studio init DIR` makes a \
         studio, and `hermes-studio --help` lists the commands."
    ))
}
