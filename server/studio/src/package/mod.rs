//! The ZIP. Its bytes depend on nothing but its content: entries are sorted, stored without
//! compression, and carry a fixed time and mode.

mod qa_text;
mod sink;
mod verify;

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use hermes_studio_policy::{Code, Digest, Refusal, Section, delivery, limits, qa};
use serde_json::json;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

pub(crate) use self::qa_text::{check_name, outcome_name, qa_text};
pub use self::verify::verify_package;
use crate::hash;
use crate::store::disk::{At, File};
use crate::store::records::{self, Format, QaRecord};
use crate::store::{EXPORTS, Project};

const SUMS: &str = "SHA256SUMS";

/// What a project's package holds.
pub(crate) struct Plan {
    /// Sorted by name.
    entries: Vec<Entry>,
    judged: qa::Fingerprint,
    sums: String,
}

struct Entry {
    name: String,
    digest: Digest,
    source: Source,
}

enum Source {
    /// Written from the records, never from a file that could have been edited.
    Made(Vec<u8>),
    /// A file that the QA judged, by its name on disk.
    Judged(PathBuf),
}

impl Plan {
    /// Lists the content of a project that has a QA. It reads no deliverable.
    pub(crate) fn new(project: &Project<'_>) -> Result<Self, Refusal> {
        let manifest = project.manifest()?;
        let record = project.record::<QaRecord>()?.ok_or_else(|| {
            Refusal::new(Code::Internal, "A package was planned without a QA.", "Report this bug.")
        })?;
        let about = json!({
            "format": Format,
            "slug": project.slug,
            "title": manifest.title,
            "created": manifest.created,
            "video_generated": record.video_generated,
            "qa": {"provenance": record.reviewer.provenance, "date": record.recorded, "identity_verified": false},
        });
        let made = [
            (Section::Project, records::encode(&about)?),
            (Section::Qa, qa_text(&manifest.title, &record).into()),
        ];
        let made = made.map(|(section, bytes)| Entry {
            name: section.path().into(),
            digest: hash::of(&bytes),
            source: Source::Made(bytes),
        });
        let files = project
            .inventory()?
            .files
            .iter()
            .filter(|item| item.is_deliverable() || item.path == Section::Brief.path());
        let files = files.map(|item| Entry {
            name: item.path.clone(),
            digest: item.digest,
            source: Source::Judged(item.raw.clone()),
        });
        let mut entries: Vec<_> = files.chain(made).collect();
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        let sums =
            entries.iter().map(|entry| format!("{}  {}\n", entry.digest, entry.name)).collect();
        Ok(Self { entries, judged: record.judged, sums })
    }

    /// The number of entries, the list of hashes included.
    pub(crate) fn file_count(&self) -> usize {
        self.entries.len() + 1
    }

    /// Writes the archive, and gives its hash and size as read back from `out`. Each file is
    /// hashed as it is packed, and refused unless those are the bytes that the QA judged.
    pub(crate) fn write(
        &self,
        project: &Project<'_>,
        out: &mut File,
    ) -> Result<(Digest, u64), Refusal> {
        let place = project.place(EXPORTS);
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Stored)
            .last_modified_time(DateTime::DEFAULT)
            .unix_permissions(0o644);
        let mut zip = ZipWriter::new(sink::Sink::new(&mut *out));
        for Entry { name, source, .. } in &self.entries {
            zip.start_file(name, options).map_err(io::Error::from).at(&place)?;
            match source {
                Source::Made(bytes) => zip.write_all(bytes).at(&place)?,
                Source::Judged(raw) => {
                    let file = project.open(raw)?.take(limits::DELIVERABLE_BYTES + 1);
                    let (packed, _) =
                        hash::through(file, |chunk| zip.write_all(chunk)).at(&place)?;
                    delivery::check_packed(&self.judged, name, packed)?;
                }
            }
        }
        let finish = || {
            zip.start_file(SUMS, options)?;
            zip.write_all(self.sums.as_bytes())?;
            zip.set_comment(self.comment())?;
            let out = zip.finish()?.finish()?;
            out.rewind()?;
            hash::through(out, |_| Ok(()))
        };
        finish().at(&place)
    }

    /// Whether `archive` says that it has this content. Only its last bytes are read.
    pub(crate) fn made(&self, mut archive: File) -> bool {
        let comment = self.comment();
        let mut end = vec![0; comment.len()];
        let read = archive
            .seek(SeekFrom::End(-(end.len() as i64)))
            .and_then(|_| archive.read_exact(&mut end));
        read.is_ok() && end == comment.as_bytes()
    }

    fn comment(&self) -> String {
        comment(hash::of(&self.sums))
    }
}

/// An archive's comment, which is its last bytes: the hash of its list of hashes.
fn comment(sums: Digest) -> String {
    format!("{SUMS} {sums}")
}
