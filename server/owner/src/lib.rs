//! The owner's side of hermes-studio: the commands, the report, `import` and `verify`.

mod cli;
mod import;
mod report;
pub mod toolsets;
pub mod verify;

pub use self::cli::run;

/// The key to the owner's powers. The twin of this example in the server's crate does not compile.
///
/// ```
/// use hermes_studio_policy::authority::consent::Consent;
/// let _ = Consent::CommandLine(hermes_studio_owner_key::at_command_line());
/// ```
const OWNER: hermes_studio_policy::Owner = hermes_studio_owner_key::at_command_line();
