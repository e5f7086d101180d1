//! Brings an installed profile up to date, one file at a time.
//!
//! Hermes cannot do it. Its `profile update` keeps the old config, so no new safety setting would
//! arrive; `install --force` drops the model; and both delete the owner's own scripts and skills.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use hermes_studio_policy::hash;
use hermes_studio_server::startup::physical;
use serde_json::Value;

use super::cannot_write;
use crate::cli::connect::yaml_quote;
use crate::cli::doctor::hermes::{has_our_manifest, read_config};
use crate::cli::failure::Failure;
use crate::cli::profile::NAME;
use crate::cli::terminal::{Style, Terminal, harmless_json};

/// The lists to which the owner's own entries may be added. Any other is replaced.
const OPEN_LISTS: [&str; 2] = ["agent.disabled_toolsets", "gateway.media_delivery_allow_dirs"];

/// The SHA-256 of each `AGENTS.md` that has been built in.
const SHIPPED_RULES: [&str; 5] = [
    "9495120560df0f566e908bfb13865f4711bdda655a8420a9805f902abdb482b0",
    "ef36955156a73299e2f5b371f3e2a8b43abfbc8faa37d2183cc33e9d85cee98f",
    "d2934d965c9ad28686ec5263ab95e435bdcaf6731b2b41558c1f3d3a00ba2e15",
    "7f567b036df78a0474d58ccc5a156fa5b125feb1d18ca3839b872e7c029dd588",
    "625433b30ad672526fe54b6365853db8c100de1655d854106d79fe671f59082e",
];

/// A profile that is installed already.
pub(super) struct Existing {
    home: PathBuf,
    config: Value,
}

impl Existing {
    /// Refuses a profile that is not ours, or that serves another studio than `root`.
    pub(super) fn find(home: &Path, root: &Path) -> Result<Option<Self>, Failure> {
        if !home.exists() {
            return Ok(None);
        }
        if !has_our_manifest(home) {
            return Err(Failure::Refused(format!(
                "Hermes has another profile named `{NAME}`. Free the name with `hermes profile rename {NAME} NEW`."
            )));
        }
        let found =
            Self { home: home.into(), config: read_config(home).map_err(Failure::Refused)? };
        let is_other = |old: &PathBuf| old.is_dir() && physical(old).ok() != physical(root).ok();
        if let Some(old) = found.option("--root").find(is_other) {
            return Err(Failure::Refused(format!(
                "The profile serves the studio in {}. Name that folder, or move it away first.",
                old.display()
            )));
        }
        Ok(Some(found))
    }

    fn arguments(&self) -> &[Value] {
        self.config["mcp_servers"][NAME]["args"].as_array().map_or(&[], Vec::as_slice)
    }

    /// The folders that the server is given with this option.
    pub(super) fn option(&self, name: &'static str) -> impl Iterator<Item = PathBuf> {
        let pairs = self.arguments().windows(2).filter(move |pair| pair[0] == name);
        pairs.filter_map(|pair| pair[1].as_str().map(PathBuf::from))
    }

    /// Moves in the `files` of the new profile in `stage`, with its config laid over the owner's.
    pub(super) fn upgrade(self, stage: &Path, files: &[PathBuf]) -> Result<(), Failure> {
        let mut ours = read_config(stage).map_err(Failure::Refused)?;
        if let Some(arguments) = ours["mcp_servers"][NAME]["args"].as_array_mut() {
            arguments.extend(self.arguments().iter().find(|it| *it == "--read-only").cloned());
        }
        let (mut config, mut changed) = (self.config.clone(), Vec::new());
        overlay(&mut config, &ours, "", &mut changed);
        let replace = |file: &PathBuf| -> io::Result<()> {
            let to = self.home.join(file.strip_prefix(stage).map_err(io::Error::other)?);
            if file.ends_with("config.yaml") && to.exists() {
                if changed.is_empty() {
                    return Ok(());
                }
                fs::copy(&to, self.home.join("config.yaml.before-setup"))?;
                let mut merged = File::create(file)?;
                merged.write_all(yaml(&config, "").trim_start().as_bytes())?;
                merged.sync_all()?;
            }
            to.parent().map(fs::create_dir_all).transpose()?;
            // A rename leaves no half file, and does not disturb a server that is running.
            fs::rename(file, to)
        };
        files.iter().try_for_each(replace).map_err(cannot_write(&self.home))?;
        let heading = "Set in config.yaml. The old file is config.yaml.before-setup";
        Terminal::detect().list(heading, Style::Plain, changed)
    }
}

/// Puts each of `ours` into `theirs`, and names those that it changes.
fn overlay(theirs: &mut Value, ours: &Value, name: &str, changed: &mut Vec<String>) {
    let mut wanted = ours.clone();
    match (&mut wanted, &mut *theirs) {
        (Value::Object(ours), Value::Object(theirs)) => {
            for (key, value) in ours.iter() {
                let inner = if name.is_empty() { key.clone() } else { format!("{name}.{key}") };
                overlay(theirs.entry(key).or_insert(Value::Null), value, &inner, changed);
            }
            return;
        }
        (Value::Array(wanted), Value::Array(theirs)) if OPEN_LISTS.contains(&name) => {
            wanted.retain(|entry| !theirs.contains(entry));
            wanted.splice(..0, theirs.iter().cloned());
        }
        _ => {}
    }
    if *theirs != wanted {
        *theirs = wanted;
        changed.push(name.into());
    }
}

/// The YAML that follows a key's colon: a mapping as a block, and any other value as JSON.
fn yaml(value: &Value, indent: &str) -> String {
    let Some(entries) = value.as_object().filter(|entries| !entries.is_empty()) else {
        return format!(" {}\n", harmless_json(&value.to_string()));
    };
    let deeper = format!("{indent}  ");
    let line = |(key, value): (&String, _)| {
        format!("{indent}{}:{}", yaml_quote(key), yaml(value, &deeper))
    };
    format!("\n{}", entries.iter().map(line).collect::<String>())
}

/// Deletes an unedited copy of the built-in rules, which would hide the present ones.
pub(super) fn drop_unedited_rules(root: &Path) -> Result<(), Failure> {
    let path = root.join("guidance/AGENTS.md");
    let is_small = path.symlink_metadata().is_ok_and(|it| it.is_file() && it.len() < 1 << 16);
    let is_shipped = |bytes| SHIPPED_RULES.contains(&&*hash::of(bytes).to_string());
    if !(is_small && fs::read(&path).is_ok_and(is_shipped)) {
        return Ok(());
    }
    let said = match fs::remove_file(&path) {
        Ok(()) => "guidance/AGENTS.md was never edited, so the built-in rules replace it.".into(),
        Err(error) => {
            format!("guidance/AGENTS.md hides newer rules, and cannot be deleted: {error}.")
        }
    };
    Terminal::detect().say(Style::Plain, &said)
}
