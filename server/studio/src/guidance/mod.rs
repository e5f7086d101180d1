//! Guidance modules: the owner's file where there is one, else the built-in text.
//!
//! Nothing is cached, so an edit shows in the next call. A file that cannot
//! be read is refused by name: the built-in text never stands in for it.

mod answers;
mod built_in;
mod files;

use std::path::Path;

use hermes_studio_policy::{Area, Code, Digest, Refusal};
use hermes_studio_sandbox::Dir;
use serde_json::{Value, json};

use self::files::{GuidanceFiles, module_name};
use crate::settings::Language;
use crate::store::disk::{At, read_whole};
use crate::{Studio, hash, page, text};

const START: &str = "start";
const START_PARTS: [&str; 4] = ["agents", "profile", "taste", "studio-decisions"];
/// The most that the list of modules may take of the first page of `start`.
const START_LIST_COST: usize = 3_000;

/// The built-in guidance: each file's path under `guidance/`, and its text.
///
/// `language` is that of the four templates that the owner fills in. The rest is in English.
pub fn built_in_guidance(language: Language) -> Vec<(&'static str, &'static str)> {
    built_in::ALL.iter().map(|built_in| (built_in.path, built_in.text(language))).collect()
}

/// A studio's guidance at one moment.
pub(crate) struct Guidance<'a> {
    dir: Option<&'a Dir>,
    files: GuidanceFiles,
    language: Language,
}

struct Module {
    text: String,
    /// Of the file's bytes.
    sha256: Digest,
    from_studio: bool,
}

impl Studio {
    /// The names that `get_guidance` knows now.
    pub fn guidance_modules(&self) -> Vec<String> {
        self.guidance().modules().into_iter().map(str::to_owned).collect()
    }

    pub(crate) fn guidance(&self) -> Guidance<'_> {
        let dir = self.folder(Area::Guidance);
        Guidance {
            dir,
            files: dir.map(GuidanceFiles::of).unwrap_or_default(),
            language: self.language(),
        }
    }
}

impl Guidance<'_> {
    /// `start`, the built-in modules, then the owner's own.
    fn modules(&self) -> Vec<&str> {
        let built_in = built_in::ALL.iter().map(|built_in| built_in.module);
        let own = self.files.modules.keys().map(String::as_str);
        let own = own.filter(|module| built_in::find(module).is_none());
        [START].into_iter().chain(built_in).chain(own).collect()
    }

    /// The result of `get_guidance`.
    pub(crate) fn page(&self, name: &str, offset: usize) -> Result<Value, Refusal> {
        let name = module_name(name);
        let mut head = json!({"module": name});
        let module = if name == START { self.start(&mut head) } else { self.read(&name)? };
        head["origin"] = if module.from_studio { "studio" } else { "built_in" }.into();
        head["sha256"] = json!(module.sha256);
        page::text(head, &module.text, offset)
    }

    /// What the owner wrote in one of the templates. It is empty if they wrote nothing.
    pub(crate) fn answers(&self, name: &str) -> Result<String, Refusal> {
        Ok(answers::answers(&self.read(name)?.text, &built_in::templates(name)))
    }

    /// Joins the parts that can be read, and names the others in `head`.
    fn start(&self, head: &mut Value) -> Module {
        let (mut texts, mut problems, mut from_studio) = (Vec::new(), Vec::new(), false);
        for part in START_PARTS.map(|name| self.read(name)) {
            from_studio |= !matches!(part, Ok(Module { from_studio: false, .. }));
            match part {
                Ok(module) => texts.push(module.text),
                Err(problem) => problems.push(problem),
            }
        }
        head["guidance_modules"] = self.modules().into();
        page::fit(head, START_LIST_COST);
        if !problems.is_empty() {
            head["problems"] = json!(problems);
        }
        let text = texts.join("\n\n---\n\n");
        Module { sha256: hash::of(&text), text, from_studio }
    }

    fn read(&self, name: &str) -> Result<Module, Refusal> {
        match (self.dir, self.files.modules.get(name).map(Vec::as_slice)) {
            (Some(dir), Some([file])) => return load(dir, file),
            (_, Some([one, other, ..])) => {
                let (one, other) = (one.display(), other.display());
                let message =
                    format!("guidance/{one} and guidance/{other} are both the module `{name}`.");
                return Err(Refusal::new(
                    Code::Corrupt,
                    message,
                    "Ask the owner to rename or remove one of them.",
                ));
            }
            _ => self.files.require_listed(name)?,
        }
        let built_in = built_in::find(name).ok_or_else(|| {
            let hint = "studio_status lists the names in `guidance_modules`.";
            Refusal::not_found("guidance module", name, self.modules(), hint)
        })?;
        let text = built_in.text(self.language);
        Ok(Module { text: text.to_owned(), sha256: hash::of(text), from_studio: false })
    }
}

fn load(dir: &Dir, file: &Path) -> Result<Module, Refusal> {
    let path = format!("guidance/{}", file.display());
    let mut file = dir.open(file).at(&path)?;
    let bytes = read_whole(&mut file, &path)?;
    let text = text::decode(&bytes).map_err(|cause| {
        Refusal::new(
            Code::Corrupt,
            format!("{path} {cause}."),
            "Ask the owner to save it again as UTF-8.",
        )
    })?;
    Ok(Module { text: text.into_owned(), sha256: hash::of(&bytes), from_studio: true })
}
