//! Puts the staged files of a commit in their places: steps 3 and 4 of the journal.

use std::cell::Cell;
use std::io::ErrorKind;

use super::content::require_free;
use super::cross_folder::{self, Moved};
use super::intent::{Intent, Rename, Step};
use super::journal::{Journal, OLD_RECEIPT, PENDING};
use super::overlap::Job;
use super::place::split;
use super::prelude::*;
use super::replace::Replacement;
use super::{history, log, relocate, tombstones, writable};
use crate::disk::outcome_unknown;

/// A commit that is being carried out.
pub(super) struct Commit<'a> {
    pub(super) journal: &'a Journal<'a>,
    pub(super) intent: &'a Intent,
    /// The subject's folder, unless it is gone.
    folder: Option<&'a Place>,
    pub(super) has_changed_anything: Cell<bool>,
    /// Whether the file system refused the very first change.
    was_refused: Cell<bool>,
}

/// Where a file goes.
pub(super) struct Target {
    is_in_history: bool,
    /// Its path from `.hermes/` if it is in history, and otherwise from the subject's folder.
    rel: PathBuf,
}

/// Completes the pending commit if it counts, and otherwise removes it. If the subject's `folder`
/// is gone, only history is completed.
pub(super) fn recover(journal: &Journal<'_>, folder: Option<&Place>) -> Result<()> {
    let Some(intent) = journal.pending()? else {
        return journal.sweep();
    };
    if !intent.counts(folder)? {
        if let (Some(Rename::Move { to, .. }), Some(project)) = (&intent.deciding_rename, folder) {
            cross_folder::remove_staged_copy(project, split(&to.path()).0)?;
        }
        return journal.sweep();
    }
    // Its writer may have died with the intent's name still only in memory.
    journal.folder.sync()?;
    journal.shared.counted(Commit::new(journal, &intent, folder).apply(true))
}

impl<'a> Commit<'a> {
    pub(super) fn new(
        journal: &'a Journal<'a>,
        intent: &'a Intent,
        folder: Option<&'a Place>,
    ) -> Self {
        let has_changed_anything = Cell::new(intent.deciding_rename.is_some());
        Self { journal, intent, folder, has_changed_anything, was_refused: Cell::new(false) }
    }

    /// Refuses a commit that could not be finished, while it can still be refused: one that needs
    /// a folder which cannot be written, or which is a link.
    pub(super) fn check_folders(&self) -> Result<()> {
        let mut targets: Vec<_> = self.intent.steps.iter().map(|step| self.target(step)).collect();
        targets.push(self.in_log(&self.intent.log_path()));
        if let Some(Rename::Move { from, to, .. }) = &self.intent.deciding_rename {
            targets.extend([from, to].map(|rel| Target { is_in_history: false, rel: rel.path() }));
        }
        targets.dedup_by(|a, b| a.rel.parent() == b.rel.parent());
        // Files have just been made in the journal, so its owner is how this process appears here.
        let (user, _) = self.journal.folder.dir.owner_and_mode().at(&self.journal.folder.path)?;
        for target in targets {
            let Some(base) = self.base(&target) else { continue };
            let mut above = target.rel.ancestors().skip(1);
            if let Some(nearest) = above.find_map(|rel| base.folder(rel).transpose()) {
                writable::require(&nearest?, user, target.is_in_history)?;
            }
        }
        Ok(())
    }

    /// Completes a commit that this process declared, and whose deciding rename is done.
    ///
    /// No folder's mode shows that a file is immutable, or another user's in a sticky folder. If
    /// that stops the first change, the commit is taken back.
    pub(super) fn complete(&self) -> Result<()> {
        match self.apply(false) {
            Err(refusal) if self.was_refused.get() && self.journal.sweep().is_ok() => Err(refusal),
            outcome => outcome.map_err(outcome_unknown),
        }
    }

    fn apply(&self, recovering: bool) -> Result<()> {
        let Self { journal, intent, .. } = self;
        match (&intent.deciding_rename, self.folder) {
            (Some(Rename::Create), _) => journal.shared.projects.sync()?,
            (Some(Rename::Move { from, to, inode }), Some(project)) => {
                relocate::finish(project, &from.path(), &to.path(), *inode)?;
            }
            _ => {}
        }
        // History comes last, because nothing that is added there can be taken back.
        let mut steps: Vec<_> = intent.steps.iter().enumerate().collect();
        steps.sort_by_key(|(_, step)| step.is_for_history());
        let (mut received, mut outcome) = (Vec::<Place>::new(), Ok(()));
        let mut replacements = Vec::new();
        for (number, step) in steps {
            let (target, staged) = (self.target(step), intent.staged_name(number));
            let Some(folder) = self.make_folder(&target, recovering)? else { continue };
            if !recovering || journal.folder.has(&staged)? {
                match self.take_step(step, &staged, (&folder, split(&target.rel).1), recovering) {
                    // What has the name stays. It is the owner's file, or a copy made before a crash.
                    Err(taken) if taken.code == Code::Conflict => outcome = Err(taken),
                    taken => replacements.extend(taken?),
                }
            }
            if received.iter().all(|other| other.path != folder.path) {
                received.push(folder);
            }
        }
        let sync = |folder: Place| -> Job { Box::new(move || folder.sync()) };
        journal.shared.helpers.run_all(received.into_iter().map(sync).collect())?;
        replacements.into_iter().try_for_each(Replacement::finish)?;
        if intent.is_logged() {
            self.add_to_history(PENDING, &self.in_log(&intent.log_path()), recovering)?;
        } else {
            journal.rename(PENDING, OLD_RECEIPT)?;
        }
        if recovering { Ok(()) } else { outcome }
    }

    /// Gives one staged file its `name` in `folder`.
    fn take_step(
        &self,
        step: &Step,
        staged: &OsStr,
        (folder, name): (&Place, &OsStr),
        recovering: bool,
    ) -> Result<Option<Replacement<'_>>> {
        let done = |outcome| {
            found(outcome).map_err(|error| self.failure(error, &folder.path))?;
            self.mark_as_done(staged, folder)
        };
        match step {
            Step::Section { section, before, after } => {
                let replacement = Replacement {
                    commit: self,
                    part: *section,
                    after: *after,
                    known: Vec::from_iter(before.iter().chain(after).copied()).into(),
                    staged: staged.into(),
                    folder: folder.clone(),
                };
                return replacement.start(recovering);
            }
            Step::File { replaces, .. } => self.move_into_place(staged, (folder, name), || {
                require_free(folder, name.as_ref(), *replaces)
            }),
            Step::Rename { from, .. } => done(folder.dir.rename(from.as_ref(), &*folder.dir, name)),
            Step::Remove { sha256, .. } => done(tombstones::remove(&*folder.dir, name, *sha256)),
            Step::Export { .. } => self.move_into_place(staged, (folder, name), || Ok(())),
            Step::Version { .. } | Step::Log { .. } => self.append(staged, (folder, name)),
        }?;
        Ok(None)
    }

    /// Moves a file of the journal to history, and gives the folder that has it now.
    pub(super) fn add_to_history(
        &self,
        staged: &str,
        target: &Target,
        sync_existing: bool,
    ) -> Result<Option<Place>> {
        let folder = self.make_folder(target, sync_existing)?;
        if let Some(folder) = &folder {
            self.append(staged.as_ref(), (folder, split(&target.rel).1))?;
        }
        Ok(folder)
    }

    /// Nothing in history can be replaced. A file that has the name was put there before a crash.
    fn append(&self, staged: &OsStr, (folder, name): (&Place, &OsStr)) -> Result<()> {
        if folder.has(name)? {
            return self.mark_as_done(staged, folder);
        }
        self.move_into_place(staged, (folder, name), || Ok(()))
    }

    pub(super) fn move_into_place(
        &self,
        staged: &OsStr,
        to: (&Place, &OsStr),
        last_check: impl FnMut() -> Result<()>,
    ) -> Result<()> {
        let fail = |error| self.failure(error, &to.0.path);
        let moved = cross_folder::move_file((&self.journal.folder, staged), to, last_check, fail)?;
        self.has_changed_anything.set(true);
        if moved == Moved::ByCopy { self.mark_as_done(staged, to.0) } else { Ok(()) }
    }

    /// Ends a step that left its staged file, which is what says that the step is still to do.
    pub(super) fn mark_as_done(&self, staged: &OsStr, changed: &Place) -> Result<()> {
        self.has_changed_anything.set(true);
        changed.sync()?;
        self.journal.folder.remove(staged)?;
        self.journal.folder.sync()
    }

    pub(super) fn failure(&self, error: Error, path: &str) -> Refusal {
        let is_denied =
            matches!(&error, Error::Io(error) if error.kind() == ErrorKind::PermissionDenied);
        self.was_refused.set(is_denied && !self.has_changed_anything.get());
        disk::refusal(error, path)
    }

    /// The target's folder, unless the subject's is gone.
    fn make_folder(&self, target: &Target, sync_existing: bool) -> Result<Option<Place>> {
        let (Some(base), rel) = (self.base(target), split(&target.rel).0) else { return Ok(None) };
        let dir = base.dir.make_dirs(rel, sync_existing);
        Ok(Some(base.inner(rel, dir.map_err(|error| self.failure(error, &base.display(rel)))?)))
    }

    pub(super) fn target(&self, step: &Step) -> Target {
        let rel = match step {
            Step::Section { section, .. } => section.path().into(),
            Step::File { path, .. } => path.clone(),
            Step::Rename { to, .. } => to.into(),
            Step::Remove { path, .. } => path.path(),
            Step::Export { name } => Path::new(EXPORTS).join(name),
            Step::Version { section, name } => {
                Path::new(&history::folder(&self.journal.subject, *section)).join(name)
            }
            Step::Log { path } => return self.in_log(path),
        };
        Target { is_in_history: step.is_for_history(), rel }
    }

    fn in_log(&self, path: &str) -> Target {
        let rel = Path::new(&log::folder(&self.journal.subject)).join(path);
        Target { is_in_history: true, rel }
    }

    fn base(&self, target: &Target) -> Option<&Place> {
        if target.is_in_history { Some(&self.journal.shared.state) } else { self.folder }
    }
}
