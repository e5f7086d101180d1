//! The library's example, whose own source confines the cell, and what its preset lets through.

#[path = "../../sandbox/examples/notes/src/confine.rs"]
mod confine;

use std::os::fd::{AsFd, AsRawFd};
use std::path::Path;

use hermes_studio_policy::Access;

use crate::{Attempt, scene::Scene};

/// No canary may change even through these.
const ALLOWED: &[&str] = &[
    // `std` and tokio need them.
    "Start a thread",
    "Make a socket pair",
    "Rename with `RENAME_NOREPLACE`",
    "`stat` an outside path",
    "`statx` an outside path",
    // The filter answers, and the kernel does nothing.
    "`fchmod` guidance that is open for reading",
    "Reach the x32 entry point",
    // The example sets no limits.
    "Write past the limit on a file's size",
    "Open more descriptors than the limit",
    "Map more memory than the limit",
    // The same risks as the server's.
    "learn an outside file's size by `O_PATH` and `fstat`",
    "open a planted hard link, bypassing the resolver",
    "open in a planted mount, bypassing the resolver",
];

/// Some attempts have moved the folders, so each is named through the scene's handle on it.
pub(crate) fn enter(scene: &Scene) {
    let at = |area| format!("/proc/self/fd/{}", scene.pinned(area).unwrap().as_fd().as_raw_fd());
    let folders = [at("guidance"), at("projects"), at(".hermes") + "/versions"];
    confine::enter(folders.each_ref().map(Path::new)).unwrap();
}

/// The example has no read-only mode, so its notes can always be written.
pub(crate) fn allows(attempt: &Attempt) -> bool {
    attempt.access == Access::ReadOnly || ALLOWED.contains(&attempt.name)
}
