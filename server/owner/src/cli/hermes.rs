//! Reads the files in a Hermes home.
#![allow(clippy::disallowed_methods, reason = "runs before confinement")]

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use serde_json::Value;
use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy};

use super::profile::NAME;

/// The largest config that is read.
const MAX_BYTES: u64 = 1 << 20;
/// The most values that a config may have once its aliases are expanded.
const MAX_VALUES: usize = 100_000;

pub(super) fn read_config(home: &Path) -> Result<Value, String> {
    let path = home.join("config.yaml");
    read(&path).map_err(|cause| format!("{} cannot be read: {cause}.", path.display()))
}

/// Whether Hermes installed this home from the studio's profile.
pub(super) fn has_our_manifest(home: &Path) -> bool {
    read(&home.join("distribution.yaml")).is_ok_and(|manifest| manifest["name"] == NAME)
}

/// The value that this home's `.env` gives a variable.
pub(super) fn variable(home: &Path, name: &str) -> Option<String> {
    text(&home.join(".env")).ok()?.lines().rev().find_map(|line| {
        let (key, value) = line.trim().trim_start_matches("export ").split_once('=')?;
        let value = value.split_whitespace().next().unwrap_or_default();
        (key.trim() == name).then(|| value.trim_matches(['"', '\'']).into())
    })
}

/// A missing file is empty, as it is to Hermes.
pub(super) fn text(path: &Path) -> io::Result<String> {
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(String::new()),
        Ok(meta) if !meta.is_file() => return Err(io::Error::other("it is not a plain file")),
        _ => {}
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(io::Error::other(format!("it is larger than {MAX_BYTES} bytes")));
    }
    let text = String::from_utf8(bytes).map_err(|_| io::Error::other("it is not UTF-8"))?;
    Ok(text.trim_start_matches('\u{feff}').into())
}

fn read(path: &Path) -> io::Result<Value> {
    parse(&text(path)?)
}

pub(super) fn parse(text: &str) -> io::Result<Value> {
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
    match serde_saphyr::from_str_with_options(text, options) {
        Ok(yaml @ (Value::Object(_) | Value::Null)) => Ok(yaml),
        Ok(_) => Err(io::Error::other("it is not a mapping of settings")),
        Err(error) => Err(io::Error::other(error.to_string())),
    }
}
