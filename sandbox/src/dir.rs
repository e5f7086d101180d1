//! An open folder, and everything that can be done beneath it.

use std::ffi::OsStr;
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustix::fs::{AtFlags, FlockOperation, Mode, OFlags, RenameFlags, SeekFrom};
use rustix::io::{Errno, retry_on_intr};

use crate::error::{call, from_errno};
use crate::resolve::{Base, Beneath};
use crate::{Entry, Error, File, Hazard, Kind, Meta, platform, whole::STAGING};

/// A handle on a folder. No call on it reaches anything but what lies beneath.
///
/// A `rel` may have several components and a `name` has one. Neither may be
/// absolute or hold an empty, `.` or `..` component.
#[derive(Debug)]
pub struct Dir {
    pub(crate) base: Base,
    /// Where new files are written, if the folder is append-only.
    pub(crate) staging: Option<Arc<Self>>,
    /// Whether the descriptor's position may have moved. It is locked during a listing.
    needs_rewind: Mutex<bool>,
}

impl Dir {
    /// Opens a folder beneath this one. In an append-only folder `.staging` is a bad name, because
    /// what is put there can still be changed.
    pub fn open_dir(&self, rel: impl AsRef<Path>) -> Result<Self, Error> {
        if self.staging.is_some() && rel.as_ref().iter().any(|name| name == STAGING) {
            return Err(Error::BadName);
        }
        self.folder(Beneath::path(rel.as_ref().as_os_str())?)
    }

    /// Opens this folder again. The new handle has a lock of its own.
    pub fn reopen(&self) -> Result<Self, Error> {
        self.folder(Beneath::itself())
    }

    /// Opens this folder again, with a handle that can only look up names. It cannot list, sync or
    /// lock the folder, even for code that takes its descriptor.
    pub fn for_lookup(&self) -> Result<Self, Error> {
        let flags = platform::PASS_THROUGH | OFlags::DIRECTORY;
        let fd = self.base.open(Beneath::itself(), flags, Mode::empty())?;
        Ok(Self::new(Base { fd, ..self.base }))
    }

    /// Describes what `rel` names. A link, special file or mount is
    /// reported by its [`Kind`] if it is the last component, and is an error before that.
    pub fn stat(&self, rel: impl AsRef<Path>) -> Result<Meta, Error> {
        self.base.stat(Beneath::path(rel.as_ref().as_os_str())?)
    }

    /// Describes this folder as it is now.
    pub fn meta(&self) -> Result<Meta, Error> {
        Meta::of(&self.base.fd)
    }

    /// The id of the user who owns this folder, and its permission bits.
    #[allow(clippy::useless_conversion, reason = "the mode's type differs by platform")]
    pub fn owner_and_mode(&self) -> Result<(u32, u32), Error> {
        call(|| rustix::fs::fstat(&self.base.fd)).map(|stat| (stat.st_uid, stat.st_mode.into()))
    }

    /// The folder's entries, without `.` and `..`, in no particular order.
    pub fn list(&self) -> Result<Vec<Entry>, Error> {
        let mut needs_rewind = self.needs_rewind();
        if std::mem::replace(&mut *needs_rewind, true) {
            call(|| rustix::fs::seek(&self.base.fd, SeekFrom::Start(0)))?;
        }
        let mut entries = call(|| platform::list(&self.base.fd))?;
        entries.retain(|entry| self.staging.is_none() || entry.name != STAGING);
        Ok(entries)
    }

    /// Opens a regular file with a single name, for reading. It never waits on a FIFO.
    pub fn open(&self, rel: impl AsRef<Path>) -> Result<File, Error> {
        let rel = Beneath::path(rel.as_ref().as_os_str())?;
        let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::NOCTTY;

        let fd = match self.base.open(rel, flags, Mode::empty()) {
            // Sockets and most devices fail to open, each with an errno of its own.
            // So does a folder that may not be listed.
            Err(error @ Error::Io(_)) => {
                return Err(match self.base.stat(rel).map(|meta| meta.kind) {
                    Ok(Kind::Special) => Error::Unsafe(Hazard::Special),
                    Ok(Kind::Dir) => Error::Unsafe(Hazard::NotAFile),
                    _ => error,
                });
            }
            opened => opened?,
        };
        let meta = Meta::of(&fd)?;
        match (meta.kind, meta.links) {
            // A file that was replaced just after the open has no name left, and is still whole.
            (Kind::File, 0 | 1) => Ok(File { fd, meta }),
            (Kind::File, _) => Err(Error::Unsafe(Hazard::HardLink)),
            (Kind::Dir, _) => Err(Error::Unsafe(Hazard::NotAFile)),
            _ => Err(Error::Unsafe(Hazard::Special)),
        }
    }

    /// Reads a whole file, of any size, like [`std::fs::read`]. It refuses what
    /// [`open`](Self::open) refuses. To set a limit, open the file and use [`Read::take`].
    pub fn read(&self, rel: impl AsRef<Path>) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        self.open(rel)?.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Makes a new file, private to its owner, for reading and writing.
    /// Whatever already has the name, even a dangling link, gives [`Error::Exists`].
    pub fn create(&self, name: impl AsRef<OsStr>) -> Result<File, Error> {
        let name = Beneath::name(name.as_ref())?;
        if self.staging.is_some() {
            // The kernel would make the file and then refuse to open it, and it would stay empty.
            return Err(Error::AppendOnly);
        }
        let flags = OFlags::RDWR | OFlags::CREATE | OFlags::EXCL;
        let fd = self.base.open(name, flags, Mode::RUSR | Mode::WUSR)?;
        let meta = Meta::of(&fd)?;
        Ok(File { fd, meta })
    }

    /// Makes a new folder, private to its owner.
    pub fn make_dir(&self, name: impl AsRef<OsStr>) -> Result<(), Error> {
        let name = Beneath::name(name.as_ref())?.bytes();
        call(|| rustix::fs::mkdirat(&self.base.fd, name, Mode::RWXU))
    }

    /// Makes the folder `rel` and its missing parents, private to their owner, like
    /// [`std::fs::create_dir_all`]. It refuses a link or mount on the way, and syncs nothing.
    pub fn create_dir_all(&self, rel: impl AsRef<Path>) -> Result<(), Error> {
        Beneath::path(rel.as_ref().as_os_str())?;
        let mut parent = self.reopen()?;
        for name in rel.as_ref() {
            parent = parent.open_or_make(name)?;
        }
        Ok(())
    }

    pub(crate) fn open_or_make(&self, name: &OsStr) -> Result<Self, Error> {
        match self.open_dir(name) {
            Err(Error::NotFound) => match self.make_dir(name) {
                // Another process may have made it in the meantime.
                Ok(()) | Err(Error::Exists) => self.open_dir(name),
                Err(error) => Err(error),
            },
            opened => opened,
        }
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
        retry_on_intr(|| rustix::fs::renameat(&self.base.fd, name, &to.base.fd, to_name)).map_err(
            |errno| match errno {
                Errno::XDEV => Error::CrossFolder,
                Errno::NOTEMPTY => Error::Exists,
                other => from_errno(other),
            },
        )
    }

    /// Atomically swaps `name` with `other` in `with`. Both must exist, and no link is followed.
    /// A file system that cannot do it gives [`io::ErrorKind::Unsupported`].
    pub fn exchange(
        &self,
        name: impl AsRef<OsStr>,
        with: &Self,
        other: impl AsRef<OsStr>,
    ) -> Result<(), Error> {
        let name = Beneath::name(name.as_ref())?.bytes();
        let other = Beneath::name(other.as_ref())?.bytes();
        let (here, there) = (&self.base.fd, &with.base.fd);
        retry_on_intr(|| rustix::fs::renameat_with(here, name, there, other, RenameFlags::EXCHANGE))
            .map_err(|errno| match errno {
                Errno::XDEV => Error::CrossFolder,
                Errno::INVAL | Errno::NOSYS | Errno::NOTSUP => {
                    io::Error::from(io::ErrorKind::Unsupported).into()
                }
                other => from_errno(other),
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
        call(|| match platform::sync(&self.base.fd) {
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
        call(|| match rustix::fs::flock(&self.base.fd, operation) {
            Err(Errno::WOULDBLOCK) => Ok(false),
            outcome => outcome.map(|()| true),
        })
    }

    pub(crate) fn new(base: Base) -> Self {
        Self { base, staging: None, needs_rewind: Mutex::new(false) }
    }

    fn folder(&self, rel: Beneath) -> Result<Self, Error> {
        let fd = self.base.open(rel, OFlags::RDONLY | OFlags::DIRECTORY, Mode::empty())?;
        Ok(Self { staging: self.staging.clone(), ..Self::new(Base { fd, ..self.base }) })
    }

    fn needs_rewind(&self) -> MutexGuard<'_, bool> {
        self.needs_rewind.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn remove(&self, name: &OsStr, flags: AtFlags) -> Result<(), Error> {
        let name = Beneath::name(name)?.bytes();
        call(|| rustix::fs::unlinkat(&self.base.fd, name, flags))
    }
}

/// Calls made directly on the descriptor get none of this crate's checks.
impl AsFd for Dir {
    fn as_fd(&self) -> BorrowedFd<'_> {
        // The borrower may read the folder, which moves its position.
        *self.needs_rewind() = true;
        self.base.fd.as_fd()
    }
}
