//! Makes a commit whole and durable, in `.hermes/journal/<slug>/`.
//!
//! 1. Every new file and the [`Intent`] are staged here, and then synced.
//! 2. The intent becomes `pending.json`, durably. From now on the commit counts.
//! 3. Each staged file is renamed into place, and the folders that received one are synced.
//! 4. `pending.json` becomes `last.json`, the receipt.
//!
//! Whoever finds `pending.json` does 3 and 4 again. A step whose staged file is gone is done,
//! so that is safe at any point, and 4 need not be durable.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use hermes_studio_policy::inventory::EXPORTS;
use hermes_studio_policy::{Code, Digest, Refusal, Result, Section, Slug, records};
use hermes_studio_sandbox::Error;

use super::content::{Content, damaged, display_path, load, require_free};
use super::cross_folder::{self, Moved};
use super::history::{self, Origin, StagedVersion};
use super::intent::{Intent, Rename, Step};
use super::relocate;
use super::shared::Shared;
use crate::disk::{self, At, Dir, File, Folder, found, outcome_unknown};

const DRAFT: &str = "draft.json";
const PENDING: &str = "pending.json";
const LAST: &str = "last.json";
const RESCUED: &str = "rescued";

/// How often one file is saved from an outside editor before the call gives way to it.
const RESCUES: usize = 8;

pub(super) struct Journal<'a> {
    projects: &'a Dir,
    state: &'a Dir,
    slug: Slug,
    dir: Dir,
    /// Staged files. Syncing them once all are written saves the disk some writes of metadata.
    unsynced: Vec<File>,
    /// The journal's path from the studio's root, for messages.
    path: String,
}

/// What a pending commit has yet to do to a project.
#[derive(Default)]
pub(super) struct Preview {
    /// The original of a file that was moved by a copy.
    pub(super) removed: Option<PathBuf>,
    pub(super) sections: Vec<(Section, Vec<u8>)>,
    pub(super) versions: Vec<StagedVersion>,
}

impl<'a> Journal<'a> {
    /// Whether a commit was begun and not completed. Every call asks, so it is one lookup.
    pub(super) fn is_pending(shared: &Shared, slug: &Slug) -> Result<bool> {
        let Some(state) = &shared.state else {
            return Ok(false);
        };
        let rel = format!("journal/{slug}/{PENDING}");
        Ok(found(state.stat(rel.as_ref())).at(format_args!(".hermes/{rel}"))?.is_some())
    }

    /// The receipt of the project's last commit, unless it is missing or damaged. Without one,
    /// a repeated request meets a conflict instead of its old answer, and nothing is lost.
    pub(super) fn receipt(shared: &Shared, slug: &Slug) -> Result<Option<Intent>> {
        let rel = format!("journal/{slug}/{LAST}");
        read_intent(&**shared.folders()?.1, &rel, format!(".hermes/{rel}"))
    }

    pub(super) fn open(shared: &'a Shared, slug: &Slug) -> Result<Self> {
        Self::with(shared, slug, |state, rel| state.open_dir(rel))
    }

    /// Opens the journal, making it if need be. One that has held a receipt is already durable.
    pub(super) fn make(shared: &'a Shared, slug: &Slug, used: bool) -> Result<Self> {
        Self::with(shared, slug, |state, rel| state.make_dirs(rel, !used))
    }

    /// Locks the journal itself, for a project that has no folder to lock yet.
    pub(super) fn try_lock(&self) -> Result<bool> {
        self.dir.try_lock(true).at(&self.path)
    }

    /// Removes all but the receipt: what a commit that never counted left behind.
    pub(super) fn sweep(&self) -> Result<()> {
        let sweep = || {
            let mut names: Vec<_> = self.dir.list()?.into_iter().map(|entry| entry.name).collect();
            names.retain(|name| name != LAST);
            if names.is_empty() {
                return Ok(());
            }
            // An intent that outlived its staged files would look like a commit half applied.
            found(self.dir.remove_file(PENDING.as_ref()))?;
            self.dir.sync()?;
            names.iter().try_for_each(|name| found(self.dir.remove_file(name)).map(drop))
        };
        sweep().at(&self.path)
    }

    pub(super) fn stage(&mut self, name: &OsStr, bytes: &[u8]) -> Result<()> {
        self.stage_with(name, |file| file.write_all(bytes))
    }

    /// Stages a file that `write` fills.
    pub(super) fn stage_with<T>(
        &mut self,
        name: &OsStr,
        write: impl FnOnce(&mut File) -> io::Result<T>,
    ) -> Result<T> {
        let mut file = self.create(name)?;
        let written = write(&mut file).at(&self.path)?;
        self.unsynced.push(file);
        Ok(written)
    }

    /// Stages a file that the caller writes and syncs.
    pub(super) fn create(&self, name: &OsStr) -> Result<File> {
        self.dir.create(name).at(&self.path)
    }

    /// Stages the intent, and makes it and all that it names durable.
    pub(super) fn prepare(&mut self, intent: &Intent) -> Result<()> {
        self.stage(DRAFT.as_ref(), &records::encode(intent)?)?;
        for file in self.unsynced.drain(..) {
            file.sync().at(&self.path)?;
        }
        self.dir.sync().at(&self.path)
    }

    /// Makes the prepared commit count.
    pub(super) fn declare(&self) -> Result<()> {
        let declared = self.dir.rename(DRAFT.as_ref(), &*self.dir, PENDING.as_ref());
        let durable = declared.and_then(|()| self.dir.sync());
        durable.at(&self.path).map_err(outcome_unknown)
    }

    /// Completes a commit that this process declared, and whose deciding rename is done.
    pub(super) fn complete(&self, project: &dyn Folder, intent: &Intent) -> Result<()> {
        self.apply(project, intent, false).map_err(outcome_unknown)
    }

    /// Completes the pending commit if it counts, and otherwise removes it.
    pub(super) fn recover(&self, project: &dyn Folder) -> Result<()> {
        let Some(intent) = self.pending()? else {
            return self.sweep();
        };
        if let Some(Rename::Move { to, .. }) = &intent.deciding_rename
            && found(project.stat(&to.path())).at(&self.path)?.is_none()
        {
            cross_folder::remove_staged_copy(project, relocate::split(&to.path()).0)
                .at(&self.path)?;
            return self.sweep();
        }
        // Its writer may have died with the intent's name still only in memory.
        self.dir.sync().at(&self.path)?;
        self.apply(project, &intent, true)
    }

    /// What recovery will make of the project, for a reader who cannot recover it.
    pub(super) fn preview(&self, project: &dyn Folder) -> Result<Preview> {
        let mut preview = Preview::default();
        let Some(intent) = self.pending()? else {
            return Ok(preview);
        };
        if let Some(Rename::Move { from, to, inode }) = &intent.deciding_rename {
            let is_left = relocate::is_left_behind(project, &from.path(), &to.path(), *inode);
            preview.removed = is_left.at(display_path(&self.slug, to.path()))?.then(|| from.path());
        }
        for (number, step) in intent.steps.iter().enumerate() {
            let staged = intent.staged_name(number);
            if !self.is_staged(&staged)? {
                continue;
            }
            match step {
                Step::Section { section, .. } => {
                    if let Some(content) = load(&*self.dir, staged, self.path.clone())? {
                        preview.sections.push((*section, content.bytes));
                    }
                }
                Step::Version { section, name } => {
                    let file = format!("journal/{}/{}", self.slug, staged.display());
                    preview.versions.push(StagedVersion {
                        section: *section,
                        name: name.clone(),
                        file,
                    });
                }
                // Until such a file is in place, the reader sees the state before.
                Step::Export { .. } | Step::File { .. } => {}
            }
        }
        Ok(preview)
    }

    fn with(
        shared: &'a Shared,
        slug: &Slug,
        open: impl FnOnce(&dyn Folder, &Path) -> Result<Dir, Error>,
    ) -> Result<Self> {
        let (projects, state) = shared.folders()?;
        let rel = format!("journal/{slug}");
        let path = format!(".hermes/{rel}");
        let dir = open(&**state, rel.as_ref()).at(&path)?;
        Ok(Self { projects, state, slug: slug.clone(), dir, unsynced: Vec::new(), path })
    }

    /// The pending intent. One that is cut short never counted.
    fn pending(&self) -> Result<Option<Intent>> {
        read_intent(&*self.dir, PENDING, format!("{}/{PENDING}", self.path))
    }

    fn is_staged(&self, name: &OsStr) -> Result<bool> {
        Ok(found(self.dir.stat(name.as_ref())).at(&self.path)?.is_some())
    }

    fn apply(&self, project: &dyn Folder, intent: &Intent, recovering: bool) -> Result<()> {
        let inside = |rel: &Path| display_path(&self.slug, rel);
        match &intent.deciding_rename {
            Some(Rename::Create) => self.projects.sync().at("projects")?,
            Some(Rename::Move { from, to, inode }) => {
                relocate::finish(project, &from.path(), &to.path(), *inode)
                    .at(inside(&to.path()))?;
            }
            None => {}
        }
        let (mut received, mut outcome) = (Vec::<(String, Dir)>::new(), Ok(()));
        for (number, step) in intent.steps.iter().enumerate() {
            let (base, rel) = match step {
                Step::Section { section, .. } => (project, PathBuf::from(section.path())),
                Step::File { path } => (project, path.clone()),
                Step::Export { name } => (project, Path::new(EXPORTS).join(name)),
                Step::Version { section, name } => {
                    (&**self.state, Path::new(&history::folder(&self.slug, *section)).join(name))
                }
            };
            let (folder, name) = relocate::split(&rel);
            let path = match step {
                Step::Version { .. } => format!(".hermes/{}", folder.display()),
                _ => inside(folder),
            };
            let dir = base.make_dirs(folder, recovering).at(&path)?;
            let staged = intent.staged_name(number);
            if !recovering || self.is_staged(&staged)? {
                let mut known = Vec::new();
                let moved = self.move_into_place(&staged, (&*dir, name), &path, || match step {
                    Step::Section { section, before, after } => {
                        known.extend(before.iter().chain([after]));
                        let present = || load(&*dir, name, inside(&rel));
                        self.rescue((*section, intent.sequence), &mut known, present)
                    }
                    Step::File { .. } => require_free(&*dir, name.as_ref(), inside(&rel)),
                    _ => Ok(()),
                });
                match moved {
                    // What has the name stays. It is the owner's file, or a copy made before a crash.
                    Err(taken) if taken.code == Code::Conflict => outcome = Err(taken),
                    moved => moved?,
                }
            }
            if received.iter().all(|(other, _)| *other != path) {
                received.push((path, dir));
            }
        }
        received.iter().try_for_each(|(path, dir)| dir.sync().at(path))?;
        self.dir.rename(PENDING.as_ref(), &*self.dir, LAST.as_ref()).at(&self.path)?;
        if recovering { Ok(()) } else { outcome }
    }

    /// Saves to history what an outside editor has put where a section is about to go. Saving
    /// takes time, so it checks again until it finds nothing but `known` texts.
    fn rescue(
        &self,
        (section, sequence): (Section, u64),
        known: &mut Vec<Digest>,
        present: impl Fn() -> Result<Option<Content>>,
    ) -> Result<()> {
        for _ in 0..RESCUES {
            let Some(edited) = present()?.filter(|content| !known.contains(&content.digest)) else {
                return Ok(());
            };
            let folder = history::folder(&self.slug, section);
            let path = format!(".hermes/{folder}");
            let name = history::file_name(section, sequence, Origin::Rescued, edited.digest);
            let dir = self.state.make_dirs(folder.as_ref(), true).at(&path)?;
            found(self.dir.remove_file(RESCUED.as_ref())).at(&self.path)?;
            self.dir.write_new(RESCUED.as_ref(), &edited.bytes[..]).at(&self.path)?;
            self.move_into_place(RESCUED.as_ref(), (&*dir, name.as_ref()), &path, || Ok(()))?;
            dir.sync().at(&path)?;
            known.push(edited.digest);
        }
        Err(Refusal::new(
            Code::Busy,
            format!("An editor keeps rewriting `{section}` of `{}`.", self.slug),
            "Repeat the same call in a moment: it takes effect only once.",
        ))
    }

    /// Moves a staged file to its place, in the folder that messages call `path`.
    fn move_into_place(
        &self,
        staged: &OsStr,
        to: (&dyn Folder, &OsStr),
        path: &str,
        last_check: impl FnMut() -> Result<()>,
    ) -> Result<()> {
        let fail = |error| disk::refusal(error, path);
        if cross_folder::move_file((&*self.dir, staged), to, last_check, fail)? == Moved::ByCopy {
            // The staged file is what says that the step is still to do.
            to.0.sync().at(path)?;
            self.dir.remove_file(staged).at(&self.path)?;
            self.dir.sync().at(&self.path)?;
        }
        Ok(())
    }
}

fn read_intent(dir: &dyn Folder, rel: &str, path: String) -> Result<Option<Intent>> {
    let Some(content) = load(dir, rel, path.clone())? else {
        return Ok(None);
    };
    match serde_json::from_slice(&content.bytes) {
        Ok(intent) => Ok(Some(intent)),
        Err(_) => match records::newer_format(&content.bytes) {
            Some(cause) => Err(damaged(&path, &cause)),
            None => Ok(None),
        },
    }
}
