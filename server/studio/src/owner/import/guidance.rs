//! Recognises guidance by its file name, and copies it in.

use std::io::Write;
use std::path::Path;

use hermes_studio_policy::inventory::display_name;
use hermes_studio_policy::records::Language;
use hermes_studio_policy::{Code, Refusal, Result};
use hermes_studio_sandbox::{Dir, Error};

use super::report::Status;
use crate::disk::{At, found, read_whole};
use crate::guidance::built_in_files;

/// A copy is written under this name, which the server does not see, and renamed when whole.
const DRAFT: &str = ".importing";

/// The path under `guidance/` for a file of this name, if it is guidance.
pub(super) fn destination(file: &Path) -> Option<String> {
    let path = display_name(file).to_lowercase();
    let mut names = path.rsplit('/');
    let [name, parent, above] = [(); 3].map(|()| names.next().unwrap_or_default());
    let stem = name.strip_suffix(".md").filter(|_| !name.starts_with('.'))?;
    let top =
        built_in_files(Language::En).into_iter().find(|(path, _)| path.eq_ignore_ascii_case(name));
    let is_own_skill = above == "skills" && names.next() == Some("guidance");
    match (top, stem, parent) {
        (_, "skill", _) if parent.starts_with("studio-") || is_own_skill => {
            Some(format!("skills/{parent}/SKILL.md"))
        }
        (_, _, "skills") if stem.starts_with("studio-") => Some(format!("skills/{stem}/SKILL.md")),
        (_, _, "sop" | "sops") => {
            Some(format!("sop/{}.md", stem.strip_prefix("sop-").unwrap_or(stem)))
        }
        (top, ..) => top.map(|(path, _)| path.into()),
    }
}

/// Whether a file at this place stands in for a built-in text that is no mere template.
pub(super) fn hides_built_in(place: &str) -> bool {
    matches!(built_in(place), [Some(english), Some(russian)] if english == russian)
}

/// Copies `file` to `place`, unless other text is there. A template that the owner has not
/// touched is not theirs, and gives way.
pub(super) fn copy(old: &Dir, file: &Path, guidance: &Dir, place: &str) -> Result<Status> {
    let bytes =
        read(old, file).and_then(|bytes| bytes.ok_or(Error::NotFound).at(display_name(file)))?;
    let target = format!("guidance/{place}");
    let (folders, name) = place.rsplit_once('/').unwrap_or(("", place));
    let mut folder = guidance.reopen().at(&target)?;
    for name in folders.split_terminator('/') {
        let name = spelling(&folder, name).at(&target)?;
        match folder.make_dir(&name) {
            Err(Error::Exists) => {}
            made => made.and_then(|()| folder.sync()).at(&target)?,
        }
        folder = folder.open_dir(&name).at(&target)?;
    }
    let name = spelling(&folder, name).at(&target)?;
    let is_free = || {
        let is_template = |present: &[u8]| {
            !hides_built_in(place)
                && built_in(place).iter().flatten().any(|text| text.as_bytes() == present)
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
    if !is_free()? {
        return Ok(Status::AlreadyThere);
    }
    let draft = || {
        found(folder.remove_file(DRAFT))?;
        let mut draft = folder.create(DRAFT)?;
        draft.write_all(&bytes)?;
        draft.sync()
    };
    let publish = |_| folder.rename(DRAFT, &folder, &name).and_then(|()| folder.sync()).at(&target);
    // The owner may have saved the file meanwhile.
    let outcome = draft().at(&target).and_then(|()| is_free()).and_then(publish);
    outcome.inspect_err(|_| drop(folder.remove_file(DRAFT)))?;
    Ok(Status::Imported)
}

fn built_in(place: &str) -> [Option<&'static str>; 2] {
    [Language::En, Language::Ru].map(|language| {
        let mut texts = built_in_files(language).into_iter();
        texts.find_map(|(path, text)| (path == place).then_some(text))
    })
}

/// The name as the folder already spells it. Two spellings would make a module ambiguous.
fn spelling(folder: &Dir, name: &str) -> Result<std::ffi::OsString, Error> {
    let mut names = folder.list()?.into_iter().map(|entry| entry.name);
    let existing =
        names.find(|other| display_name(other.as_ref()).to_lowercase() == name.to_lowercase());
    Ok(existing.unwrap_or_else(|| name.into()))
}

fn read(folder: &Dir, rel: &Path) -> Result<Option<Vec<u8>>> {
    let whole = |mut file: hermes_studio_sandbox::File| read_whole(&mut file, display_name(rel));
    found(folder.open(rel)).at(display_name(rel))?.map(whole).transpose()
}
