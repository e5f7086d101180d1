//! Puts the staged files of a commit in their places: steps 3 and 4 of the journal.

use std::cell::Cell;
use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use hermes_studio_policy::model::inventory::EXPORTS;
use hermes_studio_policy::{Code, Refusal, Result};
use hermes_studio_sandbox::Error;

use super::content::require_free;
use super::cross_folder::{self, Moved};
use super::history;
use super::intent::{Intent, Rename, Step};
use super::journal::{Journal, OLD_RECEIPT, PENDING};
use super::overlap::Job;
use super::replace::Replacement;
use super::{log, relocate, tombstones, writable};
use crate::disk::{self, At, Dir, Folder, found, outcome_unknown};

/// A commit that is being carried out.
pub(super) struct Commit<'a> {
    pub(super) journal: &'a Journal<'a>,
    pub(super) intent: &'a Intent,
    /// The subject's folder, unless it is gone.
    folder: Option<&'a dyn Folder>,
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
pub(super) fn recover(journal: &Journal<'_>, folder: Option<&dyn Folder>) -> Result<()> {
    let Some(intent) = journal.pending()? else {
        return journal.sweep();
    };
    if !journal.counts(&intent, folder)? {
        if let (Some(Rename::Move { to, .. }), Some(project)) = (&intent.deciding_rename, folder) {
            cross_folder::remove_staged_copy(project, relocate::split(&to.path()).0)
                .at(&journal.path)?;
        }
        return journal.sweep();
    }
    // Its writer may have died with the intent's name still only in memory.
    journal.dir.sync().at(&journal.path)?;
    journal.shared.counted(Commit::new(journal, &intent, folder).apply(true))
}

impl<'a> Commit<'a> {
    pub(super) fn new(
        journal: &'a Journal<'a>,
        intent: &'a Intent,
        folder: Option<&'a dyn Folder>,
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
        let (user, _) = self.journal.dir.owner_and_mode().at(&self.journal.path)?;
        for target in targets {
            let Some(base) = self.base(&target)? else { continue };
            for rel in target.rel.ancestors().skip(1) {
                let is_base = rel.as_os_str().is_empty();
                let dir = if is_base { base.reopen().map(Some) } else { found(base.open_dir(rel)) };
                if let Some(dir) = dir.at(self.display(&target, rel))? {
                    writable::require(&*dir, user, target.is_in_history).map_err(|error| {
                        let path = self.display(&target, rel);
                        let cause =
                            format!("The folder {path} cannot be written, so nothing was changed");
                        disk::refusal(error, cause)
                    })?;
                    break;
                }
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
            (Some(Rename::Create), _) => journal.shared.folders()?.0.sync().at("projects")?,
            (Some(Rename::Move { from, to, inode }), Some(project)) => {
                relocate::finish(project, &from.path(), &to.path(), *inode)
                    .at(journal.subject.display(to.path()))?;
            }
            _ => {}
        }
        // History comes last, because nothing that is added there can be taken back.
        let mut steps: Vec<_> = intent.steps.iter().enumerate().collect();
        steps.sort_by_key(|(_, step)| step.is_for_history());
        let (mut received, mut outcome) = (Vec::<(String, Dir)>::new(), Ok(()));
        let mut replacements = Vec::new();
        for (number, step) in steps {
            let (target, staged) = (self.target(step), intent.staged_name(number));
            let Some((dir, path)) = self.make_folder(&target, recovering)? else { continue };
            if !recovering || journal.is_staged(&staged)? {
                match self.take_step(step, &staged, (&*dir, &target.rel), &path, recovering) {
                    // What has the name stays. It is the owner's file, or a copy made before a crash.
                    Err(taken) if taken.code == Code::Conflict => outcome = Err(taken),
                    taken => replacements.extend(taken?),
                }
            }
            if received.iter().all(|(other, _)| *other != path) {
                received.push((path, dir));
            }
        }
        let sync = |(path, dir): (String, Dir)| -> Job { Box::new(move || dir.sync().at(path)) };
        journal.shared.helpers.run_all(received.into_iter().map(sync).collect())?;
        replacements.into_iter().try_for_each(Replacement::finish)?;
        if intent.is_logged() {
            self.add_to_history(PENDING, &self.in_log(&intent.log_path()), recovering)?;
        } else {
            let dir = &*journal.dir;
            dir.rename(PENDING.as_ref(), dir, OLD_RECEIPT.as_ref()).at(&journal.path)?;
        }
        if recovering { Ok(()) } else { outcome }
    }

    /// Puts one staged file at `rel`, whose folder is `dir`, and which messages call `path`.
    fn take_step(
        &self,
        step: &Step,
        staged: &OsStr,
        (dir, rel): (&dyn Folder, &Path),
        path: &str,
        recovering: bool,
    ) -> Result<Option<Replacement<'_>>> {
        let (name, file) = (relocate::split(rel).1, self.journal.subject.display(rel));
        match step {
            Step::Section { section, before, after } => {
                let replacement = Replacement {
                    commit: self,
                    part: *section,
                    after: *after,
                    known: Vec::from_iter(before.iter().chain(after).copied()).into(),
                    staged: staged.into(),
                    dir: dir.reopen().at(path)?,
                    path: path.into(),
                };
                return replacement.start(recovering);
            }
            Step::File { replaces, .. } => self.move_into_place(staged, (dir, name), path, || {
                require_free(dir, name.as_ref(), *replaces, file.clone())
            }),
            Step::Rename { from, .. } => {
                found(dir.rename(from.as_ref(), dir, name))
                    .map_err(|error| self.failure(error, path))?;
                self.mark_as_done(staged, dir, path)
            }
            Step::Remove { sha256, .. } => {
                found(tombstones::remove(dir, name, *sha256))
                    .map_err(|error| self.failure(error, path))?;
                self.mark_as_done(staged, dir, path)
            }
            Step::Export { .. } => self.move_into_place(staged, (dir, name), path, || Ok(())),
            Step::Version { .. } | Step::Log { .. } => self.append(staged, (dir, name), path),
        }?;
        Ok(None)
    }

    /// Moves a file of the journal to history, and gives the folder that has it now.
    pub(super) fn add_to_history(
        &self,
        staged: &str,
        target: &Target,
        sync_existing: bool,
    ) -> Result<Option<(Dir, String)>> {
        let folder = self.make_folder(target, sync_existing)?;
        if let Some((dir, path)) = &folder {
            self.append(staged.as_ref(), (&**dir, relocate::split(&target.rel).1), path)?;
        }
        Ok(folder)
    }

    /// Nothing in history can be replaced. A file that has the name was put there before a crash.
    fn append(&self, staged: &OsStr, (dir, name): (&dyn Folder, &OsStr), path: &str) -> Result<()> {
        if found(dir.stat(name.as_ref())).at(path)?.is_some() {
            return self.mark_as_done(staged, dir, path);
        }
        self.move_into_place(staged, (dir, name), path, || Ok(()))
    }

    pub(super) fn move_into_place(
        &self,
        staged: &OsStr,
        to: (&dyn Folder, &OsStr),
        path: &str,
        last_check: impl FnMut() -> Result<()>,
    ) -> Result<()> {
        let fail = |error| self.failure(error, path);
        let moved = cross_folder::move_file((&*self.journal.dir, staged), to, last_check, fail)?;
        self.has_changed_anything.set(true);
        if moved == Moved::ByCopy { self.mark_as_done(staged, to.0, path) } else { Ok(()) }
    }

    /// Ends a step that left its staged file, which is what says that the step is still to do.
    pub(super) fn mark_as_done(
        &self,
        staged: &OsStr,
        changed: &dyn Folder,
        path: &str,
    ) -> Result<()> {
        self.has_changed_anything.set(true);
        changed.sync().at(path)?;
        self.journal.dir.remove_file(staged).at(&self.journal.path)?;
        self.journal.dir.sync().at(&self.journal.path)
    }

    pub(super) fn failure(&self, error: Error, path: &str) -> Refusal {
        let is_denied =
            matches!(&error, Error::Io(error) if error.kind() == ErrorKind::PermissionDenied);
        self.was_refused.set(is_denied && !self.has_changed_anything.get());
        disk::refusal(error, path)
    }

    /// The target's folder, and its path for messages. `None` if the subject's folder is gone.
    fn make_folder(&self, target: &Target, sync_existing: bool) -> Result<Option<(Dir, String)>> {
        let Some(base) = self.base(target)? else { return Ok(None) };
        let rel = relocate::split(&target.rel).0;
        let path = self.display(target, rel);
        let dir = base.make_dirs(rel, sync_existing).map_err(|error| self.failure(error, &path))?;
        Ok(Some((dir, path)))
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
        Target {
            is_in_history: true,
            rel: Path::new(&log::folder(&self.journal.subject)).join(path),
        }
    }

    fn base(&self, target: &Target) -> Result<Option<&dyn Folder>> {
        Ok(if target.is_in_history {
            Some(&**self.journal.shared.folders()?.1)
        } else {
            self.folder
        })
    }

    /// The path from the studio's root of `rel`, which starts where the target's own does.
    fn display(&self, target: &Target, rel: &Path) -> String {
        match target.is_in_history {
            true => format!(".hermes/{}", rel.display()),
            false => self.journal.subject.display(rel),
        }
    }
}
