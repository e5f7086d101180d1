//! A locked project, to read from.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use super::history::History;
use super::prelude::*;
use super::preview::Preview;
use super::scan::{self, CachedHashes};
use super::walk::Walker;

/// A project whose lock is held until this is dropped. Each section is read at most once, so an
/// operation decides on the very bytes that it later replaces.
pub struct Project<'a> {
    pub(super) shared: &'a Shared,
    pub(crate) slug: Slug,
    pub(super) folder: Place,
    pub(super) loaded: RefCell<BTreeMap<Section, MaybeContent>>,
    /// The sections that are damaged, and have a stand-in.
    pub(super) damaged: RefCell<BTreeSet<Section>>,
    pub(super) manifest: OnceCell<Manifest>,
    pub(super) inventory: OnceCell<Arc<Inventory>>,
    /// What an unfinished commit has yet to do, for a reader who sees it as done.
    pub(super) preview: Preview,
}

impl<'a> Project<'a> {
    pub(super) fn new(shared: &'a Shared, slug: Slug, folder: Place) -> Self {
        let (loaded, damaged, manifest, inventory, preview) = Default::default();
        Self { shared, slug, folder, loaded, damaged, manifest, inventory, preview }
    }

    /// A section's bytes, or `None` if it has not been written.
    pub(crate) fn content(&self, section: Section) -> Result<MaybeContent> {
        if let Some(content) = self.loaded.borrow().get(&section) {
            return Ok(content.clone());
        }
        let content = self.folder.load(section.path())?.map(Rc::new);
        self.loaded.borrow_mut().insert(section, content.clone());
        Ok(content)
    }

    pub(crate) fn history(&self, section: Section) -> Result<History<'a>> {
        let (state, part) = (&self.shared.state, Part::Section(section));
        History::open(state, &self.subject(), part, &self.preview.versions)
    }

    pub(super) fn subject(&self) -> Subject {
        Subject::Project(self.slug.clone())
    }

    /// Opens a file by its name on disk, from the project's folder.
    pub(crate) fn open(&self, rel: &Path) -> Result<File> {
        let (place, path) = self.place_of(rel);
        self.folder.at(rel, place.dir.open(path))
    }

    /// Where a file of the project is. One that an unfinished commit adds is still in the journal.
    pub(super) fn place_of<'s>(&'s self, rel: &'s Path) -> (&'s Place, &'s Path) {
        let staged = self.preview.files.get(rel);
        staged.map_or((&self.folder, rel), |staged| (&self.shared.state, staged.as_ref()))
    }

    /// The plain files directly in one of the project's folders, if it exists.
    pub(crate) fn files_in(&self, folder: &str) -> Result<Vec<(String, Meta)>> {
        let mut files = self.folder.files(folder)?;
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
        let (place, path) = self.place_of(rel);
        let is_gone = path == rel && self.preview.removed.iter().any(|it| it == rel);
        Ok(place.stat(path)?.filter(|_| !is_gone))
    }

    /// Makes every later read see no file at this path.
    pub(super) fn hide(&mut self, path: &Path) {
        self.preview.removed.push(path.into());
    }

    /// The path of `rel` from the studio's root, for messages.
    pub fn display(&self, rel: impl AsRef<Path>) -> String {
        self.folder.display(rel)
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
        Walker { folder: &self.folder, slug: Some(&self.slug), removed: &self.preview.removed }
    }
}
