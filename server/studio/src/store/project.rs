//! A locked project, to read from.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use hermes_studio_policy::verdicts::{self, Verdict};
use hermes_studio_policy::{Code, Digest, Refusal, Revision, Section, Slug, qa};
use hermes_studio_sandbox::{Kind, Meta};

use super::disk::{self, At, Dir, File, found};
use super::records::{self, FeedbackLog, Manifest, QaRecord, Record};
use super::{Inventory, Store, scan};
use crate::{hash, text};

/// A project whose lock is held until this is dropped. Each section is read at most once, so an
/// operation decides on the very bytes that it later replaces.
pub(crate) struct Project<'a> {
    pub(super) store: &'a Store,
    pub(crate) slug: Slug,
    pub(super) dir: Dir,
    loaded: RefCell<BTreeMap<Section, Option<Rc<Content>>>>,
    manifest: OnceCell<Manifest>,
    pub(super) inventory: OnceCell<Arc<Inventory>>,
    /// Sections whose loaded content is not on disk yet.
    overlaid: Vec<Section>,
    /// Whether the call is about this project, and not just passing over it.
    pub(super) is_at_work: bool,
    /// A file that recovery will remove.
    pub(super) hidden: Option<PathBuf>,
    /// Versions that recovery will add: the name that each will have, and its file from `.hermes/`.
    pub(super) staged_versions: Vec<(Section, String, String)>,
}

/// A file's bytes, as they were read.
pub(crate) struct Content {
    pub(crate) bytes: Vec<u8>,
    pub(crate) digest: Digest,
    /// From the studio's root, for messages.
    path: String,
}

impl Content {
    pub(super) fn new(bytes: Vec<u8>, path: String) -> Self {
        Self { digest: hash::of(&bytes), bytes, path }
    }

    /// The text, without a BOM.
    pub(crate) fn text(&self) -> Result<Cow<'_, str>, Refusal> {
        text::decode(&self.bytes).map_err(|cause| {
            let hint = "The file is left as it is. Ask the owner to save it again as UTF-8.";
            Refusal::new(Code::Corrupt, format!("{} {cause}.", self.path), hint)
        })
    }
}

impl<'a> Project<'a> {
    pub(super) fn new(store: &'a Store, slug: Slug, dir: Dir) -> Self {
        let (loaded, manifest, inventory, overlaid) = Default::default();
        Self {
            store,
            slug,
            dir,
            loaded,
            manifest,
            inventory,
            overlaid,
            is_at_work: false,
            hidden: None,
            staged_versions: Vec::new(),
        }
    }

    /// A section's bytes, or `None` if it has not been written.
    pub(crate) fn content(&self, section: Section) -> Result<Option<Rc<Content>>, Refusal> {
        if let Some(content) = self.loaded.borrow().get(&section) {
            return Ok(content.clone());
        }
        let content = load(&*self.dir, section.path(), self.place(section.path()))?.map(Rc::new);
        self.loaded.borrow_mut().insert(section, content.clone());
        Ok(content)
    }

    /// A section's text, or `None` if it has not been written.
    pub(crate) fn text(&self, section: Section) -> Result<Option<String>, Refusal> {
        self.content(section)?.map(|content| Ok(content.text()?.into_owned())).transpose()
    }

    /// A record, or `None` if it has not been written.
    pub(crate) fn record<R: Record>(&self) -> Result<Option<R>, Refusal> {
        let parse = |content: Rc<Content>| records::parse(&content.bytes, &content.path);
        self.content(R::SECTION)?.map(parse).transpose()
    }

    /// A record that is a list, empty if it has not been written.
    pub(crate) fn list<R: Record + Default>(&self) -> Result<R, Refusal> {
        Ok(self.record()?.unwrap_or_default())
    }

    pub(crate) fn manifest(&self) -> Result<&Manifest, Refusal> {
        if let Some(manifest) = self.manifest.get() {
            return Ok(manifest);
        }
        let manifest = self.record()?.ok_or_else(|| {
            let message = format!("{} is missing.", self.place(Section::Project.path()));
            Refusal::new(Code::Corrupt, message, records::REPAIR)
        })?;
        Ok(self.manifest.get_or_init(|| manifest))
    }

    /// Every file that counts toward the revision.
    pub(crate) fn inventory(&self) -> Result<&Inventory, Refusal> {
        if let Some(inventory) = self.inventory.get() {
            return Ok(inventory);
        }
        let mut inventory = scan::project(self, scan::Trust::All)?;
        for &section in &self.overlaid {
            if let Some(content) = self.content(section)? {
                inventory = Arc::new(inventory.with_section(section, &content));
            }
        }
        Ok(self.inventory.get_or_init(|| inventory))
    }

    pub(crate) fn revision(&self) -> Result<Revision, Refusal> {
        Ok(self.inventory()?.revision.clone())
    }

    pub(crate) fn qa_status(&self) -> Result<qa::Status, Refusal> {
        let Some(record) = self.record::<QaRecord>()? else {
            return Ok(qa::Status::None);
        };
        let log = self.list::<FeedbackLog>()?;
        let objected = verdicts::objected_since(&log.verdicts, record.verdicts_seen);
        Ok(qa::status(&record.checks, &record.judged, &self.inventory()?.judged(), objected))
    }

    /// Whether a verdict's target has changed or gone since it was given.
    pub(crate) fn is_outdated(&self, verdict: &Verdict) -> Result<bool, Refusal> {
        let Some(target) = &verdict.item.target else {
            return Ok(false);
        };
        Ok(self.inventory()?.hash_of(target) != verdict.target_sha256)
    }

    /// Opens a file by its name on disk, from the project's folder.
    pub(crate) fn open(&self, rel: &Path) -> Result<File, Refusal> {
        self.dir.open(rel).at(self.place(rel))
    }

    /// The plain files in one of the project's folders, if it exists.
    pub(crate) fn files_in(&self, folder: &str) -> Result<Vec<(String, Meta)>, Refusal> {
        let list = || {
            let Some(dir) = found(self.dir.open_dir(folder.as_ref()))? else {
                return Ok(vec![]);
            };
            let mut files = Vec::new();
            for name in dir.list()?.into_iter().filter_map(|entry| entry.name.into_string().ok()) {
                let meta = found(dir.stat(name.as_ref()))?;
                files.extend(meta.filter(|meta| meta.kind == Kind::File).map(|meta| (name, meta)));
            }
            Ok::<_, hermes_studio_sandbox::Error>(files)
        };
        list().at(self.place(folder))
    }

    /// What `rel` is, if it exists.
    pub(crate) fn stat(&self, rel: &Path) -> Result<Option<Meta>, Refusal> {
        found(self.dir.stat(rel)).at(self.place(rel))
    }

    /// Makes every later read see `bytes` as the section's content.
    pub(super) fn overlay(&mut self, section: Section, bytes: Vec<u8>) {
        let content = Content::new(bytes, self.place(section.path()));
        if let Some(inventory) = self.inventory.get_mut() {
            *inventory = Arc::new(inventory.with_section(section, &content));
        }
        if section == Section::Project {
            self.manifest.take();
        }
        self.loaded.get_mut().insert(section, Some(Rc::new(content)));
        self.overlaid.push(section);
    }

    /// `rel` from the studio's root, for messages.
    pub(crate) fn place(&self, rel: impl AsRef<Path>) -> String {
        format!("projects/{}/{}", self.slug, rel.as_ref().display())
    }
}

/// Reads `rel` whole, if it exists. `path` names it in messages.
pub(super) fn load(
    dir: &dyn disk::Folder,
    rel: impl AsRef<Path>,
    path: String,
) -> Result<Option<Content>, Refusal> {
    let Some(mut file) = found(dir.open(rel.as_ref())).at(&path)? else {
        return Ok(None);
    };
    Ok(Some(Content::new(disk::read_whole(&mut *file, &path)?, path)))
}
