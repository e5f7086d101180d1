//! What the owner may have lost, or could lose: deliverables that were deleted by hand, and files
//! of which history has no copy.

use hermes_studio_policy::Role;

use super::intent::Intent;
use super::journal::Journal;
use super::log::{self, Files};
use super::prelude::*;
use super::project::Project;
use super::{history, kept, scan};
use crate::findings::Warning;

impl Project<'_> {
    pub(crate) fn missing_warnings(&self) -> Result<Vec<Warning>> {
        let warning = |path| Warning::FileMissing { slug: self.slug.clone(), path };
        Ok(self.missing()?.into_keys().map(warning).collect())
    }

    /// The records that the last commit left, and that were deleted by hand since.
    pub fn deleted_records(&self) -> Result<Vec<Section>> {
        let last = self.last_entry()?.filter(Intent::is_logged);
        let parts = last.iter().flat_map(|last| last.newest.keys());
        let is_gone =
            |it: &Section| it.role() == Role::Record && matches!(self.content(*it), Ok(None));
        Ok(parts.filter_map(|part| Section::at(part.path())).filter(is_gone).collect())
    }

    pub(crate) fn unkept_warning(&self) -> Result<Option<Warning>> {
        let mut paths = self.unkept()?.into_iter();
        Ok(paths.next().map(|path| Warning::FileNotKept { path, more: paths.len() }))
    }

    /// The deliverables that were deleted by hand since the last package, and are still gone.
    pub(crate) fn missing(&self) -> Result<Files> {
        self.missing_since(self.last_entry()?.as_ref(), self.inventory()?)
    }

    /// The same, given the last entry of the log and the files as they are.
    pub(super) fn missing_since(&self, last: Option<&Intent>, now: &Inventory) -> Result<Files> {
        let Some(last) = last.filter(|last| last.is_logged()) else { return Ok(Files::new()) };
        let mut missing = last.missing.clone();
        let sections = last.newest.iter();
        missing.extend(
            sections.filter_map(|(part, name)| Some((part.path().into(), history::hash_in(name)?))),
        );
        let present = kept::summary(&kept::hashes(&self.subject(), now.deliverables()));
        if last.files.as_ref().is_none_or(|it| it.get(DELIVERABLES) != present.get(DELIVERABLES)) {
            missing.extend(self.logged_files()?);
        }
        // A file that was only renamed still ships.
        let is_there = |path: &str, sha256| {
            now.deliverables().any(|it| it.path == path || it.digest == sha256)
        };
        missing.retain(|path, sha256| path.starts_with(DELIVERABLES) && !is_there(path, *sha256));
        Ok(missing)
    }

    /// The files that the last commit could not copy to history. It reads none of them.
    pub(super) fn unkept(&self) -> Result<Vec<String>> {
        // An earlier release tried none.
        if self.last_entry()?.is_none_or(|last| last.files.is_none()) {
            return Ok(Vec::new());
        }
        let subject = self.subject();
        let (logged, contents) = (self.logged_files()?, self.shared.contents(&subject)?);
        let lacks =
            |path: &str| logged.get(path).is_some_and(|it| !contents.contains(&it.to_string()));
        // A deliverable that cannot be read is a blocker already.
        let mut paths: Vec<_> =
            self.inventory()?.deliverables().map(|it| it.path.clone()).collect();
        paths.retain(|path| lacks(path));
        for found in self.walker().others(None)?.files {
            let path = display_name(&found.path);
            let is_flawed = found
                .flaw
                .or_else(|| scan::flaw_in(&found.meta, limits::PROCESS_FILE_BYTES))
                .is_some();
            paths.extend((is_flawed || lacks(&path)).then_some(path));
        }
        Ok(paths)
    }

    /// A commit that is not finished has yet to say what it removed, so there is none meanwhile.
    fn last_entry(&self) -> Result<Option<Intent>> {
        if Journal::is_pending(self.shared, &self.subject())? {
            return Ok(None);
        }
        Ok(log::last(&self.shared.state, &self.subject())?.0)
    }

    fn logged_files(&self) -> Result<Files> {
        Ok(log::files_after(&log::entries(&self.shared.state, &self.subject())?))
    }
}
