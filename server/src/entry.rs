//! The `main` of both programs. Each gives it a `run`.

#[cfg_attr(test, allow(dead_code, reason = "the test harness has its own `main`"))]
pub(crate) fn main() -> std::process::ExitCode {
    // This can fail only for an unknown signal.
    let _ = hermes_studio_sandbox::confine::survive_file_size_limit();
    crate::run()
}
