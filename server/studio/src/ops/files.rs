//! `project_files`, for a project's own files: `list` and `view`.

use super::prelude::*;
use super::takes::{KnownTake, ShownTake, known_takes};
use super::view::{self, Content};
use crate::media::{self, Header};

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
    #[serde(flatten)]
    pub take: Option<ShownTake>,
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

pub struct ViewedFile {
    pub file: FileEntry,
    /// The line that makes Hermes send the file to the owner.
    pub attach: String,
    /// For a take, the text that made it.
    pub prompt: Option<String>,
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

pub fn view_file(
    studio: &Studio,
    slug: &Slug,
    role: Option<FileRole>,
    name: &str,
) -> Result<ViewedFile> {
    let project = studio.read(slug)?;
    let located = locate(&project, role, name)?;
    let (path, mut opened) = (located.1.clone(), project.open(&located.1)?);
    let file = describe(&project, &[located])?.remove(0);
    let is_work = file.role != FileRole::Reference;
    let content = view::content(&mut *opened, &file.name, file.bytes, &file.header, is_work)?;
    let attach = attach(&studio.absolute(slug, &path.to_string_lossy()));
    // A chosen take is also a deliverable of the same name, and is found as that first.
    let known = match known_takes(&project) {
        Err(_) if file.role != FileRole::Take => Vec::new(),
        known => known?,
    };
    let take = KnownTake::find(&known, &file.name, file.sha256);
    let prompt = take.map(|take| take.prompt(&project)).transpose()?.flatten();
    Ok(ViewedFile { file, attach, prompt, content })
}

/// The file that a caller names. Without a `role`, the roles are tried in the order of
/// [`FileRole::IN_PROJECT`].
pub(super) fn locate(project: &Project<'_>, role: Option<FileRole>, name: &str) -> Result<Located> {
    limits::filled("name", name, limits::NOTE_CHARS)?;
    let all = files_of(project, role)?;
    let wanted: String =
        Section::parse(name).map_or(name.trim(), |kind| kind.path()).nfc().collect();
    let is_wanted = |(_, path): &&Located| display_name(path) == wanted || name_of(path) == wanted;
    all.iter().find(is_wanted).cloned().ok_or_else(|| {
        let hint = "project_files lists the names. read_project gives the working documents.";
        not_found("file", name, all.iter().map(|(_, path)| name_of(path)), hint)
    })
}

/// The line in an answer that makes Hermes send the file at this absolute path.
pub(super) fn attach(path: &str) -> String {
    // Unquoted, a path may end at a space or a quotation mark.
    let is_cut = path.contains(|c: char| c.is_whitespace() || "\"'`".contains(c));
    let quote = ["\"", "'"].into_iter().find(|quote| is_cut && !path.contains(quote)).unwrap_or("");
    // These would go as photos, which Telegram recompresses.
    let extension = path.rsplit('.').next().unwrap_or_default().to_lowercase();
    let is_photo = ["jpg", "jpeg", "png", "webp", "gif"].contains(&&*extension);
    format!("MEDIA:{quote}{path}{quote}{}", if is_photo { " [[as_document]]" } else { "" })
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
        let header = header.unwrap_or_default();
        files.push(FileEntry { header, ..FileEntry::new(name_of(path), *role, bytes, sha256) });
    }
    complete(project, &mut files).map(|()| files)
}

/// Adds the verdict that stands on each file, and what is known of each take.
pub(super) fn complete(project: &Project<'_>, files: &mut [FileEntry]) -> Result<()> {
    let hashes = files.iter().filter_map(|file| file.sha256).collect();
    let standing = StudioVerdicts::beside(project)?.on(project, &hashes)?;
    let has_takes = files.iter().any(|file| file.role == FileRole::Take);
    let takes = if has_takes { known_takes(project)? } else { Vec::new() };
    for file in files {
        file.verdict = file.sha256.and_then(|it| standing.get(&it)).map(FileVerdict::of);
        file.take = (file.role == FileRole::Take).then(|| {
            let known = KnownTake::find(&takes, &file.name, file.sha256);
            known.map(|known| known.shown.clone()).unwrap_or_default()
        });
    }
    Ok(())
}

impl FileEntry {
    pub(super) fn new(name: String, role: FileRole, bytes: u64, sha256: Option<Digest>) -> Self {
        Self { name, role, bytes, sha256, header: Header::default(), verdict: None, take: None }
    }
}

impl FileVerdict {
    pub(super) fn of(verdict: &Verdict) -> Self {
        let (id, reason) = (verdict.id.clone(), verdict.item.reason.clone());
        Self { id, decision: verdict.item.decision, authority: verdict.authority(), reason }
    }
}
