//! Walks an older studio, and sorts its files into projects, guidance and the rest.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hermes_studio_core::disk::At;
use hermes_studio_policy::model::inventory::{DELIVERABLES, EXPORTS, WITHHELD, display_name};
use hermes_studio_policy::{Result, Section};
use hermes_studio_sandbox::{Dir, Error, Hazard, Kind};

use super::guidance;
use super::report::Unplaced;

/// Folders that programs fill. Each is reported as a whole, and not entered.
const GENERATED_FOLDERS: [&str; 5] = [".git", ".venv", "__pycache__", "node_modules", "venv"];
/// Where a store keeps earlier copies, which look like projects and guidance.
const STORE_COPIES: [&str; 2] = [".hermes/versions", ".hermes/journal"];
/// A project's folders for what it produces.
const OUTPUT_FOLDERS: [&str; 3] = [DELIVERABLES, EXPORTS, WITHHELD];
/// Bounds the recursion, and the folders that are open at once.
const MAX_DEPTH: usize = 64;

/// Paths are from the top of the older studio.
#[derive(Default)]
pub(super) struct Survey {
    /// Each project's folder, and its files from there.
    pub(super) projects: BTreeMap<PathBuf, Vec<PathBuf>>,
    /// Each file and its path under `guidance/`, the shallowest first.
    pub(super) guidance: Vec<(PathBuf, String)>,
    pub(super) unplaced: Vec<Unplaced>,
    files: Vec<PathBuf>,
}

impl Survey {
    pub(super) fn of(old: &Dir, progress: &mut dyn FnMut(&str)) -> Result<Self> {
        let mut survey = Self::default();
        survey.walk(old, Path::new(""), false, progress).at("The older studio")?;
        for file in std::mem::take(&mut survey.files) {
            survey.classify(file);
        }
        (survey.guidance).sort_by_key(|(file, _)| file.iter().count());
        Ok(survey)
    }

    /// `is_output` says that `dir` is among a project's deliverables, exports or withheld files.
    /// No folder there counts as a project.
    fn walk(
        &mut self,
        dir: &Dir,
        path: &Path,
        is_output: bool,
        progress: &mut dyn FnMut(&str),
    ) -> Result<(), Error> {
        progress(&format!("Looking in {}/", display_name(path)));
        let mut names: Vec<_> = dir.list()?.into_iter().map(|entry| entry.name).collect();
        names.sort();
        let markers =
            [Section::Project.path(), Section::Canon.path(), Section::Sources.path(), DELIVERABLES];
        let is_project = !is_output && markers.iter().any(|marker| dir.stat(marker).is_ok());
        if is_project {
            self.projects.insert(path.into(), Vec::new());
        }
        for name in names {
            let path = path.join(&name);
            let outcome = dir.stat(&name).and_then(|meta| match meta.kind {
                Kind::File => {
                    self.files.push(path.clone());
                    Ok(())
                }
                Kind::Dir => {
                    if let Some(why) = why_not_entered(&path) {
                        self.unplaced.push(Unplaced::new(&path.join(""), why));
                        return Ok(());
                    }
                    let is_output =
                        is_output || is_project && OUTPUT_FOLDERS.iter().any(|it| name == *it);
                    self.walk(&dir.open_dir(&name)?, &path, is_output, progress)
                }
                Kind::Symlink => Err(Error::Unsafe(Hazard::Symlink)),
                Kind::Mount => Err(Error::Unsafe(Hazard::Mount)),
                _ => Err(Error::Unsafe(Hazard::Special)),
            });
            self.unplaced.extend(outcome.err().map(|error| Unplaced::failed(&path, &error)));
        }
        Ok(())
    }

    /// A file belongs to the nearest project above it. But the studio's own folders may look
    /// like a project too, and the guidance in those is the studio's.
    fn classify(&mut self, file: PathBuf) {
        let folder = file.ancestors().skip(1).find(|folder| self.projects.contains_key(*folder));
        let is_shared = folder.is_none_or(|folder| {
            let mut from_here = self.projects.range(folder.to_owned()..);
            let holds_another = from_here.nth(1).is_some_and(|(next, _)| next.starts_with(folder));
            (holds_another || folder == Path::new(""))
                && !file.starts_with(folder.join(DELIVERABLES))
        });
        if let Some(destination) = guidance::destination(&file).filter(|_| is_shared) {
            self.guidance.push((file, destination));
        } else if let Some(folder) = folder {
            let inside = file.strip_prefix(folder).unwrap_or(&file).into();
            self.projects.entry(folder.into()).or_default().push(inside);
        } else {
            self.unplaced.push(Unplaced::new(&file, "neither in a project nor guidance"));
        }
    }
}

fn why_not_entered(folder: &Path) -> Option<&'static str> {
    if GENERATED_FOLDERS.iter().chain(&STORE_COPIES).any(|name| folder.ends_with(name)) {
        Some("a program's own folder, not looked into")
    } else {
        (folder.iter().count() > MAX_DEPTH).then_some("too deep to be looked into")
    }
}
