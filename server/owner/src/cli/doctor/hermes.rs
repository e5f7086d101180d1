//! Warns of whatever in a Hermes config takes the agent around the sandbox.
#![allow(clippy::disallowed_methods, reason = "runs before confinement")]

use std::collections::BTreeSet;
use std::path::Path;

use hermes_studio_policy::confine::hermes::PROFILES;
use serde_json::Value;

use crate::cli::hermes::{has_our_manifest, read_config};
use crate::cli::profile::{NAME, PROGRAMS};
use crate::cli::programs::{COMMANDS, SERVER};
use crate::toolsets::{self, Bypass, Config, RISKY};

/// A longer list of platforms is cut to this many names.
const NAMED_PLATFORMS: usize = 4;

/// Adds what is wrong with the Hermes in this home, or says why its config cannot be read.
/// A toolset is a problem in the studio's own profile, and a warning in any other home.
pub(super) fn check(
    home: &Path,
    problems: &mut Vec<String>,
    warnings: &mut Vec<String>,
) -> Result<(), String> {
    if !home.is_dir() {
        return Err(format!("The Hermes home {} is not a folder.", home.display()));
    }
    let yaml = read_config(home)?;
    let config = Config { is_profile: is_profile(home, &yaml), ..config(&yaml) };
    let bypasses = toolsets::bypasses(&config).into_iter();
    let found = bypasses.map(|(bypass, platforms)| describe(&bypass, &platforms, &config));
    if config.is_profile {
        let remedy = "The studio's profile did not choose it: take it out of config.yaml, or name it in agent.disabled_toolsets.";
        problems.extend(found.map(|what| format!("{what} {remedy}")));
    } else {
        warnings.extend(found);
    }
    warnings.extend(names(&yaml["plugins"]["enabled"]).iter().map(|name| {
        format!("Hermes' plugin `{name}` is enabled. The sandbox does not bind any tools it adds.")
    }));
    Ok(())
}

/// Hermes drops comments when it rewrites a config, and can install a profile under another name.
fn is_profile(home: &Path, yaml: &Value) -> bool {
    let command = yaml["mcp_servers"][NAME]["command"].as_str().map(Path::new);
    let home = home.canonicalize().unwrap_or(home.into());
    home.ends_with(Path::new(PROFILES).join(NAME))
        || has_our_manifest(&home)
        || command
            .and_then(Path::parent)
            .is_some_and(|folder| folder.ends_with(Path::new(PROFILES).join(NAME).join(PROGRAMS)))
            && home.join(PROGRAMS).join(COMMANDS).exists()
}

/// A value of the wrong type counts as absent, as it does to Hermes.
fn config(yaml: &Value) -> Config {
    let entries = |key: &str| yaml[key].as_object().into_iter().flatten();
    let platforms = entries("platform_toolsets").filter(|(_, list)| list.is_array());
    let servers =
        entries("mcp_servers").filter(|(_, it)| it.is_object() && !is_off(&it["enabled"]));
    let is_ours = |server: &Value| {
        let command = Path::new(server["command"].as_str().unwrap_or_default());
        server["url"].is_null() && (command.ends_with(SERVER) || command.ends_with(COMMANDS))
    };
    Config {
        platforms: platforms.map(|(name, list)| (name.clone(), names(list))).collect(),
        disabled: names(&yaml["agent"]["disabled_toolsets"]),
        everywhere: names(&yaml["toolsets"]),
        servers: servers.map(|(name, server)| (name.clone(), is_ours(server))).collect(),
        is_profile: false,
    }
}

fn names(list: &Value) -> Vec<String> {
    list.as_array().into_iter().flatten().map(word).collect()
}

fn word(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

fn is_off(flag: &Value) -> bool {
    matches!(word(flag).trim().to_lowercase().as_str(), "false" | "0" | "no" | "off")
}

fn describe(bypass: &Bypass, platforms: &BTreeSet<&str>, config: &Config) -> String {
    let what = match bypass {
        Bypass::Toolset(position) => {
            let (name, can) = RISKY[*position];
            format!("Hermes' toolset `{name}` lets the agent {can}")
        }
        Bypass::Server(name) => format!("The sandbox does not bind Hermes' MCP server `{name}`"),
        Bypass::Unchosen(name) => format!("Hermes' toolset `{name}` gives the agent more tools"),
        Bypass::Unknown(name) => {
            format!("Hermes' toolset `{name}` is unknown here, and may get around the sandbox")
        }
    };
    let (listed, unlisted): (Vec<&str>, Vec<&str>) =
        platforms.iter().partition(|platform| config.platforms.contains_key(**platform));
    let listed = (!listed.is_empty()).then(|| format!("for {}", some_of(listed)));
    let unlisted = (!unlisted.is_empty()).then(|| {
        format!("by default for {}, which platform_toolsets does not list", some_of(unlisted))
    });
    let places: Vec<_> = listed.into_iter().chain(unlisted).collect();
    format!("{what}. It is on {}.", places.join(", and "))
}

/// Names the first few, in the order of the policy's table, which begins with the likeliest.
fn some_of(mut platforms: Vec<&str>) -> String {
    platforms.sort_by_key(|name| toolsets::PLATFORMS.iter().position(|known| known == name));
    let more = platforms.len().saturating_sub(NAMED_PLATFORMS);
    platforms.truncate(NAMED_PLATFORMS);
    let named = platforms.join(", ");
    if more == 0 { named } else { format!("{named} and {more} more") }
}
