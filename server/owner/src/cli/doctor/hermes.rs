//! Reads a Hermes config, and warns of whatever in it takes the agent around the sandbox.
#![allow(clippy::disallowed_methods, reason = "runs before confinement")]

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use hermes_studio_policy::confine::hermes::PROFILES;
use serde_json::Value;
use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy};

use crate::cli::profile::{NAME, PROGRAMS};
use crate::cli::programs::{COMMANDS, SERVER};
use crate::toolsets::{self, Bypass, Config, RISKY};

/// The largest config that is read.
const MAX_BYTES: u64 = 1 << 20;
/// The most values that a config may have once its aliases are expanded.
const MAX_VALUES: usize = 100_000;
/// A longer list of platforms is cut to this many names.
const NAMED_PLATFORMS: usize = 4;

#[derive(Default)]
pub(super) struct Findings {
    pub(super) problems: Vec<String>,
    pub(super) warnings: Vec<String>,
}

/// What is wrong with the Hermes in this home, or why its config cannot be read. A toolset is a
/// problem in the studio's own profile, and a warning in any other home.
pub(super) fn check(home: &Path) -> Result<Findings, String> {
    if !home.is_dir() {
        return Err(format!("The Hermes home {} is not a folder.", home.display()));
    }
    let yaml = read_config(home)?;
    let config = Config { is_profile: is_profile(home, &yaml), ..config(&yaml) };
    let bypasses = toolsets::bypasses(&config).into_iter();
    let found = bypasses.map(|(bypass, platforms)| describe(&bypass, &platforms, &config));
    let mut findings = Findings::default();
    if config.is_profile {
        let remedy = "The studio's profile did not choose it: take it out of config.yaml, or name it in agent.disabled_toolsets.";
        findings.problems.extend(found.map(|what| format!("{what} {remedy}")));
    } else {
        findings.warnings.extend(found);
    }
    findings.warnings.extend(names(&yaml["plugins"]["enabled"]).iter().map(|name| {
        format!("Hermes' plugin `{name}` is enabled. The sandbox does not bind any tools it adds.")
    }));
    Ok(findings)
}

pub(in crate::cli) fn read_config(home: &Path) -> Result<Value, String> {
    let path = home.join("config.yaml");
    read(&path).map_err(|cause| format!("{} cannot be read: {cause}.", path.display()))
}

/// Whether Hermes installed this home from the studio's profile.
pub(in crate::cli) fn has_our_manifest(home: &Path) -> bool {
    read(&home.join("distribution.yaml")).is_ok_and(|manifest| manifest["name"] == NAME)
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

/// A missing file is an empty config, as it is to Hermes.
fn read(path: &Path) -> io::Result<Value> {
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Value::Null),
        Ok(meta) if !meta.is_file() => return Err(io::Error::other("it is not a plain file")),
        _ => {}
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(io::Error::other(format!("it is larger than {MAX_BYTES} bytes")));
    }
    let text = String::from_utf8(bytes).map_err(|_| io::Error::other("it is not UTF-8"))?;
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_nodes: MAX_VALUES,
            max_total_scalar_bytes: 4 * MAX_BYTES as usize,
        },
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
        // The lines around a mistake may hold a key.
        with_snippet: false,
    };
    match serde_saphyr::from_str_with_options(text.trim_start_matches('\u{feff}'), options) {
        Ok(yaml @ (Value::Object(_) | Value::Null)) => Ok(yaml),
        Ok(_) => Err(io::Error::other("it is not a mapping of settings")),
        Err(error) => Err(io::Error::other(error.to_string())),
    }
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
