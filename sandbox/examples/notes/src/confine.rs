//! The whole of the server's confinement. The escape attempts run against this file.

use std::path::Path;

use hermes_studio_sandbox::{Confined, EnterError, Sandbox};

pub(crate) fn enter([docs, notes, history]: [&Path; 3]) -> Result<Confined, EnterError> {
    Sandbox::stdio_server().read(docs).write(notes).append_only(history).enter()
}
