//! Guidance modules: the owner's file where there is one, else the built-in text.
//!
//! Nothing is cached, so an edit shows in the next call. A file that cannot
//! be read is refused by name: the built-in text never stands in for it.

mod answers;
mod built_in;
mod files;
mod listing;
mod skill_files;
mod skills;

use std::path::PathBuf;

use hermes_studio_policy::model::records::Language;
use hermes_studio_policy::{Code, Digest, Refusal, Result};
use hermes_studio_sandbox::Dir;

use self::files::{GuidanceFiles, ambiguous};
use self::listing::{Problem, module_name, shown};
use self::skill_files::SkillFiles;
use crate::disk::{At, read_whole};
use crate::findings::not_found;
use crate::{hash, text};

const START: &str = "start";
const START_PARTS: [&str; 4] = ["agents", "profile", "taste", "studio-decisions"];
const TEMPLATES: [&str; 4] = ["profile", "taste", "lessons", "studio-decisions"];
const BETWEEN_PARTS: &str = "\n\n---\n\n";
/// The most misnamed files that one module reports. `studio_status` has them all.
const MISNAMED_FILES: usize = 5;
const INTERVIEW: &str = include_str!("../../guidance/interview.md");

/// The built-in guidance: each file's path under `guidance/`, and its text.
///
/// `language` is that of the four templates that the owner fills in. The rest is in English.
pub fn built_in_files(language: Language) -> Vec<(&'static str, &'static str)> {
    built_in::ALL.iter().map(|built_in| (built_in.path, built_in.text(language))).collect()
}

/// A studio's guidance at one moment.
pub(crate) struct Guidance<'a> {
    dir: Option<&'a Dir>,
    files: GuidanceFiles,
    language: Language,
}

/// The text of one module.
pub struct Module {
    /// The name in its one spelling.
    pub name: String,
    /// The whole text.
    pub text: String,
    /// The hash of the file's bytes.
    pub sha256: Digest,
    /// Whether it is the owner's file, and not the built-in text.
    pub from_studio: bool,
    /// For `start`, the name of every module.
    pub all_modules: Option<Vec<String>>,
    /// For a skill, the module that each of its other text files is.
    pub files: Vec<String>,
    /// The misnamed files that may be meant for it and, for `start`, why a part could not be read.
    pub problems: Vec<Refusal>,
}

impl Module {
    fn new(name: &str, text: String, sha256: Digest, from_studio: bool) -> Self {
        let (files, problems) = (Vec::new(), Vec::new());
        Self { name: name.into(), text, sha256, from_studio, all_modules: None, files, problems }
    }

    /// Puts first the advice to get to know the owner.
    pub(crate) fn begin_with_interview(&mut self) {
        self.text = [INTERVIEW, &self.text].join(BETWEEN_PARTS);
        self.sha256 = hash::of(&self.text);
    }
}

impl<'a> Guidance<'a> {
    /// `dir` is `guidance/`, if the studio has one.
    pub(crate) fn new(dir: Option<&'a Dir>, language: Language) -> Self {
        Self { dir, files: dir.map(GuidanceFiles::of).unwrap_or_default(), language }
    }

    /// `start`, the built-in modules, then the owner's own.
    pub(crate) fn modules(&self) -> Vec<String> {
        let built_in = built_in::ALL.iter().map(|built_in| built_in.module);
        let own = self.files.modules.keys().map(String::as_str);
        let own = own.filter(|module| built_in::find(module).is_none());
        [START].into_iter().chain(built_in).chain(own).map(str::to_owned).collect()
    }

    /// The module that the caller means by `name`.
    pub(crate) fn module(&self, name: &str) -> Result<Module> {
        let name = module_name(name);
        let mut module = match self.skill_of(&name) {
            _ if name == START => self.start(),
            Some(skill) => self.read_skill_file(skill, &name)?,
            None => Module { files: self.files_of(&name), ..self.read(&name)? },
        };
        let misnamed = self.files.misnamed(&name).take(MISNAMED_FILES);
        module.problems.extend(misnamed.map(|problem| problem.cause.clone()));
        Ok(module)
    }

    /// The modules that a skill's other text files are. Any other module has none.
    pub(crate) fn files_of(&self, module: &str) -> Vec<String> {
        self.skill_files(module).unwrap_or_default().names
    }

    /// What is in the folder and is not read as the owner would expect.
    pub(crate) fn problems(&self) -> &[Problem] {
        &self.files.problems
    }

    /// What the owner wrote in one of the templates. It is empty if they wrote nothing.
    pub(crate) fn answers(&self, name: &str) -> Result<String> {
        Ok(answers::answers(&self.read(name)?.text, &built_in::templates(name)))
    }

    /// Whether the owner has written nothing in any of the templates.
    pub(crate) fn is_unanswered(&self) -> bool {
        TEMPLATES.iter().all(|name| self.answers(name).is_ok_and(|text| text.is_empty()))
    }

    /// Joins the rules and what the owner has answered. A part that cannot be read is a problem.
    fn start(&self) -> Module {
        let (mut texts, mut problems, mut from_studio) = (Vec::new(), Vec::new(), false);
        for part in START_PARTS.map(|name| self.read(name)) {
            from_studio |= !matches!(part, Ok(Module { from_studio: false, .. }));
            match part {
                Ok(Module { name, text, .. }) if TEMPLATES.contains(&name.as_str()) => {
                    texts.push(answers::answers(&text, &built_in::templates(&name)));
                }
                Ok(module) => texts.push(module.text),
                Err(problem) => problems.push(problem),
            }
        }
        texts.retain(|text| !text.is_empty());
        let text = texts.join(BETWEEN_PARTS);
        let (sha256, all_modules) = (hash::of(&text), Some(self.modules()));
        Module { all_modules, problems, ..Module::new(START, text, sha256, from_studio) }
    }

    /// The module whose file `name` would be: its longest beginning that a `/` follows.
    fn skill_of<'n>(&self, name: &'n str) -> Option<&'n str> {
        let is_module = |name: &str| self.files.modules.contains_key(name);
        let mut beginnings = name.rmatch_indices('/').map(|(at, _)| &name[..at]);
        beginnings.find(|skill| is_module(skill)).filter(|_| !is_module(name))
    }

    fn skill_files(&self, module: &str) -> Option<SkillFiles> {
        let [file] = self.files.modules.get(module)?.as_slice() else { return None };
        let folder = file.parent().filter(|folder| folder.starts_with(skills::FOLDER))?;
        Some(SkillFiles::of(self.dir?, folder, module))
    }

    fn read_skill_file(&self, skill: &str, name: &str) -> Result<Module> {
        // A link may be written `./references/light.md#morning`, or lead back to the skill.
        let name = name.replace("/./", "/");
        let files = self.skill_files(skill).unwrap_or_default();
        let without_anchor = name.rsplit_once('#').map_or(&*name, |(file, _)| file);
        for name in [&*name, without_anchor] {
            if let (Some(dir), Some(paths)) = (self.dir, files.modules.get(name)) {
                return load(dir, name, paths);
            }
        }
        // If the skill itself cannot be read, that is the cause.
        let module = self.read(skill)?;
        if without_anchor == format!("{skill}/skill.md") {
            return Ok(Module { files: files.names, ..module });
        }
        let hint = format!("The module `{skill}` lists its text files in `files`.");
        Err(not_found("guidance module", &name, files.names, &hint))
    }

    fn read(&self, name: &str) -> Result<Module> {
        if let (Some(dir), Some(files)) = (self.dir, self.files.modules.get(name)) {
            return load(dir, name, files);
        }
        self.files.require_listed(name)?;
        let built_in = built_in::find(name).ok_or_else(|| {
            let hint = "studio_status lists the names in `guidance_modules`.";
            not_found("guidance module", name, self.modules(), hint)
        })?;
        let text = built_in.text(self.language);
        Ok(Module::new(name, text.to_owned(), hash::of(text), false))
    }
}

fn load(dir: &Dir, name: &str, files: &[PathBuf]) -> Result<Module> {
    let [file] = files else { return Err(ambiguous(name, files)) };
    let path = shown(file);
    let mut file = dir.open(file).at(&path)?;
    let bytes = read_whole(&mut file, &path)?;
    let hint = "Ask the owner to save it again as UTF-8.";
    let text = text::decode(&bytes)
        .map_err(|cause| Refusal::new(Code::Corrupt, format!("{path} {cause}."), hint))?;
    Ok(Module::new(name, text.into_owned(), hash::of(&bytes), true))
}
