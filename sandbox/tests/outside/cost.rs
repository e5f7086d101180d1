//! Prints how many microseconds the README's call takes.

use std::time::Instant;

use hermes_studio_sandbox::{EnterError, Sandbox};

fn main() -> Result<(), EnterError> {
    let started = Instant::now();
    Sandbox::stdio_server().read("docs").write("work").append_only("history").enter()?;
    println!("{}", started.elapsed().as_micros());
    Ok(())
}
