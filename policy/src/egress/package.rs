//! What a package holds, and so what leaves the studio: the deliverables, the brief, a short
//! `project.json` and `qa.md`. Nothing else does.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::authority::Authority;
use crate::authority::approval;
use crate::authority::verdicts::Provenance;
use crate::egress::files::fault_in_name;
use crate::egress::notice::VideoNotice;
use crate::egress::qa;
use crate::egress::summary::QaSummary;
use crate::gates::facts::Facts;
use crate::model::inventory::{DELIVERABLES, PACKAGES};
use crate::model::records::{self, Format, QaRecord};
use crate::{Digest, Keyword, Refusal, Result, Role, Section, Slug, hash};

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

/// A package's `project.json`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct About {
    pub format: Format,
    pub slug: String,
    pub title: String,
    pub created: String,
    pub video_generated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub video_notice: Option<VideoNotice>,
    pub qa: AboutQa,
    /// Present if the owner approved exactly these files.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approval: Option<AboutApproval>,
}

/// What a package tells of the owner's approval.
#[derive(Serialize, Deserialize)]
pub struct AboutApproval {
    pub authority: Authority,
    pub date: String,
}

/// What a package's `project.json` tells of the QA.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct AboutQa {
    pub provenance: Option<Provenance>,
    /// Absent for a QA that the first release recorded, whose package must not change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub authority: Option<Authority>,
    pub date: String,
    pub identity_verified: bool,
}

impl Package {
    /// Lists the content of a project that has a QA. It reads no deliverable.
    pub fn of<P: Facts>(project: &P) -> Result<Self> {
        let manifest = project.manifest()?;
        let record = project.record::<QaRecord>()?;
        let record = record.ok_or_else(|| Refusal::bug("A package was planned without a QA."))?;
        let approval = approval::current(project)?;
        let name =
            if record.discreet { P::slug_of(&manifest.title)? } else { project.slug().clone() };
        let about = About {
            format: Format,
            slug: name.to_string(),
            title: manifest.title.clone(),
            created: manifest.created.clone(),
            video_generated: record.video_generated,
            video_notice: record.video_notice,
            qa: AboutQa {
                provenance: Some(record.reviewer.provenance),
                authority: record.authority.map(|_| record.authority()),
                date: record.recorded.clone(),
                identity_verified: false,
            },
            approval: approval.as_ref().map(|approval| AboutApproval {
                authority: approval.authority,
                date: approval.recorded.clone(),
            }),
        };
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
