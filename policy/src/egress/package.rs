//! What a package holds, and so what leaves the studio: the deliverables, the brief, a short
//! `project.json` and `qa.md`. Nothing else does.

use serde_json::{Value, json};

use crate::authority::approval;
use crate::egress::files::fault_in_name;
use crate::egress::summary::QaSummary;
use crate::prelude::*;

/// All that one ZIP holds, but for its list of hashes.
pub struct Package {
    /// What the ZIP is called. The project's own slug may spell a title that it no longer has.
    pub name: Slug,
    /// Sorted by name.
    pub entries: Vec<Entry>,
    /// The files that the QA judged. Each file is compared with this as it is packed.
    pub judged: qa::Fingerprint,
}

/// A file in a package, under its NFC name.
pub struct Entry {
    pub name: String,
    /// The hash of its bytes before they are cleaned.
    pub sha256: Digest,
    pub source: Source,
}

/// Where an entry's bytes come from.
pub enum Source {
    /// Written from the records, never taken from a file that could have been edited.
    Generated(Vec<u8>),
    /// A file that the QA judged, by its name on disk.
    File(PathBuf),
}

impl Package {
    /// Lists the content of a project that has a QA. It reads no deliverable.
    pub fn of<P: Facts>(project: &P) -> Result<Self> {
        let manifest = project.manifest()?;
        let record = project.record::<QaRecord>()?;
        let record = record.ok_or_else(|| Refusal::bug("A package was planned without a QA."))?;
        let is_approved = approval::status(project)? == approval::Status::Current;
        let approval = project.record::<Approval>()?.filter(|_| is_approved);
        let name =
            if record.discreet { P::slug_of(&manifest.title)? } else { project.slug().clone() };
        let about = about(&name, manifest, &record, approval.as_ref());
        let summary = QaSummary::of(&manifest.title, &record, approval.as_ref());
        let generated = [
            (Section::Project, records::encode(&about)?),
            (Section::Qa, P::qa_text(&summary).into()),
        ];
        let generated = generated.map(|(section, bytes)| Entry {
            name: section.path().into(),
            sha256: hash::of(&bytes),
            source: Source::Generated(bytes),
        });
        let files = project.inventory()?.leaving().map(|file| Entry {
            name: file.path.clone(),
            sha256: file.digest,
            source: Source::File(file.on_disk.clone()),
        });
        let mut entries: Vec<_> = files.chain(generated).collect();
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Self { name, entries, judged: record.judged })
    }

    /// One hash for the names and hashes of the entries.
    pub fn digest(&self) -> Digest {
        hash::of_list(self.entries.iter().map(|entry| (&*entry.name, entry.sha256)))
    }

    /// The name and the hash of each entry.
    pub fn fingerprint(&self) -> qa::Fingerprint {
        self.entries.iter().map(|entry| (entry.name.clone(), entry.sha256)).collect()
    }
}

/// A package's `project.json`. It has an `approval` if the owner approved exactly these files.
fn about(name: &Slug, manifest: &Manifest, qa: &QaRecord, approval: Option<&Approval>) -> Value {
    // A QA that the first release recorded has no authority, and its package must not change.
    let authority = qa.authority.map(|_| qa.authority());
    let filled = |mut object: Value| {
        object.as_object_mut().into_iter().for_each(|it| it.retain(|_, value| !value.is_null()));
        object
    };
    filled(json!({
        "format": Format, "slug": name, "title": manifest.title, "created": manifest.created,
        "video_generated": qa.video_generated, "video_notice": qa.video_notice,
        "qa": filled(json!({
            "provenance": qa.reviewer.provenance, "authority": authority, "date": qa.recorded,
            "identity_verified": false,
        })),
        "approval": approval.map(|it| json!({"authority": it.authority, "date": it.recorded})),
    }))
}

/// The files that every package has beside its deliverables.
pub fn required_files<'a>() -> impl Iterator<Item = &'a str> {
    let is_required =
        |section: &&Section| section.in_package() && section.role() != Role::Delivered;
    Section::ALL.iter().filter(is_required).map(|section| section.path())
}

/// Whether a package can have a file of this name.
pub fn may_hold(name: &str) -> bool {
    let is_deliverable = name.split_once('/').is_some_and(|(top, _)| top == DELIVERABLES);
    required_files().any(|path| path == name) || is_deliverable && fault_in_name(name).is_none()
}

/// Where a project keeps the record of its package with this number.
pub fn record_path(number: u32) -> PathBuf {
    format!("{PACKAGES}/{number}.json").into()
}
