//! `project_files`, for a project's own files: `list`, `add` and `view`.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use hermes_studio_policy::authority::objections::StudioVerdicts;
use hermes_studio_policy::authority::verdicts::Decision;
use hermes_studio_policy::confine::uploads::{self, FileRole};
use hermes_studio_policy::gates::{self, NewFile};
use hermes_studio_policy::model::inventory::display_name;
use hermes_studio_policy::model::records::FeedbackLog;
use unicode_normalization::UnicodeNormalization;

use super::inspect;
use super::prelude::*;
use super::view::{self, Content};
use crate::disk::At;
use crate::findings::{Warning, not_found};
use crate::inbox::Upload;

use crate::media::{self, Header};
use crate::{file_names, hash};

/// How many files one listing describes, since each is read for its hash and its header.
pub(super) const LISTED: usize = 100;

#[derive(Serialize)]
pub struct FileEntry {
    /// Its path beneath the folder of its role.
    pub name: String,
    pub role: FileRole,
    pub bytes: u64,
    /// `None` if the file is not one that can be read.
    pub sha256: Option<Digest>,
    #[serde(flatten)]
    pub header: Header,
    pub verdict: Option<FileVerdict>,
}

/// The verdict that stands on a file's bytes.
#[derive(Serialize)]
pub struct FileVerdict {
    pub id: String,
    pub decision: Option<Decision>,
    pub authority: Authority,
    pub reason: String,
}

pub struct FileList {
    /// Some of the files, from the offset that was asked for.
    pub files: Vec<FileEntry>,
    pub total: usize,
    /// The library has none.
    pub revision: Option<Revision>,
}

#[derive(Serialize)]
pub struct AddedFile {
    #[serde(flatten)]
    pub file: FileEntry,
    pub qa: qa::Status,
    pub warnings: Vec<Warning>,
}

pub struct ViewedFile {
    pub file: FileEntry,
    /// The line that makes Hermes send the file to the owner.
    pub attach: String,
    pub content: Content,
}

/// A file's role, and its path on disk from the project's folder.
type Located = (FileRole, PathBuf);

pub fn list_files(
    studio: &Studio,
    slug: &Slug,
    role: Option<FileRole>,
    offset: usize,
) -> Result<FileList> {
    let project = studio.read(slug)?;
    let all = files_of(&project, role)?;
    let part = Vec::from_iter(all.iter().skip(offset).take(LISTED).cloned());
    let (files, revision) = (describe(&project, &part)?, Some(project.revision()?.clone()));
    Ok(FileList { files, total: all.len(), revision })
}

/// Copies a file from an inbox, in a stream. A repeat finds the same bytes there, so it never
/// relies on a receipt.
pub fn add_file(
    studio: &Studio,
    slug: &Slug,
    role: FileRole,
    source: &str,
    name: Option<&str>,
) -> Result<Committed<AddedFile>> {
    let upload = Upload::find(studio.inboxes(), source)?;
    let name = file_names::stored_name(role, name, &upload.rel)?;
    let call = Call::new("project_files add");
    let (mut tx, path) =
        (studio.begin(slug, call, CachedHashes::All)?, gates::path_for(role, &name));
    let mut file = upload.open()?;
    let meta = file.meta();
    uploads::check_size(role, meta.size)?;
    let header = media::header(&mut file);
    let warnings = match role {
        FileRole::Deliverable => inspect::upload(&display_name(&path), &mut file).at(source)?,
        _ => Vec::new(),
    };
    io::Seek::rewind(&mut file).at(source)?;

    // A file whose name is taken is only compared, so a repeat needs no room on the disk.
    let whole = file.take(meta.size + 1);
    let is_taken = match tx.exists(&path) {
        // Something is in the place of a folder. The gate says what.
        Err(refusal) if refusal.code == Code::UnsafePath => true,
        exists => exists?,
    };
    let (sha256, bytes) = match is_taken {
        true => hash::copy(whole, io::sink()).at(source)?,
        false => tx.stage_file(&path, whole)?,
    };
    upload.check_unchanged(meta, bytes)?;
    let permit = gates::add_file(tx.project(), role, &NewFile { name: &name, bytes, sha256 })?;
    let mut files = [FileEntry { name, role, bytes, sha256: Some(sha256), header, verdict: None }];
    add_verdicts(&tx, &mut files)?;
    let [file] = files;
    tx.run(|_| Ok(permit), |tx| Ok(AddedFile { file, qa: tx.qa_status()?, warnings }))
}

/// Without a `role`, a deliverable comes before a reference of the same name, and that before a
/// withheld file.
pub fn view_file(
    studio: &Studio,
    slug: &Slug,
    role: Option<FileRole>,
    name: &str,
) -> Result<ViewedFile> {
    limits::filled("name", name, limits::NOTE_CHARS)?;
    let project = studio.read(slug)?;
    let all = files_of(&project, role)?;
    let wanted: String =
        Section::parse(name).map_or(name.trim(), |kind| kind.path()).nfc().collect();
    let is_wanted = |(_, path): &&Located| display_name(path) == wanted || name_of(path) == wanted;
    let Some(located @ (_, path)) = all.iter().find(is_wanted) else {
        let hint = "project_files lists the names. read_project gives the working documents.";
        return Err(not_found("file", name, all.iter().map(|(_, path)| name_of(path)), hint));
    };
    let mut opened = project.open(path)?;
    let file = describe(&project, std::slice::from_ref(located))?.remove(0);
    let is_work = file.role != FileRole::Reference;
    let content = view::content(&mut *opened, &file.name, file.bytes, &file.header, is_work)?;
    let attach = attach(&studio.absolute(slug, &path.to_string_lossy()));
    Ok(ViewedFile { file, attach, content })
}

/// The line in an answer that makes Hermes send the file at this absolute path.
pub(super) fn attach(path: &str) -> String {
    format!("MEDIA:{path}")
}

/// The path beneath the folder of the file's role.
pub(super) fn name_of(path: &Path) -> String {
    display_name(&path.iter().skip(1).collect::<PathBuf>())
}

fn files_of(project: &Project<'_>, only: Option<FileRole>) -> Result<Vec<Located>> {
    let mut all = Vec::new();
    for (role, folder) in FileRole::IN_PROJECT {
        if only.is_none_or(|only| only == role) {
            all.extend(project.paths_under(folder)?.into_iter().map(|path| (role, path)));
        }
    }
    Ok(all)
}

fn describe(project: &Project<'_>, located: &[Located]) -> Result<Vec<FileEntry>> {
    let mut files = Vec::new();
    for (role, path) in located {
        let (sha256, meta) = (project.hash_of_file(path)?, project.stat(path)?);
        // A section of an unfinished commit is in the inventory, and may not be on disk yet.
        let listed = project.inventory()?.files.iter().find(|file| file.on_disk == *path);
        let header = sha256.and(meta).map(|_| project.open(path).map(media::header)).transpose()?;
        let bytes = listed.map(|file| file.bytes).or(meta.map(|meta| meta.size)).unwrap_or(0);
        let name = name_of(path);
        let header = header.unwrap_or_default();
        files.push(FileEntry { name, role: *role, bytes, sha256, header, verdict: None });
    }
    add_verdicts(project, &mut files).map(|()| files)
}

fn add_verdicts(project: &Project<'_>, files: &mut [FileEntry]) -> Result<()> {
    let (studio, log) = (StudioVerdicts::beside(project)?, project.list::<FeedbackLog>()?.verdicts);
    let hashes: BTreeSet<_> = files.iter().filter_map(|file| file.sha256).collect();
    let standing = studio.on(&project.slug, project.client()?.as_ref(), &log, &hashes);
    for file in files {
        file.verdict =
            file.sha256.and_then(|bytes| standing.get(&bytes)).map(|verdict| FileVerdict {
                id: verdict.id.clone(),
                decision: verdict.item.decision,
                authority: verdict.authority(),
                reason: verdict.item.reason.clone(),
            });
    }
    Ok(())
}
