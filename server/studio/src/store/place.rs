//! An open folder that knows its path, so that each failure names its file.
//!
//! A lookup gives `None`, or nothing, for what does not exist.

use hermes_studio_sandbox::Entry;

use super::content::{load, read_bytes};
use super::prelude::*;
use crate::disk::Dir;

#[derive(Clone)]
pub(crate) struct Place {
    /// For a caller who tells one failure from another.
    pub(super) dir: Arc<dyn Folder>,
    /// Its path from the studio's root.
    pub(super) path: String,
}

impl Place {
    /// A top folder. One can be missing only when nothing may be written.
    pub(super) fn top(dir: Option<Dir>, name: &str) -> Self {
        Self { dir: dir.unwrap_or_else(|| Box::new(Missing)).into(), path: name.into() }
    }

    /// The path of `rel` from the studio's root, for messages.
    pub(super) fn display(&self, rel: impl AsRef<Path>) -> String {
        format!("{}/{}", self.path.trim_end_matches('/'), rel.as_ref().display())
    }

    /// Names `rel` if a call on it failed.
    pub(super) fn at<T>(&self, rel: impl AsRef<Path>, outcome: Result<T, Error>) -> Result<T> {
        outcome.map_err(|error| disk::refusal(error, self.display(rel)))
    }

    /// The folder `rel`, which the caller has opened.
    pub(super) fn inner(&self, rel: impl AsRef<Path>, dir: Dir) -> Self {
        Self { dir: dir.into(), path: self.display(rel) }
    }

    pub(super) fn stat(&self, rel: impl AsRef<Path>) -> Result<Option<Meta>> {
        self.at(&rel, found(self.dir.stat(rel.as_ref())))
    }

    pub(super) fn has(&self, rel: impl AsRef<Path>) -> Result<bool> {
        Ok(self.stat(rel)?.is_some())
    }

    /// Opens the folder `rel`, or this one again if that is empty.
    pub(super) fn folder(&self, rel: impl AsRef<Path>) -> Result<Option<Self>> {
        let rel = rel.as_ref();
        let dir =
            if rel.as_os_str().is_empty() { self.dir.reopen() } else { self.dir.open_dir(rel) };
        Ok(self.at(rel, found(dir))?.map(|dir| self.inner(rel, dir)))
    }

    /// Opens the folder `rel`, and makes it durable with all those on the way, made if need be.
    pub(super) fn make_folder(&self, rel: impl AsRef<Path>) -> Result<Self> {
        Ok(self.inner(&rel, self.at(&rel, self.dir.make_dirs(rel.as_ref(), true))?))
    }

    /// The UTF-8 names in the folder `rel`, in no particular order.
    pub(super) fn names(&self, rel: &str) -> Result<Vec<String>> {
        let entries = found(self.dir.open_dir(rel.as_ref()).and_then(|dir| dir.list()));
        let entries = self.at(rel, entries)?.into_iter().flatten();
        Ok(entries.filter_map(|entry| entry.name.into_string().ok()).collect())
    }

    /// The plain files directly in the folder `rel`.
    pub(super) fn files(&self, rel: &str) -> Result<Vec<(String, Meta)>> {
        let files = found(self.dir.open_dir(rel.as_ref()).and_then(|dir| dir.files()));
        Ok(self.at(rel, files)?.unwrap_or_default())
    }

    pub(super) fn open(&self, rel: impl AsRef<Path>) -> Result<Option<File>> {
        self.at(&rel, found(self.dir.open(rel.as_ref())))
    }

    /// The hash of a file of any size.
    pub(super) fn hash(&self, rel: impl AsRef<Path>) -> Result<Option<Digest>> {
        self.open(&rel)?.map(hash::of_stream).transpose().at(self.display(rel))
    }

    pub(super) fn read(&self, rel: impl AsRef<Path>) -> Result<Option<Vec<u8>>> {
        read_bytes(&*self.dir, &rel, &self.display(&rel))
    }

    pub(super) fn load(&self, rel: impl AsRef<Path>) -> Result<Option<Content>> {
        load(&*self.dir, &rel, self.display(&rel))
    }

    /// Removes a file, if it is there.
    pub(super) fn remove(&self, name: impl AsRef<OsStr>) -> Result<()> {
        found(self.dir.remove_file(name.as_ref())).map(drop).at(&self.path)
    }

    #[track_caller]
    pub(super) fn sync(&self) -> Result<()> {
        self.dir.sync().at(&self.path)
    }

    /// Takes the lock if it is free, until this and its clones are dropped.
    pub(super) fn try_lock(&self, exclusive: bool) -> Result<bool> {
        self.dir.try_lock(exclusive).at(&self.path)
    }
}

/// A path's folder, which may be empty, and its last name.
pub(super) fn split(rel: &Path) -> (&Path, &OsStr) {
    (rel.parent().unwrap_or(rel), rel.file_name().unwrap_or_default())
}

/// Stands for a folder that is not there, so that nothing is found in it.
struct Missing;

impl Folder for Missing {
    fn open_dir(&self, _: &Path) -> Result<Dir, Error> {
        Err(Error::NotFound)
    }
    fn reopen(&self) -> Result<Dir, Error> {
        Err(Error::NotFound)
    }
    fn stat(&self, _: &Path) -> Result<Meta, Error> {
        Err(Error::NotFound)
    }
    fn owner_and_mode(&self) -> Result<(u32, u32), Error> {
        Err(Error::NotFound)
    }
    fn list(&self) -> Result<Vec<Entry>, Error> {
        Err(Error::NotFound)
    }
    fn open(&self, _: &Path) -> Result<File, Error> {
        Err(Error::NotFound)
    }
    fn create(&self, _: &OsStr) -> Result<File, Error> {
        Err(Error::NotFound)
    }
    fn make_dir(&self, _: &OsStr) -> Result<(), Error> {
        Err(Error::NotFound)
    }
    fn rename(&self, _: &OsStr, _: &dyn Folder, _: &OsStr) -> Result<(), Error> {
        Err(Error::NotFound)
    }
    fn exchange(&self, _: &OsStr, _: &dyn Folder, _: &OsStr) -> Result<(), Error> {
        Err(Error::NotFound)
    }
    fn remove_file(&self, _: &OsStr) -> Result<(), Error> {
        Err(Error::NotFound)
    }
    fn remove_dir(&self, _: &OsStr) -> Result<(), Error> {
        Err(Error::NotFound)
    }
    fn sync(&self) -> Result<(), Error> {
        Err(Error::NotFound)
    }
    fn try_lock(&self, _: bool) -> Result<bool, Error> {
        Err(Error::NotFound)
    }
}
