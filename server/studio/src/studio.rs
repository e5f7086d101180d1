//! An open studio: its pinned folders, its settings, its store and its indexes.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use hermes_studio_policy::authority::memory::Memory;
use hermes_studio_policy::confine::areas::REWRITTEN;
use hermes_studio_policy::gates::facts::Settings;
use hermes_studio_policy::{Access, Area, Keyword, Result, Slug, Writable};
use hermes_studio_sandbox::Dir;
use serde_json::Value;

use crate::disk::{self, At};
use crate::guidance::Guidance;
use crate::inbox::Inbox;
use crate::knowledge::{Catalog, Knowledge};
use crate::ops::{AllVerdicts, ShownNote};
use crate::pinned::{Pinned, Siblings};
use crate::recent::Recent;
use crate::store::{
    CachedHashes, Call, Project, SharedWork, Store, StudioFolder, Subject, Transaction,
};
use crate::{Zone, settings};

/// A studio folder. Any number of threads and processes may work on one at once.
pub struct Studio {
    /// It cannot list the root: a handle keeps the rights that it had before confinement.
    root: Dir,
    /// This is only shown to callers. Nothing is opened by it.
    path: PathBuf,
    access: Access,
    folders: Siblings,
    /// The folders of `.hermes/` that have rules of their own, if the studio may be changed.
    rewritten: Siblings,

    sandbox: Value,
    inboxes: Vec<Inbox>,
    /// The zone of `studio.toml`, or else the machine's.
    default_zone: Zone,
    /// Keys of `studio.toml` that were ignored.
    pub(crate) unknown_settings: Vec<String>,
    pub(crate) store: Store,
    pub(crate) knowledge: Knowledge,
    /// The index of the projects' own documents.
    pub(crate) past_work: Mutex<Catalog>,
    pub(crate) recent: RecentReads,
}

#[derive(Default)]
pub(crate) struct RecentReads {
    /// The knowledge base keeps what was read.
    pub(crate) own_work: Recent<()>,
    pub(crate) notes: Recent<Arc<[ShownNote]>>,
    pub(crate) verdicts: Recent<Arc<AllVerdicts>>,
}

impl Studio {
    /// Reads the settings and pins the four top folders, making those that are missing unless
    /// `access` is read-only. `path` is the physical path of `root`.
    pub fn open(root: Dir, path: &Path, access: Access) -> Result<Self> {
        let settings::Parsed { settings, zone, unknown: unknown_settings } = settings::read(&root)?;
        let writable = Writable::under(access).ok();
        let pin = |area: &Area| Pinned::area(&root, path, *area, writable);
        let folders = Siblings::new(Area::ALL.iter().map(pin).collect::<Result<_>>()?);
        // Whoever made the folders may have died before syncing them. A journal shows that a
        // start got past this point.
        if writable.is_some() && root.stat(".hermes/journal").is_err() {
            root.sync().at(path.display())?;
        }
        let pin = |writable| REWRITTEN.map(|path| Pinned::rewritten(&root, path, writable));
        let rewritten = Siblings::new(writable.map(pin).map(Vec::from).unwrap_or_default());
        let handle = |area: Area| folders.get(area.name()).map(Dir::reopen).transpose().at(area);
        let boxed = |dir: Dir| Box::new(dir) as disk::Dir;
        let store = Store::new(
            handle(Area::Projects)?.map(boxed),
            handle(Area::Store)?.map(boxed),
            settings,
            writable,
        );
        let knowledge = Knowledge::new(handle(Area::Knowledge)?, handle(Area::Store)?);
        Ok(Self {
            root: root.for_lookup().at(path.display())?,
            path: path.into(),
            access,
            folders,
            rewritten,

            sandbox: Value::Null,
            inboxes: Vec::new(),
            default_zone: zone.unwrap_or_else(Zone::of_machine),
            unknown_settings,
            store,
            knowledge,
            past_work: Mutex::default(),
            recent: RecentReads::default(),
        })
    }

    /// The pinned folder of an area, to confine the process to.
    pub fn folder(&self, area: Area) -> Option<&Dir> {
        self.folders.get(area.name())
    }

    /// Any pinned folder, by its path from the root.
    pub fn pinned(&self, path: &str) -> Option<&Dir> {
        self.folders.get(path).or_else(|| self.rewritten.get(path))
    }

    /// Lets a commit overlap its syncs. `share` runs the work on whatever threads are idle.
    pub fn set_helpers(&mut self, share: impl Fn(&SharedWork) + Send + Sync + 'static) {
        self.store.shared.helpers.0 = Some(Box::new(share));
    }

    /// The confinement in force, as the status reports it.
    pub fn sandbox(&self) -> &Value {
        &self.sandbox
    }

    /// Sets what [`Self::sandbox`] gives.
    pub fn set_sandbox(&mut self, report: Value) {
        self.sandbox = report;
    }

    /// Lets `project_files` take files from this folder.
    pub fn add_inbox(&mut self, inbox: Inbox) {
        self.inboxes.push(inbox);
    }

    pub fn inboxes(&self) -> &[Inbox] {
        &self.inboxes
    }

    /// The names that `get_guidance` knows now.
    pub fn guidance_modules(&self) -> Vec<String> {
        self.guidance().modules()
    }

    /// Those names, then the names of up to `most` of the skills' other files.
    pub fn guidance_modules_and_files(&self, most: usize) -> Vec<String> {
        let guidance = self.guidance();
        let modules = guidance.modules();
        let files = modules.iter().flat_map(|module| guidance.files_of(module)).take(most);
        modules.iter().cloned().chain(files).collect()
    }

    /// The projects' slugs, in order.
    pub fn slugs(&self) -> Result<Vec<Slug>> {
        Ok(self.store.list()?.0)
    }

    /// What `studio.toml` sets.
    pub fn settings(&self) -> &Settings {
        &self.store.shared.settings
    }

    /// The owner's zone, which also tells what day it is. Of the notes that name one, the highest
    /// authority counts, and then the newest. It reads the memory, so ask once for a call.
    pub fn zone(&self) -> Zone {
        self.zone_in(&self.store.shared.memory().unwrap_or_default())
    }

    pub(crate) fn zone_in(&self, memory: &Memory) -> Zone {
        let noted = memory.standing().filter_map(|note| {
            Some((note.authority, Zone::parse("timezone", note.statement.timezone.as_ref()?).ok()?))
        });
        noted.max_by_key(|(authority, _)| *authority).map_or(self.default_zone.clone(), |it| it.1)
    }

    pub(crate) fn guidance(&self) -> Guidance<'_> {
        Guidance::new(self.folder(Area::Guidance), self.settings().language)
    }

    /// Locks a project for reading.
    pub(crate) fn read(&self, slug: &Slug) -> Result<Project<'_>> {
        self.check_folders()?;
        self.store.read(slug)
    }

    /// Locks a project for a change.
    pub(crate) fn begin(
        &self,
        slug: &Slug,
        call: Call,
        cached: CachedHashes,
    ) -> Result<Transaction<'_>> {
        self.store.begin(self.writable()?, slug, call, cached)
    }

    /// Locks the memory or the library for a change.
    pub(crate) fn lock_folder(&self, subject: Subject) -> Result<StudioFolder<'_>> {
        self.store.shared.lock_folder(self.writable()?, subject)
    }

    /// Refuses to work once a top folder has been replaced.
    pub(crate) fn check_folders(&self) -> Result<()> {
        self.folders.check(&self.root, &self.root)
    }

    /// Refuses a write under `--read-only`, and once a folder that writes need has been replaced.
    pub fn writable(&self) -> Result<Writable> {
        self.check_folders()?;
        self.folder(Area::Store).map_or(Ok(()), |store| self.rewritten.check(&self.root, store))?;
        Writable::under(self.access)
    }

    /// The absolute path of something in a project, for the client to send or show.
    pub(crate) fn absolute(&self, slug: &Slug, rel: &str) -> String {
        let project = self.path.join(Area::Projects.name()).join(slug.as_str());
        project.join(rel).to_string_lossy().into_owned()
    }
}
