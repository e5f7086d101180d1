//! Turning a relative name into a descriptor, without leaving the folder.

#[cfg(target_os = "linux")]
mod openat2;
mod walk;

use std::ffi::OsStr;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;

use rustix::fs::{Mode, OFlags};

use crate::{Error, Meta};

/// How names are looked up beneath a folder. Neither way follows a link or accepts `..`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Resolver {
    /// One `openat2` call, in which the kernel refuses links and mounts. Linux 5.6 and later.
    Openat2,
    /// One `openat` with `O_NOFOLLOW` for each component. It recognises a mount by a folder's
    /// device number, so it misses a mounted file and a bind mount from the same file system.
    Walk,
}

impl Resolver {
    /// [`Openat2`](Self::Openat2) where it works, and otherwise [`Walk`](Self::Walk).
    pub fn best() -> Self {
        match Self::Openat2.probe() {
            Ok(()) => Self::Openat2,
            Err(_) => Self::Walk,
        }
    }

    /// Says whether this resolver works here, and if not, why.
    pub fn probe(self) -> io::Result<()> {
        match self {
            Self::Walk => Ok(()),
            #[cfg(target_os = "linux")]
            Self::Openat2 => openat2::probe(),
            #[cfg(not(target_os = "linux"))]
            Self::Openat2 => Err(io::ErrorKind::Unsupported.into()),
        }
    }
}

/// A relative name whose every component is an ordinary name.
#[derive(Clone, Copy)]
pub(crate) struct Beneath<'a>(&'a [u8]);

impl<'a> Beneath<'a> {
    /// Linux's `PATH_MAX`, applied to both resolvers so that they agree.
    const PATH_MAX: usize = 4096;

    pub(crate) fn path(path: &'a OsStr) -> Result<Self, Error> {
        let bytes = path.as_bytes();
        let plain = |part: &[u8]| !matches!(part, b"" | b"." | b"..");
        if bytes.len() < Self::PATH_MAX
            && !bytes.contains(&0)
            && bytes.split(|&byte| byte == b'/').all(plain)
        {
            Ok(Self(bytes))
        } else {
            Err(Error::BadName)
        }
    }

    /// Accepts a single component only.
    pub(crate) fn name(name: &'a OsStr) -> Result<Self, Error> {
        if name.as_bytes().contains(&b'/') {
            return Err(Error::BadName);
        }
        Self::path(name)
    }

    /// The folder itself.
    pub(crate) fn itself() -> Self {
        Self(b".")
    }

    pub(crate) fn bytes(self) -> &'a [u8] {
        self.0
    }

    /// Splits the name into its parent, if it has one, and its last component.
    fn split(self) -> (Option<Self>, &'a [u8]) {
        match self.0.iter().rposition(|&byte| byte == b'/') {
            Some(slash) => (Some(Self(&self.0[..slash])), &self.0[slash + 1..]),
            None => (None, self.0),
        }
    }
}

/// An open folder, and how names are resolved beneath it.
#[derive(Debug)]
pub(crate) struct Base {
    pub(crate) fd: OwnedFd,
    pub(crate) resolver: Resolver,
    /// The root's device. To [`Resolver::Walk`], a folder on any other device is a mount.
    pub(crate) dev: u64,
}

impl Base {
    pub(crate) fn open(&self, rel: Beneath, flags: OFlags, mode: Mode) -> Result<OwnedFd, Error> {
        let flags = flags | OFlags::CLOEXEC;
        match self.resolver {
            #[cfg(target_os = "linux")]
            Resolver::Openat2 => openat2::open(&self.fd, rel, flags, mode),
            _ => walk::open(self, rel, flags, mode),
        }
    }

    pub(crate) fn stat(&self, rel: Beneath) -> Result<Meta, Error> {
        match self.resolver {
            #[cfg(target_os = "linux")]
            Resolver::Openat2 => openat2::stat(&self.fd, rel),
            _ => walk::stat(self, rel),
        }
    }
}
