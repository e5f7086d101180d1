//! Recognises guidance by its file name, and copies it in.

use std::io::Write;
use std::path::Path;

use hermes_studio_core::built_in_files;
use hermes_studio_core::disk::{At, found, read_file};
use hermes_studio_policy::model::inventory::display_name;
use hermes_studio_policy::model::records::Language;
use hermes_studio_policy::{Code, Refusal, Result};
use hermes_studio_sandbox::{Dir, Error};

use super::report::Status;

/// A copy is written under this name, which the server does not see, and renamed when whole.
const DRAFT: &str = ".importing";

/// The path under `guidance/` for a file of this name, if it is guidance.
pub(super) fn destination(file: &Path) -> Option<String> {
    let path = display_name(file).to_lowercase();
    let mut names = path.rsplit('/');
    let [name, parent, grandparent] = [(); 3].map(|()| names.next().unwrap_or_default());
    let stem = name.strip_suffix(".md").filter(|_| !name.starts_with('.'))?;
    let built_in =
        built_in_files(Language::En).into_iter().find(|(path, _)| path.eq_ignore_ascii_case(name));
    let is_in_guidance = grandparent == "skills" && names.next() == Some("guidance");
    match (built_in, stem, parent) {
        (_, "skill", _) if parent.starts_with("studio-") || is_in_guidance => {
            Some(format!("skills/{parent}/SKILL.md"))
        }
        (_, _, "skills") if stem.starts_with("studio-") => Some(format!("skills/{stem}/SKILL.md")),
        (_, _, "sop" | "sops") => {
            Some(format!("sop/{}.md", stem.strip_prefix("sop-").unwrap_or(stem)))
        }
        (built_in, ..) => built_in.map(|(path, _)| path.into()),
    }
}

/// Whether a file at `destination` replaces a built-in text. A template does not count: unlike the
/// other built-in texts, it differs between the languages.
pub(super) fn hides_built_in(destination: &str) -> bool {
    matches!(built_in_texts(destination), [Some(english), Some(russian)] if english == russian)
}

/// Copies `file` to `destination`, unless other text is there. A template that the owner has not
/// edited is replaced.
pub(super) fn copy(old: &Dir, file: &Path, guidance: &Dir, destination: &str) -> Result<Status> {
    let bytes =
        read(old, file).and_then(|bytes| bytes.ok_or(Error::NotFound).at(display_name(file)))?;
    let target = format!("guidance/{destination}");
    let (folders, name) = destination.rsplit_once('/').unwrap_or(("", destination));
    let mut folder = guidance.reopen().at(&target)?;
    for name in folders.split_terminator('/') {
        let name = existing_spelling(&folder, name).at(&target)?;
        match folder.make_dir(&name) {
            Err(Error::Exists) => {}
            made => made.and_then(|()| folder.sync()).at(&target)?,
        }
        folder = folder.open_dir(&name).at(&target)?;
    }
    let name = existing_spelling(&folder, name).at(&target)?;
    let needs_copy = || {
        let is_template = |present: &[u8]| {
            !hides_built_in(destination)
                && built_in_texts(destination)
                    .iter()
                    .flatten()
                    .any(|text| text.as_bytes() == present)
        };
        match read(&folder, name.as_ref())? {
            Some(present) if present == bytes => Ok(false),
            Some(present) if !is_template(&present) => {
                let message = format!("{target} exists with other text, and is left as it is.");
                Err(Refusal::new(Code::AlreadyExists, message, ""))
            }
            _ => Ok(true),
        }
    };
    if !needs_copy()? {
        return Ok(Status::AlreadyThere);
    }
    let draft = found(folder.remove_file(DRAFT)).and_then(|_| {
        let mut file = folder.create(DRAFT)?;
        file.write_all(&bytes)?;
        file.sync()
    });
    let publish = |_| folder.rename(DRAFT, &folder, &name).and_then(|()| folder.sync()).at(&target);
    // The owner may have saved the file meanwhile.
    let outcome = draft.at(&target).and_then(|_| needs_copy()).and_then(publish);
    outcome.inspect_err(|_| drop(folder.remove_file(DRAFT)))?;
    Ok(Status::Imported)
}

/// The built-in text at `destination`, in each language.
fn built_in_texts(destination: &str) -> [Option<&'static str>; 2] {
    [Language::En, Language::Ru].map(|language| {
        let mut texts = built_in_files(language).into_iter();
        texts.find_map(|(path, text)| (path == destination).then_some(text))
    })
}

/// The name as the folder already spells it. Two spellings would make a module ambiguous.
fn existing_spelling(folder: &Dir, name: &str) -> Result<std::ffi::OsString, Error> {
    let mut names = folder.list()?.into_iter().map(|entry| entry.name);
    let existing =
        names.find(|other| display_name(other.as_ref()).to_lowercase() == name.to_lowercase());
    Ok(existing.unwrap_or_else(|| name.into()))
}

fn read(folder: &Dir, rel: &Path) -> Result<Option<Vec<u8>>> {
    let whole = |mut file: hermes_studio_sandbox::File| read_file(&mut file, display_name(rel));
    found(folder.open(rel)).at(display_name(rel))?.map(whole).transpose()
}
