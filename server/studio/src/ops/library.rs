//! `project_files`, for the role `knowledge`: the library, which the owner fills from the chat.

use hermes_studio_policy::confine::uploads;
use hermes_studio_policy::gates::NewFile;

use super::files::{FileEntry, FileList, LISTED};
use super::prelude::*;
use crate::disk::read_up_to;
use crate::inbox::Upload;
use crate::knowledge::{FileText, Format, Unreadable};
use crate::{file_names, hash};

#[derive(Serialize)]
pub struct AddedKnowledge {
    #[serde(flatten)]
    pub file: FileEntry,
    /// How many entries a search gets from it.
    pub entries: usize,
    /// What part of it is left out, and why.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    pub changed: bool,
}

#[derive(Serialize)]
pub struct Forgotten {
    pub name: String,
    pub role: FileRole,
    pub changed: bool,
}

pub fn list_library(studio: &Studio, offset: usize) -> Result<FileList> {
    studio.check_folders()?;
    let (shared, mut files) = (&studio.store.shared, Vec::new());
    let mut all = shared.library()?;
    all.retain(|(name, _)| !name.starts_with('.'));
    for (name, meta) in all.iter().skip(offset).take(LISTED) {
        files.push(entry(name.clone(), meta.size, shared.library_hash(name).unwrap_or_default()));
    }
    Ok(FileList { files, total: all.len(), revision: None })
}

/// With `replace`, a file that has the name is left to history.
pub fn add_knowledge(
    studio: &Studio,
    source: &str,
    name: Option<&str>,
    replace: bool,
) -> Result<AddedKnowledge> {
    let upload = Upload::find(studio.inboxes(), source)?;
    let name = file_names::stored_name(FileRole::Knowledge, name, &upload.rel)?;
    let format = Format::of_name(&name).map_err(|cause| unreadable(&name, cause.into()))?;
    let library = studio.lock_folder(Subject::Library)?;
    let mut file = upload.open()?;
    let meta = file.meta();
    uploads::check_size(FileRole::Knowledge, meta.size)?;
    let bytes = read_up_to(&mut file, source, format.byte_limit())?;
    upload.check_unchanged(meta, bytes.len() as u64)?;
    let counted = FileText::read(&bytes, format).and_then(|text| Ok(text.count()?));
    let (entries, problem) = counted.map_err(|cause| unreadable(&name, cause))?;

    let (shared, sha256) = (&studio.store.shared, hash::of(&bytes));
    let mut names: Vec<_> = shared.library()?.into_iter().map(|(name, _)| name).collect();
    names.retain(|other| !replace || *other != name);
    let new = NewFile { name: &name, bytes: meta.size, sha256 };
    let permit = gates::add_to_library(&names, shared.library_hash(&name)?, &new)?;
    let changed = library.commit(permit, Call::new("project_files add"), &bytes)?;
    studio.knowledge.rescan();
    let problem = problem.map(|cause| format!("{name} {cause}."));
    Ok(AddedKnowledge { file: entry(name, meta.size, Some(sha256)), entries, problem, changed })
}

/// Takes a file out of the search. It is kept in the library's folder, under a hidden name.
pub fn forget(studio: &Studio, name: &str) -> Result<Forgotten> {
    limits::filled("name", name, limits::NOTE_CHARS)?;
    let name: String = file_names::without_folder(FileRole::Knowledge, name.trim()).nfc().collect();
    let (library, shared) = (studio.lock_folder(Subject::Library)?, &studio.store.shared);
    let names = shared.library()?.into_iter().map(|(name, _)| name);
    let (hidden, visible): (Vec<_>, Vec<_>) = names.partition(|name| name.starts_with('.'));
    let present =
        visible.contains(&name).then(|| shared.library_hash(&name)).transpose()?.flatten();
    if let Some(sha256) = present {
        library.commit(gates::forget(&name, sha256), Call::new("project_files forget"), &[])?;
    } else if !hidden.iter().any(|hidden| gates::is_forgotten(hidden, &name)) {
        let hint = "project_files with the role \"knowledge\" lists the library. To take a file out \
                    of a delivery, withdraw it with project_delivery.";
        return Err(not_found("file in the library called", &name, visible, hint));
    }

    studio.knowledge.rescan();
    Ok(Forgotten { name, role: FileRole::Knowledge, changed: present.is_some() })
}

fn unreadable(name: &str, cause: Unreadable) -> Refusal {
    let hint = "A search would find nothing in it. Tell the owner the cause and ask for the file \
                again, or add it to a project as a reference instead.";
    cause.refusal(name, hint)
}

fn entry(name: String, bytes: u64, sha256: Option<Digest>) -> FileEntry {
    FileEntry::new(name, FileRole::Knowledge, bytes, sha256)
}
