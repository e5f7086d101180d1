//! Finds what was changed by hand since the last commit.

use super::content::digest;
use super::intent::{Intent, LoggedChange};
use super::log::{self, Files};
use super::prelude::*;
use super::{history, kept};

/// What a commit finds, before it changes anything.
pub(super) struct Present<'f> {
    /// The parts that exist. One that cannot be read has no hash, and stays as the log has it.
    pub(super) parts: BTreeMap<Part, Option<Digest>>,
    /// The other files that history keeps.
    pub(super) files: &'f Files,
    pub(super) read: &'f dyn Fn(Part) -> Result<MaybeContent>,
}

/// What differs from the last entry of the log.
#[derive(Default)]
pub(super) struct HandEdits {
    pub(super) parts: Vec<(Part, MaybeContent)>,
    pub(super) changes: Vec<LoggedChange>,
}

impl HandEdits {
    pub(super) fn find(
        shared: &Shared,
        subject: &Subject,
        last: Option<&Intent>,
        found: &Present<'_>,
        has_same_files: bool,
    ) -> Result<Self> {
        let mut edits = Self::default();
        for part in subject.parts() {
            let logged = last.and_then(|last| history::hash_in(last.newest.get(&part)?));
            let content = match found.parts.get(&part) {
                Some(Some(present)) if Some(*present) != logged => (found.read)(part)?,
                Some(_) => continue,
                None => None,
            };
            if digest(&content) != logged {
                edits.changes.push(LoggedChange::of_part(part, logged, digest(&content)));
                edits.parts.push((part, content));
            }
        }
        let is_gone = found.parts.is_empty() && subject.slug().is_some();
        let known = match last {
            None => Files::new(),
            Some(_) if has_same_files && !is_gone => return Ok(edits),
            Some(_) => {
                let mut known = log::files_after(&log::entries(&shared.state, subject)?);
                known.retain(|path, _| is_gone || kept::is_kept(subject, path));
                known
            }
        };
        edits.changes.extend(kept::differences(&known, found.files));
        Ok(edits)
    }
}
