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

use super::{cannot_write, merge};
use crate::cli::failure::Failure;
use crate::cli::hermes::{has_our_manifest, read_config, text};
use crate::cli::profile::NAME;
use crate::cli::terminal::{self, Style};

/// The files that the owner may have edited. What is replaced is kept, as `NAME.before-setup`.
const EDITABLE: [&str; 4] = ["config.yaml", "SOUL.md", "SKILL.md", "digest.sh"];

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
        let mut words = self.arguments().iter().filter_map(Value::as_str);
        std::iter::from_fn(move || match words.find_map(|word| word.strip_prefix(name))? {
            "" => words.next().map(PathBuf::from),
            joined => joined.strip_prefix('=').map(PathBuf::from),
        })
    }

    /// Moves in the `files` of the new profile in `stage`, with its config laid over the owner's.
    pub(super) fn upgrade(self, stage: &Path, files: &[PathBuf]) -> Result<(), Failure> {
        let mut ours = read_config(stage).map_err(Failure::Refused)?;
        if let Some(arguments) = ours["mcp_servers"][NAME]["args"].as_array_mut() {
            arguments.extend(self.arguments().iter().find(|it| *it == "--read-only").cloned());
        }
        let (config, changed) = merge::overlay(&self.config, &ours);
        let mut replaced = Vec::new();
        let replace = |file: &PathBuf| -> io::Result<()> {
            let rel = file.strip_prefix(stage).map_err(io::Error::other)?;
            let to = self.home.join(rel);
            if EDITABLE.iter().any(|name| rel.ends_with(name)) && to.exists() {
                if rel.ends_with("config.yaml") {
                    if changed.is_empty() {
                        return Ok(());
                    }
                    let mut merged = File::create(file)?;
                    merged.write_all(merge::edit(&text(&to)?, &self.config, &config).as_bytes())?;
                    merged.sync_all()?;
                }
                if fs::read(&to)? != fs::read(file)? {
                    let backup = format!("{}.before-setup", rel.display());
                    fs::copy(&to, self.home.join(&backup))?;
                    replaced.push(backup);
                }
            }
            to.parent().map(fs::create_dir_all).transpose()?;
            // A rename leaves no half file, and does not disturb a server that is running.
            fs::rename(file, to)
        };
        files.iter().try_for_each(replace).map_err(cannot_write(&self.home))?;
        terminal::list("Set in config.yaml", Style::Plain, changed)?;
        terminal::list("What was replaced is kept in the profile's folder", Style::Plain, replaced)
    }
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
    terminal::say(Style::Plain, &said)
}
