//! The texts of a profile's `config.yaml` and `distribution.yaml`.

use hermes_studio_core::Zone;
use hermes_studio_core::limits::QUESTION_SECONDS;
use hermes_studio_policy::{Area, Keyword};

use super::NAME;
use crate::cli::connect::yaml_quote;
use crate::toolsets::{CHOSEN, PLATFORMS, RISKY};

/// The config for a server that is started by `command`, with these options and their values.
pub(super) fn config(
    command: &str,
    options: &[[&str; 2]],
    root: &str,
    zone: Option<&Zone>,
) -> String {
    let command = yaml_quote(command);
    let option =
        |[name, value]: &[&str; 2]| format!("      {}, {},\n", yaml_quote(name), yaml_quote(value));
    let options: String = options.iter().map(option).collect();
    let platforms: String =
        PLATFORMS.iter().map(|platform| format!("  {platform}: [{NAME}, {CHOSEN}]\n")).collect();
    let disabled: String = RISKY.iter().map(|(name, _)| format!("    - {name}\n")).collect();
    let projects = yaml_quote(&format!("{root}/{}", Area::Projects.name()));
    let call_seconds = QUESTION_SECONDS + 60;
    // A profile does not inherit Hermes' zone, and its jobs follow it. `TZ` is for a studio that names none.
    let zone = zone.map(|zone| yaml_quote(&zone.to_string()));
    let zone = zone.map(|zone| format!("    env: {{TZ: {zone}}}\n\ntimezone: {zone}\n"));
    let zone = zone.unwrap_or_default();
    format!(
        r#"# Written by hermes-studio. Check any change with `hermes-studio doctor --hermes-home`.

mcp_servers:
  {NAME}:
    command: {command}
    args: [
{options}      ]
    tools: {{resources: false, prompts: false}}
    # A call waits while the owner is asked.
    timeout: {call_seconds}
{zone}
# A card stays open for as long as the server waits for its answer.
approvals:
  timeout: {QUESTION_SECONDS}

# The studio has its own first interview.
onboarding:
  profile_build: "off"

# The digest arrives as it is printed.
cron:
  wrap_response: false

# The model is shown the studio's tools whole, and need not search for them.
tools:
  tool_search: {{enabled: "off"}}

# A platform that is not listed gets Hermes' defaults, which include a shell.
platform_toolsets:
{platforms}
# These stay off in a job that has its own list, and on a platform that a newer Hermes adds.
agent:
  disabled_toolsets:
{disabled}
# A MEDIA: line sends a file only from the projects, or from Hermes' own folders of media.
gateway:
  strict: true
  trust_recent_files: false
  media_delivery_allow_dirs: [{projects}]
"#
    )
}

pub(super) fn manifest() -> String {
    format!(
        "name: {NAME}\n\
         version: \"{}\"\n\
         description: A creator's studio. The agent has its tools, and no shell.\n",
        env!("CARGO_PKG_VERSION")
    )
}
