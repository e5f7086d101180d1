//! A top folder of the studio, as it was found at start.

use std::path::Path;
use std::sync::Mutex;

use hermes_studio_policy::confine::roots;
use hermes_studio_policy::{Area, Code, Keyword, Refusal, Result, Writable};
use hermes_studio_sandbox::{Dir, Error, Hazard, Kind, Meta};

use crate::clock;
use crate::disk::{At, found};
use crate::knowledge::lock;

/// Pinned folders that have one parent.
pub(crate) struct Siblings {
    folders: Vec<Pinned>,
    /// The parent's metadata when they were last found in their places.
    checked: Mutex<Option<Meta>>,
}

/// A top folder can be missing only when nothing may be written.
pub(crate) struct Pinned {
    /// Its path from the root.
    path: &'static str,
    /// The handle, and what the root showed under that name.
    folder: Option<(Dir, Meta)>,
}

impl Pinned {
    /// Pins an area of the studio whose root is at the physical path `root_path`.
    pub(crate) fn area(
        root: &Dir,
        root_path: &Path,
        area: Area,
        writable: Option<Writable>,
    ) -> Result<Self> {
        let (name, path) = (area.name(), root_path.join(area.name()));
        match Self::new(root, name, writable) {
            Err(Error::Unsafe(Hazard::Mount)) if roots::may_be_mount(area) => {
                let folder = root.pin_mount(name).and_then(|dir| Ok((dir, root.stat(name)?)));
                Ok(Self { path: name, folder: Some(folder.at(path.display())?) })
            }
            Err(Error::Unsafe(Hazard::Mount)) => Err(Refusal::new(
                Code::UnsafePath,
                format!("{} is a mount point.", path.display()),
                "A save moves files between projects/ and .hermes/, so both must be on the \
                 studio's own mount. Mount the whole studio folder instead. Only knowledge/ and \
                 guidance/ can be mounts of their own.",
            )),
            pinned => pinned.at(path.display()),
        }
    }

    /// Pins a folder of `.hermes/`. One that cannot be made or opened stops only the calls that
    /// need it, which name the cause.
    pub(crate) fn rewritten(root: &Dir, path: &'static str, writable: Writable) -> Self {
        Self::new(root, path, Some(writable)).unwrap_or(Self { path, folder: None })
    }

    fn new(root: &Dir, path: &'static str, writable: Option<Writable>) -> Result<Self, Error> {
        let mut dir = found(root.open_dir(path))?;
        if dir.is_none() && writable.is_some() {
            root.create_dir_all(path)?;
            dir = Some(root.open_dir(path)?);
        }
        let folder = dir.map(|dir| dir.meta().map(|meta| (dir, meta))).transpose()?;
        Ok(Self { path, folder })
    }

    /// The kernel's rules follow the pinned folder, not its name, so a replacement is out of reach.
    fn check(&self, root: &Dir) -> Result<()> {
        let identity = |meta: &Meta| (meta.dev, meta.ino);
        let now = found(root.stat(self.path)).at(self.path)?;
        let is_mount = self.folder.as_ref().is_some_and(|(_, meta)| meta.kind == Kind::Mount);
        let now = now.filter(|meta| meta.kind == if is_mount { Kind::Mount } else { Kind::Dir });
        if now.as_ref().map(identity) == self.folder.as_ref().map(|(_, meta)| identity(meta)) {
            return Ok(());
        }
        Err(Refusal::new(
            Code::Io,
            format!(
                "The folder {}/ was made, replaced or removed after the server started, so a restart is needed.",
                self.path
            ),
            "Ask the owner to restart the server: in Hermes, /reload-mcp.",
        ))
    }
}

impl Siblings {
    pub(crate) fn new(folders: Vec<Pinned>) -> Self {
        Self { folders, checked: Mutex::default() }
    }

    /// The handle of the folder with this path from the root.
    pub(crate) fn get(&self, path: &str) -> Option<&Dir> {
        self.folders.iter().find(|pinned| pinned.path == path)?.folder.as_ref().map(|(dir, _)| dir)
    }

    /// Refuses once any has been replaced. That changes the times of their `parent`, so one look
    /// will usually do for all.
    pub(crate) fn check(&self, root: &Dir, parent: &Dir) -> Result<()> {
        let (now, meta) = (clock::now_ns(), parent.meta().at("The studio's folder")?);
        if *lock(&self.checked) != Some(meta) {
            self.folders.iter().try_for_each(|pinned| pinned.check(root))?;
            *lock(&self.checked) = clock::is_settled(meta.ctime_ns, now).then_some(meta);
        }
        Ok(())
    }
}
