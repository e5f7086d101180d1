//! The form of a gate's answer.

use crate::gates::facts::Facts;
use crate::gates::permit::{Change, Permit};
use crate::model::records::{self, Record};
use crate::{Result, Revision, Section, Slug, hash};

/// Sections with their new bytes.
pub type Writes = Vec<(Section, Vec<u8>)>;

/// A gate's answer: the bytes to write, and the permit that names them.
#[derive(Debug)]
pub struct Permitted {
    pub permit: Permit,
    pub writes: Writes,
}

impl Permitted {
    /// Permits writing to the project `slug` while it is at `revision`.
    pub(super) fn new(slug: &Slug, revision: Option<&Revision>, writes: Writes) -> Self {
        let change = |(section, bytes): &(Section, Vec<u8>)| Change::Write {
            section: *section,
            sha256: hash::of(bytes),
        };
        let changes = writes.iter().map(change).collect();
        Self { permit: Permit { slug: slug.clone(), revision: revision.cloned(), changes }, writes }
    }

    /// Permits writing to `project` as it is now.
    pub(super) fn sections(project: &impl Facts, writes: Writes) -> Result<Self> {
        Ok(Self::new(project.slug(), Some(project.revision()?), writes))
    }

    /// Permits writing a record. With `None` there is nothing to change, and the file keeps
    /// whatever formatting it has.
    pub(super) fn record<R: Record>(project: &impl Facts, record: Option<&R>) -> Result<Self> {
        let bytes = record.map(records::encode).transpose()?;
        Self::sections(project, bytes.map(|bytes| (R::SECTION, bytes)).into_iter().collect())
    }
}
