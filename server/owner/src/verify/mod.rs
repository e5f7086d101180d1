//! Checks a package: that every byte of the archive is accounted for, and every file is as listed.

mod content;
mod directory;
mod unpack;

use std::collections::BTreeSet;
use std::io::{Read, Seek, SeekFrom};

use hermes_studio_core::disk::At;
use hermes_studio_core::findings::Finding;
use hermes_studio_core::package::SUMS;
use hermes_studio_core::{hash, limits};
use hermes_studio_policy::egress::files::{self, FileFault};
use hermes_studio_policy::{Digest, Result, Section};
use serde::Serialize;
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use self::directory::{Directory, Entry};
use self::unpack::{DEFLATED, STORED, unpack};

/// The deliverables, and the four files beside them.
const ARCHIVE_FILES: u64 = limits::DELIVERY_FILES as u64 + 4;
const CONTENT_BYTES: u64 = limits::DELIVERY_BYTES + 3 * limits::FILE_BYTES;
/// The content, and room for the headers.
const ARCHIVE_BYTES: u64 = CONTENT_BYTES + limits::FILE_BYTES;

/// What the check of a package found.
#[derive(Default, Serialize)]
pub struct Verification {
    pub(crate) passed: bool,
    pub(crate) problems: Vec<Finding>,
    pub(crate) warnings: Vec<Finding>,
    pub(crate) sha256: Option<Digest>,
    pub(crate) bytes: Option<u64>,
    /// The package's `project.json`, as it is.
    pub(crate) project: Value,
    pub(crate) files: Vec<File>,
}

/// Checks the package in `archive`, whose file is called `file_name`. It needs no studio.
///
/// An archive that has no readable directory, or that declares more than the limits allow, is
/// refused before any entry is read. `progress` is given each entry's name.
pub fn verify_package(
    mut archive: impl Read + Seek,
    file_name: &str,
    mut progress: impl FnMut(&str),
) -> Result<Verification> {
    let size = archive.seek(SeekFrom::End(0)).at(file_name)?;
    within("The archive", size, ARCHIVE_BYTES, "bytes")?;
    let directory = Directory::read(&mut archive, size)?;
    check_limits(&directory.entries)?;

    let mut verifier = Verifier::default();
    for entry in &directory.entries {
        progress(&name_of(entry));
        verifier.check_entry(&mut archive, entry).at(file_name)?;
    }
    verifier.check_start(directory.start, "the directory");
    if directory.trailing > 0 {
        let message = format!("{} bytes follow the end of the archive.", directory.trailing);
        verifier.problems.push(Finding::new("hidden_data", message));
    }
    archive.rewind().at(file_name)?;
    let sha256 = hash::of_stream(archive.take(size)).at(file_name)?;
    let project = verifier.check_content(&directory.comment, file_name, sha256);

    let Verifier { problems, warnings, files, .. } = verifier;
    let (passed, sha256, bytes) = (problems.is_empty(), Some(sha256), Some(size));
    Ok(Verification { passed, problems, warnings, sha256, bytes, project, files })
}

#[derive(Default)]
struct Verifier {
    problems: Vec<Finding>,
    warnings: Vec<Finding>,
    files: Vec<File>,
    folders: Vec<String>,
    /// Names as a file system that ignores case would see them.
    collision_keys: BTreeSet<String>,
    /// Whether the last entry had no local header, which leaves its end unknown.
    end_unknown: bool,
    /// Where the entries so far end.
    position: u64,
}

/// An entry of the archive.
#[derive(Serialize)]
pub(crate) struct File {
    pub(crate) name: String,
    #[serde(rename = "bytes")]
    pub(crate) size: u64,
    /// `None` if it could not be read.
    #[serde(rename = "sha256")]
    digest: Option<Digest>,
    /// The content, which is kept only for the list of hashes and for `project.json`.
    #[serde(skip)]
    bytes: Vec<u8>,
}

impl Verifier {
    fn check_entry(
        &mut self,
        archive: &mut (impl Read + Seek),
        entry: &Entry,
    ) -> std::io::Result<()> {
        let (name, header) = (name_of(entry), &entry.header);
        let is_folder = name.ends_with('/');
        self.check_name(&name, entry);

        let last = name.rsplit('/').next().unwrap_or_default();
        let keep = last == SUMS || last == Section::Project.path();
        let (mut digest, mut bytes) = (None, Vec::new());
        let overlaps = !self.check_start(entry.offset, &format!("\"{name}\""));
        let local = entry.local(archive)?;
        self.end_unknown = local.is_none();
        if local.as_ref().is_none_or(|local| !local.agrees) {
            self.problem("header_mismatch", &name, "has a local header that disagrees with the directory, so unpackers may differ on it");
        }
        if let Some(local) = local {
            self.position = self.position.max(local.end);
            if local.has_hidden_data || header.has_hidden_data || is_folder && header.size > 0 {
                let words = "carries a comment, an extra field or data that does not belong there";
                self.problem("hidden_data", &name, words);
            }
            if header.flags & 1 != 0 || !matches!(header.method, STORED | DEFLATED) {
                let words = "is encrypted, or compressed by a method other than deflate";
                self.problem("unreadable", &name, words);
            } else if !overlaps {
                let unpacked = unpack(archive, entry, local.data, keep)?;
                if !unpacked.is_intact {
                    let words = "does not have the size or checksum that the directory states";
                    self.problem("damaged", &name, words);
                }
                (digest, bytes) = (Some(unpacked.digest), unpacked.bytes);
            }
        }
        match is_folder {
            true => self.folders.push(name),
            false => self.files.push(File { name, size: header.size, digest, bytes }),
        }
        Ok(())
    }

    fn check_name(&mut self, name: &str, entry: &Entry) {
        let (path, expected_type) = match name.strip_suffix('/') {
            Some(folder) => (folder, 0o040_000),
            None => (name, 0o100_000),
        };
        if let Some(fault @ FileFault::UnsafeName) = files::fault_in_name(path) {
            self.problem(fault.code(), name, &fault.to_string());
        }
        if ![0, expected_type].contains(&(entry.mode & 0o170_000)) || entry.mode & 0o6000 != 0 {
            let words = "would be unpacked as a link, a special file or a set-id program";
            self.problem("not_a_plain_file", name, words);
        }
        if !self.collision_keys.insert(files::collision_key(path)) {
            let words =
                "is in the archive more than once, if letter case and Unicode form are ignored";
            self.problem("duplicate", name, words);
        }
    }

    /// Checks that `what` begins just where the last entry ended. False if it begins earlier.
    fn check_start(&mut self, offset: u64, what: &str) -> bool {
        let (code, message) = match offset.checked_sub(self.position) {
            Some(gap) if gap == 0 || self.end_unknown => return true,
            Some(gap) => ("hidden_data", format!("{gap} bytes before {what} belong to no entry.")),
            None => ("overlap", format!("The entry before {what} runs into it.")),
        };
        self.problems.push(Finding::new(code, message));
        offset > self.position
    }

    /// Records a problem with the entry `name`. `words` continue a sentence that starts with it.
    fn problem(&mut self, code: &'static str, name: &str, words: &str) {
        self.problems.push(Finding::new(code, format!("\"{name}\" {words}.")));
    }
}

fn check_limits(entries: &[Entry]) -> Result<()> {
    let files = entries.iter().filter(|entry| !entry.header.name.ends_with(b"/"));
    within("The archive", files.count() as u64, ARCHIVE_FILES, "files")?;
    for entry in entries {
        let name = format!("\"{}\"", name_of(entry));
        within(&name, entry.header.size, limits::DELIVERABLE_BYTES, "bytes")?;
    }
    let total = entries.iter().map(|entry| entry.header.size).sum();
    within("The archive's content", total, CONTENT_BYTES, "bytes")
}

fn within(what: &str, size: u64, limit: u64, unit: &str) -> Result<()> {
    let hint = "No package is that large, so nothing was unpacked.";
    limits::within(what, size, limit, unit, hint)
}

/// The entry's name as NFC. A package that was repacked on macOS may have another form.
fn name_of(entry: &Entry) -> String {
    String::from_utf8_lossy(&entry.header.name).nfc().collect()
}
