//! The `main` of both programs. Each gives it a `run`.

#[cfg_attr(test, allow(dead_code, reason = "the test harness has its own `main`"))]
pub(crate) fn main() -> std::process::ExitCode {
    // SAFETY: this is the first statement of the program, and no library that it links opens a
    // descriptor or starts a thread before `main`. So no other thread reads the environment, and
    // nothing owns a descriptor above 2.
    #[allow(unsafe_code, reason = "only `main` can know that nothing else has run yet")]
    let inherited = unsafe {
        // With this variable, the standard library prints a backtrace when memory runs out. That
        // takes forbidden calls, so the crash would look like an attempt to leave the sandbox.
        hermes_studio_sandbox::confine::wipe_variables("RUST_BACKTRACE=");
        hermes_studio_sandbox::confine::take_inherited()
    };
    hermes_studio_server::startup::close_before_confinement(inherited);
    // This can fail only for an unknown signal.
    let _ = hermes_studio_sandbox::confine::survive_file_size_limit();
    crate::run()
}
