//! Finds the owner's guidance files, and the module that each one is.
//!
//! A module's name is only ever compared with what a listing found. It never becomes a path.

use std::{collections::BTreeMap, path::PathBuf};

use hermes_studio_policy::{Refusal, Result};
use hermes_studio_sandbox::{Dir, Error as FsError, Hazard, Kind};
use unicode_normalization::UnicodeNormalization;

use super::{START, built_in};
use crate::disk::refusal;

/// The files that are in the guidance folder now.
#[derive(Default)]
pub(super) struct GuidanceFiles {
    /// Each module's files. A module with more than one is ambiguous.
    pub(super) modules: BTreeMap<String, Vec<PathBuf>>,
    /// Folders that could not be listed, and so may hide a module. `""` is the top one.
    unlisted: Vec<(&'static str, Refusal)>,
}

impl GuidanceFiles {
    pub(super) fn of(dir: &Dir) -> Self {
        let mut files = Self::default();
        for name in files.list("", dir.reopen()) {
            let has_name =
                |built_in: &&built_in::BuiltIn| built_in.path.eq_ignore_ascii_case(&name);
            if let Some(built_in) = built_in::ALL.iter().find(has_name) {
                files.add(built_in.module.to_owned(), name.into());
            }
        }
        for name in files.list("sop", dir.open_dir("sop")) {
            if let Some(stem) = module_name(&name).strip_suffix(".md") {
                let module = format!("sop-{}", stem.strip_prefix("sop-").unwrap_or(stem));
                files.add(module, ["sop", &name].iter().collect());
            }
        }
        for name in files.list("skills", dir.open_dir("skills")) {
            let module = match module_name(&name) {
                taken if is_reserved(&taken) => format!("skill-{taken}"),
                free => free,
            };
            for file in skill_files(dir, ["skills", &name].iter().collect()) {
                files.add(module.clone(), file);
            }
        }
        files
    }

    /// Refuses if the folder that would hold `module` could not be listed.
    pub(super) fn require_listed(&self, module: &str) -> Result<()> {
        let parent = match module {
            _ if is_reserved(module) => "",
            _ if module.starts_with("sop-") => "sop",
            _ => "skills",
        };
        let unlisted = self.unlisted.iter().find(|(folder, _)| *folder == parent);
        unlisted.map_or(Ok(()), |(_, cause)| Err(cause.clone()))
    }

    fn list(&mut self, name: &'static str, folder: Result<Dir, FsError>) -> Vec<String> {
        match folder.and_then(|folder| visible_names(&folder)) {
            Ok(names) => return names,
            Err(FsError::NotFound) => {}
            Err(error) => {
                self.unlisted.push((name, refusal(error, format_args!("guidance/{name}"))))
            }
        }
        Vec::new()
    }

    fn add(&mut self, module: String, file: PathBuf) {
        self.modules.entry(module).or_default().push(file);
    }
}

/// The normal form of a module's name: lowercase and NFC.
pub(super) fn module_name(name: &str) -> String {
    name.trim().to_lowercase().nfc().collect()
}

/// Whether a skill with this name would be mistaken for `start` or for a top-level file.
fn is_reserved(module: &str) -> bool {
    module == START || built_in::find(module).is_some_and(|built_in| !built_in.path.contains('/'))
}

/// A folder that cannot be looked into counts as a skill, so that reading it names the cause.
fn skill_files(dir: &Dir, folder: PathBuf) -> Vec<PathBuf> {
    let is_plain_file = || dir.stat(&folder).is_ok_and(|meta| meta.kind == Kind::File);
    match dir.open_dir(&folder).and_then(|skill| visible_names(&skill)) {
        Ok(names) => {
            let skills = names.iter().filter(|name| name.eq_ignore_ascii_case("SKILL.md"));
            skills.map(|name| folder.join(name)).collect()
        }
        Err(FsError::NotFound) => Vec::new(),
        Err(FsError::Unsafe(Hazard::NotAFolder)) if is_plain_file() => Vec::new(),
        Err(_) => vec![folder.join("SKILL.md")],
    }
}

/// The folder's names in order, without what editors and file managers hide there.
fn visible_names(folder: &Dir) -> Result<Vec<String>, FsError> {
    let names = folder.list()?.into_iter().map(|entry| entry.name.to_string_lossy().into_owned());
    let mut names: Vec<_> = names.filter(|name| !name.starts_with(['.', '~'])).collect();
    names.sort();
    Ok(names)
}
