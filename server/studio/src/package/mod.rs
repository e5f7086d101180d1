//! Writes the ZIP. Its bytes depend on nothing but its content: entries are sorted, stored without
//! compression, and carry a fixed time and mode. The policy decides what the content is.

mod sink;

use std::io::{self, Read, Seek, SeekFrom, Write};

use hermes_studio_policy::egress::delivery;
use hermes_studio_policy::egress::hidden::Cleared;
use hermes_studio_policy::egress::package::{Entry, Package, Source};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipArchive, ZipWriter};

use crate::disk::{At, File};
use crate::media::Edits;
use crate::prelude::*;
use crate::{hash, limits};

/// The last entry, which lists the hash of every other.
pub const SUMS: &str = "SHA256SUMS";

/// A ZIP that was written.
pub(crate) struct Archive {
    pub(crate) sha256: Digest,
    pub(crate) bytes: u64,
    /// One hash for the entries' names and the bytes that they were really made from.
    pub(crate) files: Digest,
    /// The names and hashes of the entries as they are packed.
    pub(crate) entries: qa::Fingerprint,
}

/// How the files of a package are cleaned.
pub(crate) struct Cleaner<'a> {
    /// By each file's path.
    pub(crate) edits: &'a BTreeMap<String, Edits>,
    pub(crate) cleared: &'a Cleared,
}

impl Cleaner<'_> {
    fn edits_of(&self, path: &str) -> Option<&Edits> {
        self.edits.get(path).filter(|it| !it.is_empty() && !self.cleared.as_is().contains(path))
    }
}

/// Writes the archive to `out`, which messages call `path`. Each file is hashed as it is packed,
/// and refused unless those are the bytes that the QA judged.
pub(crate) fn write(
    package: &Package,
    cleaner: &Cleaner<'_>,
    open: impl Fn(&Path) -> Result<File>,
    out: &mut File,
    path: &str,
) -> Result<Archive> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Stored)
        .last_modified_time(DateTime::DEFAULT)
        .unix_permissions(0o644);
    let (mut zip, mut packed) = (ZipWriter::new(sink::Sink::new(&mut *out)), Vec::new());
    let mut entries = Vec::new();
    for Entry { name, source, .. } in &package.entries {
        zip.start_file(name, options).map_err(io::Error::from).at(path)?;
        let mut cleaned = None;
        let sha256 = match source {
            Source::Generated(bytes) => zip.write_all(bytes).map(|()| hash::of(bytes)).at(path)?,
            Source::File(on_disk) => {
                let file = open(on_disk)?.take(limits::DELIVERABLE_BYTES + 1);
                let (sha256, _) = match cleaner.edits_of(name) {
                    None => hash::copy(file, &mut zip).at(path)?,
                    Some(edits) => {
                        let mut out = hash::Hashing::new(&mut zip);
                        let original = hash::copy(file, edits.applied_to(&mut out)).at(path)?;
                        cleaned = Some(out.finish());
                        original
                    }
                };
                delivery::check_packed(&package.judged, name, sha256).map(|()| sha256)?
            }
        };
        packed.push((name.as_str(), sha256));
        entries.push((name.clone(), cleaned.unwrap_or(sha256)));
    }
    let finish = || {
        let sums = sums(&entries);
        zip.start_file(SUMS, options)?;
        zip.write_all(sums.as_bytes())?;
        zip.set_comment(comment(hash::of(sums)))?;
        let out = zip.finish()?.finish()?;
        out.rewind()?;
        hash::copy(out, io::sink())
    };
    let (sha256, bytes) = finish().at(path)?;
    Ok(Archive { sha256, bytes, files: hash::of_list(packed), entries })
}

/// Whether `archive` says that it holds these entries. Only its last bytes are read.
pub(crate) fn holds(mut archive: File, entries: &qa::Fingerprint) -> bool {
    let comment = comment(hash::of(sums(entries)));
    let mut end = vec![0; comment.len()];
    let read =
        archive.seek(SeekFrom::End(-(end.len() as i64))).and_then(|_| archive.read_exact(&mut end));
    read.is_ok() && end == comment.as_bytes()
}

/// The names and hashes that an archive lists for its entries, if it is a package.
pub(crate) fn entries(archive: File) -> Option<qa::Fingerprint> {
    let (mut archive, mut sums) = (ZipArchive::new(archive).ok()?, String::new());
    archive.by_name(SUMS).ok()?.take(limits::FILE_BYTES).read_to_string(&mut sums).ok()?;
    let entry = |line: &str| {
        let (hash, name) = line.split_once("  ")?;
        Some((name.to_owned(), Digest::parse("hash", hash).ok()?))
    };
    sums.lines().map(entry).collect()
}

/// An archive's comment, which is its last bytes: the hash of its list of hashes.
pub fn comment(sums: Digest) -> String {
    format!("{SUMS} {sums}")
}

fn sums(entries: &qa::Fingerprint) -> String {
    entries.iter().map(|(name, sha256)| format!("{sha256}  {name}\n")).collect()
}
