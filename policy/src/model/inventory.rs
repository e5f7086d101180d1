//! The files that make up a project's revision, with their hashes.

use unicode_normalization::UnicodeNormalization;

use crate::egress::files::Flaw;
use crate::prelude::*;

/// The folder of a project whose files go to the client.
pub const DELIVERABLES: &str = "deliverables";
/// The folder of a project that holds what was withdrawn from the deliverables.
pub const WITHHELD: &str = "withheld";
/// The folder of a project that holds its packages.
pub const EXPORTS: &str = "exports";
/// The folder of a project whose files are there to work from, and never leave.
pub const REFERENCES: &str = "references";
/// The folder of a project for the tries at its shots. One leaves only once it is chosen.
pub const TAKES: &str = "takes";
/// The folder of a project that has a record of each of its packages.
pub const PACKAGES: &str = "packages";
/// The folder of an imported project for the files that have no place in it. Nothing reads them.
pub const IMPORTED: &str = "imported";
/// The folders of a project whose files history keeps.
pub const KEPT_FOLDERS: [&str; 4] = [DELIVERABLES, REFERENCES, WITHHELD, TAKES];

/// A project's sections and deliverables at one moment.
pub struct Inventory {
    /// Sorted by their names on disk.
    pub files: Vec<FileInfo>,
    /// What other programs left among the deliverables. It is ignored.
    pub skipped: Vec<String>,
    pub revision: Revision,
}

/// One file of an inventory.
#[derive(Clone)]
pub struct FileInfo {
    /// The path from the project's folder, as [`display_name`] gives it.
    pub path: String,
    /// The same path, as it is spelt on disk.
    pub on_disk: PathBuf,
    pub bytes: u64,
    pub modified_ns: i128,
    /// The hash of the bytes or, if the file has a flaw, of its metadata.
    pub digest: Digest,
    pub flaw: Option<Flaw>,
}

/// A name on disk as callers see it: NFC, with U+FFFD for what is not UTF-8.
pub fn display_name(on_disk: &Path) -> String {
    on_disk.to_string_lossy().nfc().collect()
}

/// Whether the file at this path is copied into the package: a deliverable, or the brief.
pub fn leaves(path: &str) -> bool {
    match Section::at(path) {
        Some(section) => section.in_package() && section.is_document(),
        None => path.split('/').next() == Some(DELIVERABLES),
    }
}

/// One hash for the names and hashes of these files, whatever their order.
pub fn hash_of_files(files: &[FileInfo]) -> Digest {
    hash::of_list(by_path(files.iter()))
}

impl FileInfo {
    /// Whether it is under `deliverables/`.
    pub fn is_deliverable(&self) -> bool {
        self.path.split('/').next() == Some(DELIVERABLES)
    }

    /// The hash of the bytes, if they were read.
    pub fn sha256(&self) -> Option<Digest> {
        self.flaw.is_none().then_some(self.digest)
    }

    /// What a verdict calls it: a document's kind, or else its path.
    pub fn target(&self) -> &str {
        Section::at(&self.path).map_or(&self.path, |section| section.name())
    }
}

impl Inventory {
    /// Sorts the files, and works out their revision.
    pub fn new(mut files: Vec<FileInfo>, skipped: Vec<String>) -> Self {
        files.sort_by(|a, b| a.on_disk.as_os_str().cmp(b.on_disk.as_os_str()));
        // 96 bits are plenty to tell states apart, and the agent has to repeat them.
        let revision = Revision::new(&hash_of_files(&files).to_string()[..24]);
        Self { files, skipped, revision }
    }

    /// The file at this NFC path.
    pub fn get(&self, path: &str) -> Option<&FileInfo> {
        self.files.iter().find(|file| file.path == path)
    }

    /// The files under `deliverables/`, with any that have a flaw.
    pub fn deliverables(&self) -> impl Iterator<Item = &FileInfo> {
        self.files.iter().filter(|file| file.is_deliverable())
    }

    /// The size of all the deliverables.
    pub fn delivered_bytes(&self) -> u64 {
        self.deliverables().fold(0, |sum, file| sum.saturating_add(file.bytes))
    }

    /// The files that would be copied into the package.
    pub fn leaving(&self) -> impl Iterator<Item = &FileInfo> {
        self.files.iter().filter(|file| leaves(&file.path))
    }

    /// The documents that exist, in the order of the section table.
    pub fn documents(&self) -> impl Iterator<Item = (Section, &FileInfo)> {
        let kinds = Section::ALL.iter().filter(|section| section.is_document());
        kinds.filter_map(|kind| Some((*kind, self.get(kind.path())?)))
    }

    /// Everything that a verdict can be about.
    pub fn targets(&self) -> impl Iterator<Item = &str> {
        let is_target = |file: &&FileInfo| Section::at(&file.path).is_none_or(Section::is_document);
        self.files.iter().filter(is_target).map(FileInfo::target)
    }

    /// The document or deliverable that a caller means by a kind, `deliverables/<name>` or `<name>`.
    pub fn find(&self, target: &str) -> Option<&FileInfo> {
        let kind = Section::parse(target).filter(|section| section.is_document());
        let target: String = target.nfc().collect();
        let named = |path: &str| self.get(path).filter(|file| file.is_deliverable());
        kind.and_then(|kind| self.get(kind.path()))
            .or_else(|| named(&target))
            .or_else(|| named(&format!("{DELIVERABLES}/{target}")))
    }

    /// The present hash of a verdict's target.
    pub fn hash_of(&self, target: &str) -> Option<Digest> {
        self.find(target).map(|file| file.digest)
    }

    /// What a QA judges: the deliverables, and every document but the journal.
    pub fn judged(&self) -> qa::Fingerprint {
        let is_judged = |file: &&FileInfo| {
            file.is_deliverable() || Section::at(&file.path).is_some_and(Section::is_judged)
        };
        let files = by_path(self.files.iter().filter(is_judged));
        files.into_iter().map(|(path, digest)| (path.to_owned(), digest)).collect()
    }

    /// The file at this path on disk, or all that are under it.
    pub fn under(&self, path: &Path) -> Vec<FileInfo> {
        self.files.iter().filter(|file| file.on_disk.starts_with(path)).cloned().collect()
    }

    /// When any of the files last changed.
    pub fn updated_ns(&self) -> i128 {
        self.files.iter().map(|file| file.modified_ns).max().unwrap_or_default()
    }

    /// The inventory after `files` have replaced what is at or under `path`.
    pub fn replacing(&self, path: &Path, mut files: Vec<FileInfo>) -> Self {
        files.extend(self.files.iter().filter(|file| !file.on_disk.starts_with(path)).cloned());
        Self::new(files, self.skipped.clone())
    }
}

/// An order that does not depend on the Unicode form of the names on disk.
fn by_path<'a>(files: impl Iterator<Item = &'a FileInfo>) -> Vec<(&'a str, Digest)> {
    let mut files: Vec<_> = files.map(|file| (file.path.as_str(), file.digest)).collect();
    files.sort_unstable();
    files
}
