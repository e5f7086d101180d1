//! An open folder, and everything that can be done beneath it.

use std::{
    ffi::OsStr,
    io,
    os::fd::OwnedFd,
    path::Path,
    sync::{Mutex, PoisonError},
};

use rustix::{
    fs::{AtFlags, FlockOperation, Mode, OFlags, SeekFrom},
    io::{Errno, retry_on_intr},
};

use crate::{
    Entry, Error, File, Hazard, Kind, Meta, Resolver,
    error::{call, from_errno},
    platform,
    resolve::{self, Beneath},
};

/// How often a file is opened anew because it was replaced between the open and the check.
const REOPENS: usize = 64;

/// A handle on a folder. No call on it reaches anything but what lies beneath.
///
/// A `rel` may have several components and a `name` has one. Neither may be
/// absolute or hold an empty, `.` or `..` component.
#[derive(Debug)]
pub struct Dir {
    pub(crate) fd: OwnedFd,
    pub(crate) resolver: Resolver,
    /// The root's device, by which the descriptor-only resolver knows a mount.
    pub(crate) dev: u64,
    /// Whether [`Dir::watch`] works here. Found when the root is pinned, before any filter.
    pub(crate) can_watch: bool,
    /// Whether the descriptor's position has moved. Held while listing, which moves it.
    listed: Mutex<bool>,
}

impl Dir {
    /// Opens a folder beneath this one.
    pub fn open_dir(&self, rel: impl AsRef<Path>) -> Result<Self, Error> {
        self.folder(Beneath::path(rel.as_ref().as_os_str())?)
    }

    /// Opens this folder again. The new handle has a lock of its own.
    pub fn reopen(&self) -> Result<Self, Error> {
        self.folder(Beneath::itself())
    }

    /// Describes what `rel` names. A link, special file or mount in the
    /// last place is reported by its [`Kind`]; on the way, it is an error.
    pub fn stat(&self, rel: impl AsRef<Path>) -> Result<Meta, Error> {
        resolve::stat(self, Beneath::path(rel.as_ref().as_os_str())?)
    }

    /// Describes this folder as it is now.
    pub fn meta(&self) -> Result<Meta, Error> {
        Meta::of(&self.fd)
    }

    /// The folder's entries, without `.` and `..`, in no particular order.
    pub fn list(&self) -> Result<Vec<Entry>, Error> {
        let mut listed = self.listed.lock().unwrap_or_else(PoisonError::into_inner);
        if std::mem::replace(&mut *listed, true) {
            call(|| rustix::fs::seek(&self.fd, SeekFrom::Start(0)))?;
        }
        call(|| platform::list(&self.fd))
    }

    /// Opens a regular file with a single name, for reading. It never waits on a FIFO.
    pub fn open(&self, rel: impl AsRef<Path>) -> Result<File, Error> {
        let rel = Beneath::path(rel.as_ref().as_os_str())?;
        let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::NOCTTY;
        for _ in 0..REOPENS {
            let fd = match resolve::open(self, rel, flags, Mode::empty()) {
                // Sockets and most devices fail to open, each with an errno of its own.
                Err(Error::Io(_))
                    if resolve::stat(self, rel).is_ok_and(|meta| meta.kind == Kind::Special) =>
                {
                    return Err(Error::Unsafe(Hazard::Special));
                }
                opened => opened?,
            };
            let meta = Meta::of(&fd)?;
            let hazard = match (meta.kind, meta.links) {
                (Kind::File, 0) => continue,
                (Kind::File, 1) => return Ok(File { fd, meta }),
                (Kind::File, _) => Hazard::HardLink,
                (Kind::Dir, _) => Hazard::NotAFile,
                _ => Hazard::Special,
            };
            return Err(Error::Unsafe(hazard));
        }
        Err(io::Error::other("the file is replaced faster than it can be opened").into())
    }

    /// Makes a new file, private to its owner, for reading and writing.
    /// Whatever already has the name, even a dangling link, gives [`Error::Exists`].
    pub fn create(&self, name: impl AsRef<OsStr>) -> Result<File, Error> {
        let name = Beneath::name(name.as_ref())?;
        let flags = OFlags::RDWR | OFlags::CREATE | OFlags::EXCL;
        let fd = resolve::open(self, name, flags, Mode::RUSR | Mode::WUSR)?;
        let meta = Meta::of(&fd)?;
        Ok(File { fd, meta })
    }

    /// Makes a new folder, private to its owner.
    pub fn make_dir(&self, name: impl AsRef<OsStr>) -> Result<(), Error> {
        let name = Beneath::name(name.as_ref())?.bytes();
        call(|| rustix::fs::mkdirat(&self.fd, name, Mode::RWXU))
    }

    /// Moves `name` to `to_name` in `to`, atomically replacing a file or an empty
    /// folder. A link at either end is itself moved or replaced, never followed.
    pub fn rename(
        &self,
        name: impl AsRef<OsStr>,
        to: &Self,
        to_name: impl AsRef<OsStr>,
    ) -> Result<(), Error> {
        let name = Beneath::name(name.as_ref())?.bytes();
        let to_name = Beneath::name(to_name.as_ref())?.bytes();
        retry_on_intr(|| rustix::fs::renameat(&self.fd, name, &to.fd, to_name)).map_err(|errno| {
            match errno {
                Errno::XDEV => Error::CrossFolder,
                Errno::NOTEMPTY => Error::Exists,
                other => from_errno(other),
            }
        })
    }

    /// Removes a name that is not a folder's. A link is removed, not its target.
    pub fn remove_file(&self, name: impl AsRef<OsStr>) -> Result<(), Error> {
        self.remove(name.as_ref(), AtFlags::empty())
    }

    /// Removes an empty folder.
    pub fn remove_dir(&self, name: impl AsRef<OsStr>) -> Result<(), Error> {
        self.remove(name.as_ref(), AtFlags::REMOVEDIR)
    }

    /// Returns once the folder's entries are on stable storage, or at
    /// once on a file system that has no such operation for folders.
    pub fn sync(&self) -> Result<(), Error> {
        call(|| match platform::sync(&self.fd) {
            Err(Errno::INVAL | Errno::NOTSUP) => Ok(()),
            outcome => outcome,
        })
    }

    /// Takes an advisory lock on the folder if it is free, and says whether it was.
    /// The lock lasts until this handle is dropped or its process ends.
    pub fn try_lock(&self, exclusive: bool) -> Result<bool, Error> {
        let operation = if exclusive {
            FlockOperation::NonBlockingLockExclusive
        } else {
            FlockOperation::NonBlockingLockShared
        };
        call(|| match rustix::fs::flock(&self.fd, operation) {
            Err(Errno::WOULDBLOCK) => Ok(false),
            outcome => outcome.map(|()| true),
        })
    }

    pub(crate) fn new(fd: OwnedFd, resolver: Resolver, dev: u64, can_watch: bool) -> Self {
        let listed = Mutex::new(false);
        Self { fd, resolver, dev, can_watch, listed }
    }

    fn folder(&self, rel: Beneath) -> Result<Self, Error> {
        let fd = resolve::open(self, rel, OFlags::RDONLY | OFlags::DIRECTORY, Mode::empty())?;
        Ok(Self::new(fd, self.resolver, self.dev, self.can_watch))
    }

    fn remove(&self, name: &OsStr, flags: AtFlags) -> Result<(), Error> {
        let name = Beneath::name(name)?.bytes();
        call(|| rustix::fs::unlinkat(&self.fd, name, flags))
    }
}
