//! An open studio: its pinned folders, and the way in to every operation.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use hermes_studio_policy::{Access, Area, Code, Refusal, Slug, Word, Writable, limits};
use hermes_studio_sandbox::{Dir, Error, Meta};
use serde_json::Value;

use crate::knowledge::{Catalog, Knowledge};
use crate::settings::{Language, Settings};
use crate::store::disk::{self, At, found};
use crate::store::{Store, Transaction};
use crate::{Request, clock, ops, page};

/// A studio folder. Any number of threads and processes may work on one at once.
pub struct Studio {
    root: Dir,
    /// Only ever shown to callers; nothing is opened by it.
    path: PathBuf,
    access: Access,
    folders: Vec<Pinned>,
    /// The root, when the top folders were last found in their places.
    checked: Mutex<Option<Meta>>,
    sandbox: Value,
    pub(crate) settings: Settings,
    pub(crate) store: Store,
    pub(crate) knowledge: Knowledge,
    /// The index of the projects' own documents.
    pub(crate) past_work: Mutex<Catalog>,
}

/// A top folder as it was at start. It can be missing only under [`Access::ReadOnly`].
struct Pinned {
    area: Area,
    folder: Option<(Dir, Meta)>,
}

impl Studio {
    /// Reads the settings and pins the four top folders, making those that are missing unless
    /// `access` is read-only. `path` is the physical path of `root`.
    pub fn open(root: Dir, path: &Path, access: Access) -> Result<Self, Refusal> {
        let settings = Settings::read(&root)?;
        let writable = Writable::under(access).ok();
        let pin =
            |&area: &Area| Pinned::new(&root, area, writable).at(path.join(area.name()).display());
        let folders = Area::ALL.iter().map(pin).collect::<Result<Vec<_>, _>>()?;
        // Whoever made the folders may have died before syncing them. A journal shows that a
        // start got past this point.
        if let Some(state) = writable.and(folder_of(&folders, Area::Store))
            && state.stat("journal").is_err()
        {
            root.sync().at(path.display())?;
            // If it cannot be made, the next start syncs again and the first commit names the cause.
            let _ = state.make_dir("journal");
        }
        let handle = |area| folder_of(&folders, area).map(Dir::reopen).transpose().at(area);
        let boxed = |dir: Dir| Box::new(dir) as disk::Dir;
        let store = Store::new(
            handle(Area::Projects)?.map(boxed),
            handle(Area::Store)?.map(boxed),
            writable,
        );
        let knowledge = Knowledge::new(handle(Area::Knowledge)?);
        Ok(Self {
            root,
            path: path.into(),
            access,
            folders,
            checked: Mutex::default(),
            sandbox: Value::Null,
            settings,
            store,
            knowledge,
            past_work: Mutex::default(),
        })
    }

    /// The pinned folder of an area, to confine the process to.
    pub fn folder(&self, area: Area) -> Option<&Dir> {
        folder_of(&self.folders, area)
    }

    /// The confinement in force, as the status reports it.
    pub fn sandbox(&self) -> &Value {
        &self.sandbox
    }

    /// Sets what [`Self::sandbox`] gives.
    pub fn set_sandbox(&mut self, report: Value) {
        self.sandbox = report;
    }

    /// The language that `studio.toml` sets.
    pub fn language(&self) -> Language {
        self.settings.language
    }

    /// The projects' slugs, in order.
    pub fn slugs(&self) -> Result<Vec<Slug>, Refusal> {
        Ok(self.store.list()?.0)
    }

    /// Runs a request, and gives the `result` of its reply, within the reply limit. It does not
    /// wait for its project's lock: it gives [`Code::Busy`] at once, and can simply be run again.
    pub fn execute(&self, request: &Request) -> Result<Value, Refusal> {
        ops::validate(request)?;
        self.check_folders()?;
        let mut result = ops::run(self, request)?;
        page::fit(&mut result, page::BUDGET);
        Ok(result)
    }

    /// Like [`Self::execute`], but waits for the lock, up to [`limits::LOCK_SECONDS`].
    pub fn execute_waiting(&self, request: &Request) -> Result<Value, Refusal> {
        let deadline = Instant::now() + Duration::from_secs(limits::LOCK_SECONDS);
        loop {
            match self.execute(request) {
                Err(refusal) if refusal.code == Code::Busy && Instant::now() < deadline => {
                    std::thread::sleep(Duration::from_millis(2));
                }
                outcome => return outcome,
            }
        }
    }

    /// A top folder cannot be replaced without changing the root's times, so one look will
    /// usually do for all four.
    fn check_folders(&self) -> Result<(), Refusal> {
        let checked = || self.checked.lock().unwrap_or_else(PoisonError::into_inner);
        let (now, root) = (clock::now_ns(), self.root.meta().at("The studio's folder")?);
        if *checked() != Some(root) {
            self.folders.iter().try_for_each(|pinned| pinned.check(&self.root))?;
            *checked() = clock::is_settled(root.ctime_ns, now).then_some(root);
        }
        Ok(())
    }

    pub(crate) fn writable(&self) -> Result<Writable, Refusal> {
        Writable::under(self.access)
    }

    /// Runs a change to a project, unless it is a repeat that already has its answer.
    pub(crate) fn change(
        &self,
        slug: &Slug,
        request: &Request,
        act: impl FnOnce(Transaction<'_>) -> Result<Value, Refusal>,
    ) -> Result<Value, Refusal> {
        let transaction = self.store.begin(self.writable()?, slug, request)?;
        transaction.replay().map_or_else(|| act(transaction), Ok)
    }

    /// The absolute path of something in a project, for the agent's other tools.
    pub(crate) fn absolute(&self, slug: &Slug, rel: &str) -> String {
        self.path
            .join(Area::Projects.name())
            .join(slug.as_str())
            .join(rel)
            .to_string_lossy()
            .into_owned()
    }
}

impl Pinned {
    fn new(root: &Dir, area: Area, writable: Option<Writable>) -> Result<Self, Error> {
        let mut dir = found(root.open_dir(area.name()))?;
        if dir.is_none() && writable.is_some() {
            match root.make_dir(area.name()) {
                Ok(()) | Err(Error::Exists) => {}
                Err(error) => return Err(error),
            }
            dir = Some(root.open_dir(area.name())?);
        }
        let folder = dir.map(|dir| dir.meta().map(|meta| (dir, meta))).transpose()?;
        Ok(Self { area, folder })
    }

    /// The kernel's rules follow the pinned folder, not its name, so a replacement is out of reach.
    fn check(&self, root: &Dir) -> Result<(), Refusal> {
        let identity = |meta: &Meta| (meta.dev, meta.ino);
        let now = found(root.stat(self.area.name())).at(self.area)?;
        if now.as_ref().map(identity) == self.folder.as_ref().map(|(_, meta)| identity(meta)) {
            return Ok(());
        }
        Err(Refusal::new(
            Code::Io,
            format!(
                "The folder {}/ was made, replaced or removed after the server started, so a restart is needed.",
                self.area
            ),
            "Ask the owner to restart the server: in Hermes, /reload-mcp.",
        ))
    }
}

fn folder_of(folders: &[Pinned], area: Area) -> Option<&Dir> {
    folders.iter().find(|pinned| pinned.area == area)?.folder.as_ref().map(|(dir, _)| dir)
}
