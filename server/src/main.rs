//! `hermes-studio`: a kernel-confined MCP server for one creator's studio folder.

mod cli;
mod mcp;
mod startup;

fn main() -> std::process::ExitCode {
    // SAFETY: this is the first statement of the program, and no library that it links opens a
    // descriptor before `main`. So there is one thread, and nothing owns a descriptor above 2.
    #[allow(unsafe_code, reason = "only `main` can know that no descriptor is in use")]
    startup::close_before_confinement(unsafe { hermes_studio_sandbox::confine::take_inherited() });
    // This can fail only for an unknown signal.
    let _ = hermes_studio_sandbox::confine::survive_file_size_limit();
    cli::run()
}
