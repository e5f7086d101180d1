//! What the gates share: the form of their answer, and the check of a caller's revision.

use crate::facts::Facts;
use crate::permit::{Change, Permit};
use crate::records::{self, Record};
use crate::{Code, Refusal, Result, Revision, Section, Slug, hash};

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

/// Refuses a caller who has not seen the project as it now is. The refusal withholds the
/// current revision, so that the caller has to look again.
pub(crate) fn check_revision(expected: &Revision, current: &Revision) -> Result<()> {
    if expected == current {
        return Ok(());
    }
    Err(Refusal::new(
        Code::Conflict,
        "`expected_revision` is stale: the project has changed since it was read.",
        "Call read_project, see what changed, then call again with its `revision`.",
    ))
}
