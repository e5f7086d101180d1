//! The one way for a test to say that this machine cannot set its scene.

use std::io::{Write, stderr};

/// Says so past the harness, which hides what a passing test prints. Under
/// `HERMES_STUDIO_NO_SKIP` it fails the test instead.
#[track_caller]
pub(crate) fn skip(why: &str) {
    assert!(std::env::var_os("HERMES_STUDIO_NO_SKIP").is_none(), "may not be skipped: {why}");
    let thread = std::thread::current();
    let line = format!("\nSKIPPED {}: {why}\n", thread.name().unwrap_or("a test"));
    stderr().write_all(line.as_bytes()).unwrap();
}
