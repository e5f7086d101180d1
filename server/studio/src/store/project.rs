//! A locked project, to read from.

use hermes_studio_policy::authority::rules::Breach;
use hermes_studio_policy::egress::delivery::Structure;
use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use hermes_studio_policy::egress::qa::Fingerprint;
use hermes_studio_policy::egress::summary::QaSummary;
use hermes_studio_policy::gates::facts::{Facts, OtherLog, Settings};
use hermes_studio_policy::model::inventory::{DELIVERABLES, FileInfo, Inventory};
use hermes_studio_policy::model::records::{Manifest, Record};
use hermes_studio_policy::{Code, Digest, Refusal, Result, Section, Slug};
use hermes_studio_sandbox::Meta;

use super::content::{Content, display_path, load, repair_hint};
use super::fallback::last_readable;
use super::history::History;
use super::journal::Preview;
use super::scan::{self, CachedHashes};
use super::shared::Shared;
use super::subject::{Part, Subject};
use super::walk::Walker;
use crate::clock;
use crate::disk::{At, Dir, File, found};
use crate::qa_text::qa_text;

/// A project whose lock is held until this is dropped. Each section is read at most once, so an
/// operation decides on the very bytes that it later replaces.
pub struct Project<'a> {
    pub(super) shared: &'a Shared,
    pub(crate) slug: Slug,
    pub(super) dir: Dir,
    loaded: RefCell<BTreeMap<Section, Option<Rc<Content>>>>,
    /// The sections that are damaged, and have a stand-in.
    damaged: RefCell<BTreeSet<Section>>,
    manifest: OnceCell<Manifest>,
    pub(super) inventory: OnceCell<Arc<Inventory>>,
    /// What an unfinished commit has yet to do, for a reader who sees it as done.
    preview: Preview,
}

impl<'a> Project<'a> {
    pub(super) fn new(shared: &'a Shared, slug: Slug, dir: Dir) -> Self {
        let (loaded, damaged, manifest, inventory, preview) = Default::default();
        Self { shared, slug, dir, loaded, damaged, manifest, inventory, preview }
    }

    /// A section's bytes, or `None` if it has not been written.
    pub(crate) fn content(&self, section: Section) -> Result<Option<Rc<Content>>> {
        if let Some(content) = self.loaded.borrow().get(&section) {
            return Ok(content.clone());
        }
        let content = load(&*self.dir, section.path(), self.display(section.path()))?.map(Rc::new);
        self.loaded.borrow_mut().insert(section, content.clone());
        Ok(content)
    }

    pub(crate) fn history(&self, section: Section) -> Result<History<'a>> {
        let (state, part) = (self.shared.state.as_ref(), Part::Section(section));
        History::open(state, &self.subject(), part, &self.preview.versions)
    }

    pub(super) fn subject(&self) -> Subject {
        Subject::Project(self.slug.clone())
    }

    /// Opens a file by its name on disk, from the project's folder.
    pub(crate) fn open(&self, rel: &Path) -> Result<File> {
        let (dir, path) = self.place_of(rel);
        dir.open(path).at(self.display(rel))
    }

    /// Where a file of the project is. One that an unfinished commit adds is still in the journal.
    pub(super) fn place_of<'s>(&'s self, rel: &'s Path) -> (&'s Dir, &'s Path) {
        let staged = self.shared.state.as_ref().zip(self.preview.files.get(rel));
        staged.map_or((&self.dir, rel), |(state, staged)| (state, staged.file.as_ref()))
    }

    /// The plain files directly in one of the project's folders, if it exists.
    pub(crate) fn files_in(&self, folder: &str) -> Result<Vec<(String, Meta)>> {
        let dir = found(self.dir.open_dir(folder.as_ref())).at(self.display(folder))?;
        let mut files = dir.map_or(Ok(Vec::new()), |dir| dir.files()).at(self.display(folder))?;
        files.retain(|(name, _)| !self.preview.removed.contains(&Path::new(folder).join(name)));
        Ok(files)
    }

    /// The same, with those that an unfinished commit adds.
    pub(super) fn all_files_in(&self, folder: &str) -> Result<Vec<(String, Meta)>> {
        let mut files = BTreeMap::from_iter(self.files_in(folder)?);
        for path in self.preview.files.keys() {
            if let Ok(name) = path.strip_prefix(folder) {
                files.extend(self.stat(path)?.map(|meta| (name.display().to_string(), meta)));
            }
        }
        Ok(Vec::from_iter(files))
    }

    /// What `rel` is, if it exists.
    pub fn stat(&self, rel: &Path) -> Result<Option<Meta>> {
        let (dir, path) = self.place_of(rel);
        let is_gone = path == rel && self.preview.removed.iter().any(|it| it == rel);
        Ok(found(dir.stat(path)).at(self.display(rel))?.filter(|_| !is_gone))
    }

    /// Makes every later read see no file at this path.
    pub(super) fn hide(&mut self, path: &Path) {
        self.preview.removed.push(path.into());
    }

    /// The path of `rel` from the studio's root, for messages.
    pub fn display(&self, rel: impl AsRef<Path>) -> String {
        display_path(&self.slug, rel)
    }

    /// The inventory. The first call makes it, with the remembered hashes that `cached` allows.
    pub(super) fn scan(&self, cached: CachedHashes) -> Result<&Arc<Inventory>> {
        if let Some(inventory) = self.inventory.get() {
            return Ok(inventory);
        }
        let inventory = self.shared.hashes.scan(self.walker(), cached)?;
        Ok(self.inventory.get_or_init(|| inventory))
    }

    /// The files that history keeps, and of which the inventory has no hash.
    pub(crate) fn others(&self) -> Result<Arc<Inventory>> {
        self.shared.hashes.others(self.walker(), &self.inventory()?.files, None)
    }

    /// Makes every later read see this in a damaged section's place. With no manifest, it sees
    /// that of a new project.
    pub(super) fn stand_in(&self, section: Section, content: Option<Content>) {
        let is_missing = content.is_none();
        self.loaded.borrow_mut().insert(section, content.map(Rc::new));
        self.damaged.borrow_mut().insert(section);
        if section == Section::Project && is_missing {
            self.manifest.get_or_init(|| Manifest::new(&self.slug, self.slug.as_str(), ""));
        }
    }

    /// Makes every later read see an unfinished commit as done.
    pub(super) fn show(&mut self, mut preview: Preview) -> Result<()> {
        let mut sections = std::mem::take(&mut preview.sections);
        let moved = preview.removed.iter().filter_map(|path| Section::at(path.to_str()?));
        sections.extend(moved.map(|section| (section, None)));
        let added = preview.files.iter().filter(|(path, _)| path.starts_with(DELIVERABLES));
        let added = Vec::from_iter(added.map(|(path, it)| (path.clone(), it.sha256, it.bytes)));
        self.preview = preview;
        for (path, sha256, bytes) in added {
            self.overlay_file(&path, sha256, bytes)?;
        }
        sections.into_iter().try_for_each(|(section, bytes)| {
            let path = self.display(section.path());
            self.overlay(section, bytes.map(|bytes| Content::new(bytes, path)))
        })
    }

    /// Makes every later read see this as the section's content, or with `None`, no section.
    pub(super) fn overlay(&mut self, section: Section, content: Option<Content>) -> Result<()> {
        let (path, content) = (Path::new(section.path()), content.map(Rc::new));
        match &content {
            Some(content) => self.overlay_file(path, content.digest, content.bytes.len() as u64)?,
            None => self.inventory = Arc::new(self.inventory()?.replacing(path, Vec::new())).into(),
        }
        if section == Section::Project {
            self.manifest.take();
        }
        self.loaded.get_mut().insert(section, content);
        Ok(())
    }

    /// Makes the inventory show a file with this hash and size at `path`.
    pub(super) fn overlay_file(&mut self, path: &Path, digest: Digest, bytes: u64) -> Result<()> {
        let file = scan::new_file(path, digest, bytes);
        self.inventory = Arc::new(self.inventory()?.replacing(path, vec![file])).into();
        Ok(())
    }

    pub(super) fn walker(&self) -> Walker<'_> {
        Walker { dir: &*self.dir, slug: Some(&self.slug), removed: &self.preview.removed }
    }
}

impl Facts for Project<'_> {
    fn slug_of(title: &str) -> Result<Slug> {
        crate::text::slug::derive(title)
    }

    fn open_tasks(&self) -> Result<Vec<String>> {
        crate::tasks::open_ids(self)
    }

    fn completeness(&self) -> Result<Structure> {
        Ok(crate::completeness::check(self)?.0)
    }

    fn qa_text(summary: &QaSummary) -> String {
        qa_text(summary)
    }

    fn slug(&self) -> &Slug {
        &self.slug
    }

    fn settings(&self) -> &Settings {
        &self.shared.settings
    }

    fn now(&self) -> String {
        clock::now()
    }

    fn inventory(&self) -> Result<&Inventory> {
        Ok(self.scan(CachedHashes::All)?)
    }

    fn manifest(&self) -> Result<&Manifest> {
        if let Some(manifest) = self.manifest.get() {
            return Ok(manifest);
        }
        let manifest = self.record()?.ok_or_else(|| {
            let path = self.display(Section::Project.path());
            Refusal::new(Code::Corrupt, format!("{path} is missing."), repair_hint(&path))
        })?;
        Ok(self.manifest.get_or_init(|| manifest))
    }

    fn sha256(&self, section: Section) -> Result<Option<Digest>> {
        Ok(self.content(section)?.map(|content| content.digest))
    }

    fn text(&self, section: Section) -> Result<Option<String>> {
        self.content(section)?.map(|content| Ok(content.text()?.into_owned())).transpose()
    }

    fn shared<R: Record>(&self) -> Result<Option<Arc<R>>> {
        self.content(R::SECTION)?.map(|content| self.shared.parsed.get(&content)).transpose()
    }

    fn exists(&self, path: &Path) -> Result<bool> {
        Ok(self.stat(path)?.is_some())
    }

    fn withheld_files(&self, withheld: &Path, to: &Path) -> Result<Vec<FileInfo>> {
        scan::as_moved(self.walker(), withheld, to)
    }

    fn paths_under(&self, folder: &str) -> Result<Vec<PathBuf>> {
        let files = self.walker().tree(folder.as_ref(), folder.as_ref())?;
        let mut paths: Vec<_> = files.into_iter().map(|found| found.path).collect();
        // An unfinished commit may be adding or removing a section.
        for (section, content) in self.loaded.borrow().iter() {
            let path = Path::new(section.path());
            paths.retain(|other| other != path);
            paths.extend((content.is_some() && path.starts_with(folder)).then(|| path.into()));
        }
        paths.extend(self.preview.files.keys().filter(|path| path.starts_with(folder)).cloned());
        paths.sort();
        paths.dedup();
        Ok(paths)
    }

    fn hash_of_file(&self, path: &Path) -> Result<Option<Digest>> {
        if let Some(known) = self.inventory()?.files.iter().find(|file| file.on_disk == path) {
            return Ok(known.sha256());
        }
        if let Some(staged) = self.preview.files.get(path) {
            return Ok(Some(staged.sha256));
        }
        let files = scan::as_moved(self.walker(), path, path)?;
        Ok(files.first().filter(|file| file.on_disk == path).and_then(FileInfo::sha256))
    }

    fn other_logs(&self) -> Result<Vec<OtherLog>> {
        self.shared.binding_logs(Some(&self.slug))
    }

    fn last_kept<R: Record>(&self) -> Result<Option<R>> {
        if self.damaged.borrow().contains(&R::SECTION) {
            return Ok(None);
        }
        Ok(last_readable(&self.history(R::SECTION)?, &self.slug)?.map(|(_, record)| record))
    }

    fn breaches(&self, document: Section) -> Result<Vec<Breach>> {
        let avoided = self.shared.avoided()?;
        let text = if avoided.is_empty() { None } else { self.text(document)? };
        text.map_or(Ok(Vec::new()), |text| Ok(avoided.find(&text, self.client()?.as_ref())))
    }

    fn last_package(&self) -> Result<Option<u32>> {
        Ok(Some(self.packages()?.last).filter(|last| *last > 0))
    }

    fn packed(&self) -> Result<Vec<(String, Fingerprint)>> {
        Ok(self.packages()?.records.into_iter().map(|it| (it.recorded, it.entries)).collect())
    }
}
