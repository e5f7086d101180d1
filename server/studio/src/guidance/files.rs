//! Finds the owner's guidance files, the module that each one is, and those that are none.
//!
//! A module's name is only ever compared with what a listing found. It never becomes a path.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hermes_studio_policy::{Code, Refusal, Result};
use hermes_studio_sandbox::{Dir, Error as FsError, Kind};

use super::listing::{Listed, Problem, list, module_name, shown};
use super::{START, built_in, skills};
use crate::disk::refusal;

const PROCEDURES: &str = "sop";

/// The files that are in the guidance folder now.
#[derive(Default)]
pub(super) struct GuidanceFiles {
    /// Each module's files. A module with more than one is ambiguous.
    pub(super) modules: BTreeMap<String, Vec<PathBuf>>,
    pub(super) problems: Vec<Problem>,
    /// Folders that could not be listed, and so may hide a module. `""` is the top one.
    unlisted: Vec<(&'static str, Refusal)>,
}

impl GuidanceFiles {
    pub(super) fn of(dir: &Dir) -> Self {
        let mut files = Self::default();
        files.add_top_files(dir);
        files.add_procedures(dir);
        let listed = files.list(dir, skills::FOLDER);
        let skills = skills::find(dir, listed, &mut files.problems);
        files.add_skills(skills);
        for (module, paths) in files.modules.iter().filter(|(_, paths)| paths.len() > 1) {
            files.problems.push(Problem::new(&paths[0], ambiguous(module, paths)));
        }
        files
    }

    /// Refuses if the folder that would hold `module` could not be listed.
    pub(super) fn require_listed(&self, module: &str) -> Result<()> {
        let parent = match module {
            _ if is_reserved(module) => "",
            _ if module.starts_with("sop-") => PROCEDURES,
            _ => skills::FOLDER,
        };
        let unlisted = self.unlisted.iter().find(|(folder, _)| *folder == parent);
        unlisted.map_or(Ok(()), |(_, cause)| Err(cause.clone()))
    }

    /// The stray files at the top whose names begin with the module's. `start` has them all.
    pub(super) fn misnamed(&self, module: &str) -> impl Iterator<Item = &Problem> {
        self.problems.iter().filter(move |problem| {
            let name = module_name(problem.file.trim_start_matches("guidance/"));
            let is_stray = !name.contains('/')
                && problem.cause.code == Code::Corrupt
                && !built_in::ALL.iter().any(|it| it.path.eq_ignore_ascii_case(&name));
            is_stray && (module == START || name.starts_with(module))
        })
    }

    fn add_top_files(&mut self, dir: &Dir) {
        let listed = self.list(dir, "");
        // Where the file system ignores letter case, `Skills` is the folder `skills`.
        let is_read_as = |name: &str, folder: &str| {
            name == folder
                || (name.eq_ignore_ascii_case(folder)
                    && listed.iter().all(|other| other.name != folder)
                    && dir.stat(folder).is_ok())
        };
        for file in &listed {
            let name = &file.name;
            if let Some(known) = built_in::ALL.iter().find(|it| it.path.eq_ignore_ascii_case(name))
            {
                self.add(known.module.to_owned(), file.path.clone());
            } else if !is_read_as(name, PROCEDURES)
                && !is_read_as(name, skills::FOLDER)
                && !file.is_description()
            {
                self.problems.push(Problem::saying(&file.path, &why_not_read(name)));
            }
        }
    }

    fn add_procedures(&mut self, dir: &Dir) {
        for file in self.list(dir, PROCEDURES) {
            if let Some(stem) = module_name(&file.name).strip_suffix(".md") {
                self.add(format!("sop-{}", stem.strip_prefix("sop-").unwrap_or(stem)), file.path);
            } else if file.kind == Kind::Dir || !file.is_description() {
                let rest =
                    "is not read. A procedure is a file directly in sop/ whose name ends in .md.";
                self.problems.push(Problem::saying(&file.path, rest));
            }
        }
    }

    /// A skill has its folder's name. If a skill in a category shares that name with another
    /// module, it also gets its path, and leaves the name to a module that is in no category.
    fn add_skills(&mut self, skills: Vec<PathBuf>) {
        let mut in_categories: BTreeMap<String, Vec<(String, PathBuf)>> = BTreeMap::new();
        for file in skills {
            let folders = file.parent().into_iter().flat_map(|folder| folder.iter().skip(1));
            let names: Vec<_> = folders.map(|name| module_name(&name.to_string_lossy())).collect();
            let module = match names.last().cloned().unwrap_or_default() {
                taken if is_reserved(&taken) => format!("skill-{taken}"),
                free => free,
            };
            if names.len() > 1 {
                in_categories.entry(module).or_default().push((names.join("/"), file));
            } else {
                self.add(module, file);
            }
        }
        for (module, skills) in in_categories {
            let is_taken = self.modules.contains_key(&module);
            let is_shared = is_taken || skills.len() > 1;
            for (path, file) in skills {
                if is_shared {
                    let rest = format!("shares the name `{module}`, so it is the module `{path}`.");
                    self.problems.push(Problem::saying(&file, &rest));
                    self.add(path, file.clone());
                }
                if !is_taken {
                    self.add(module.clone(), file);
                }
            }
        }
    }

    fn list(&mut self, dir: &Dir, name: &'static str) -> Vec<Listed> {
        list(dir, Path::new(name)).unwrap_or_else(|error| {
            if !matches!(error, FsError::NotFound) {
                let cause = refusal(error, format_args!("guidance/{name}"));
                self.problems.push(Problem::new(Path::new(name), cause.clone()));
                self.unlisted.push((name, cause));
            }
            Vec::new()
        })
    }

    fn add(&mut self, module: String, file: PathBuf) {
        self.modules.entry(module).or_default().push(file);
    }
}

/// The refusal for a module that has several files. It names the first two.
pub(super) fn ambiguous(module: &str, files: &[PathBuf]) -> Refusal {
    let files: Vec<_> = files.iter().take(2).map(|file| shown(file)).collect();
    Refusal::new(
        Code::Corrupt,
        format!("{} are both the module `{module}`.", files.join(" and ")),
        "Ask the owner to rename or remove one of them.",
    )
}

/// The rest of a sentence about a stray name at the top, with the name that was likely meant.
fn why_not_read(name: &str) -> String {
    let top_files = built_in::ALL.iter().map(|it| it.path).filter(|path| !path.contains('/'));
    let known: Vec<_> = top_files.chain(["sop/", "skills/"]).collect();
    let stem = |name: &str| module_name(name.split(['.', '/']).next().unwrap_or_default());
    let is_meant = |known: &&&str| {
        let (known, own) = (stem(known), stem(name));
        own.starts_with(&known) || strsim::osa_distance(&known, &own) <= 1
    };
    match known.iter().find(is_meant) {
        Some(meant) => {
            format!("is not read. If it is meant as {meant}, give it exactly that name.")
        }
        None => format!("is not read. The names that are read here: {}.", known.join(", ")),
    }
}

/// Whether a skill with this name would be mistaken for `start` or for a top-level file.
fn is_reserved(module: &str) -> bool {
    module == START || built_in::find(module).is_some_and(|built_in| !built_in.path.contains('/'))
}
