//! What recovery will do to an unfinished commit, for a reader who cannot recover.

use super::history::StagedVersion;
use super::intent::{Intent, Rename, Step};
use super::journal::{self, Journal};
use super::prelude::*;
use super::project::Project;
use super::{relocate, replace};

/// What a pending commit has yet to do.
#[derive(Default)]
pub(super) struct Preview {
    /// The original of a file that was moved by a copy, and the files that are erased.
    pub(super) removed: Vec<PathBuf>,
    /// Each with its new bytes, or with none if it goes.
    pub(super) sections: Vec<(Section, Option<Vec<u8>>)>,
    /// The other files that it adds, by their paths in the project, each with where it is now,
    /// from `.hermes/`.
    pub(super) files: BTreeMap<PathBuf, String>,
    pub(super) versions: Vec<StagedVersion>,
    pub(super) entries: Vec<Intent>,
}

impl Preview {
    /// `folder` is the subject's, unless it is gone.
    pub(super) fn of(journal: &Journal<'_>, folder: Option<&Place>) -> Result<Self> {
        let mut preview = Self::default();
        let intent = match journal.pending()? {
            Some(intent) if intent.counts(folder)? => intent,
            _ => return Ok(preview),
        };
        if let (Some(Rename::Move { from, to, inode }), Some(project)) =
            (&intent.deciding_rename, folder)
            && relocate::is_left_behind(project, &from.path(), &to.path(), *inode)?
        {
            preview.removed.push(from.path());
        }
        for (number, step) in intent.steps.iter().enumerate() {
            let staged = intent.staged_name(number);
            if !journal.folder.has(&staged)? {
                continue;
            }
            let file = format!("{}/{}", journal::folder(&journal.subject), staged.display());
            match step {
                Step::File { path, .. } => drop(preview.files.insert(path.clone(), file)),
                Step::Export { name } => {
                    drop(preview.files.insert(Path::new(EXPORTS).join(name), file))
                }
                Step::Section { section: Part::Section(section), after, .. } => {
                    let content = journal.folder.load(staged)?;
                    if let Some(content) = content.filter(|it| replace::is_unused(it, *after)) {
                        preview.sections.push((*section, after.map(|_| content.bytes)));
                    }
                }
                Step::Version { section, name } => {
                    let (part, name) = (*section, name.clone());
                    preview.versions.push(StagedVersion { part, name, file });
                }
                Step::Log { .. } => preview.entries.extend(Intent::read(&journal.folder, staged)?),
                Step::Remove { path, .. } => preview.removed.push(path.path()),
                // Until such a file is in place, the reader sees the state before.
                Step::Section { .. } | Step::Rename { .. } => {}
            }
        }
        preview.entries.extend(Some(intent).filter(Intent::is_logged));
        Ok(preview)
    }
}

impl Project<'_> {
    /// Makes every later read see an unfinished commit as done.
    pub(super) fn show(&mut self, mut preview: Preview) -> Result<()> {
        let mut sections = std::mem::take(&mut preview.sections);
        let moved = preview.removed.iter().filter_map(|path| Section::at(path.to_str()?));
        sections.extend(moved.map(|section| (section, None)));
        let added = Vec::from_iter(preview.files.keys().cloned());
        self.preview = preview;
        for path in added.iter().filter(|path| path.starts_with(DELIVERABLES)) {
            let (sha256, bytes) =
                hash::copy(self.open(path)?, std::io::sink()).at(self.display(path))?;
            self.overlay_file(path, sha256, bytes)?;
        }
        sections.into_iter().try_for_each(|(section, bytes)| {
            let path = self.display(section.path());
            self.overlay(section, bytes.map(|bytes| Content::new(bytes, path)))
        })
    }
}
