//! Pinning a root: the one place where a path is accepted.

use std::ffi::OsStr;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use rustix::fs::{CWD, Mode, OFlags};

use crate::resolve::{Base, Beneath};
use crate::{Dir, Error, Kind, Meta, Resolver, error::call, platform};

impl Dir {
    /// Opens the folder at `path`, one component at a time.
    ///
    /// A symbolic link anywhere on the way is refused as [`Error::LinkedRoot`]. The handle stays
    /// with this folder whatever is later renamed or put in its place.
    pub fn pin(path: &Path, resolver: Resolver) -> Result<Self, Error> {
        Self::pin_physical(path, resolver).map(|(dir, _)| dir)
    }

    /// Like [`pin`](Self::pin), and also gives the folder's absolute path, free of `.` and `..`.
    pub fn pin_physical(path: &Path, resolver: Resolver) -> Result<(Self, PathBuf), Error> {
        Self::pin_as(path, resolver, OFlags::RDONLY)
    }

    /// Like [`pin`](Self::pin), but gives the handle that [`for_lookup`](Self::for_lookup) does.
    pub fn pin_for_lookup(path: &Path, resolver: Resolver) -> Result<Self, Error> {
        Self::pin_as(path, resolver, platform::PASS_THROUGH).map(|(dir, _)| dir)
    }

    /// Pins the folder `name` in this one as a root of its own, even if it is a mount. It follows
    /// no link. Like all pinning it uses `openat`, so it belongs before confinement.
    pub fn pin_mount(&self, name: impl AsRef<OsStr>) -> Result<Self, Error> {
        let name = Beneath::name(name.as_ref())?.bytes();
        let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        let fd = call(|| rustix::fs::openat(&self.base.fd, name, flags, Mode::empty()))?;
        Self::root(fd, self.base.resolver)
    }

    fn root(fd: OwnedFd, resolver: Resolver) -> Result<Self, Error> {
        let dev = Meta::of(&fd)?.dev;
        Ok(Self::new(Base { fd, resolver, dev }))
    }

    fn pin_as(path: &Path, resolver: Resolver, access: OFlags) -> Result<(Self, PathBuf), Error> {
        resolver.probe()?;
        if path.as_os_str().is_empty() || path.as_os_str().as_bytes().contains(&0) {
            return Err(Error::BadName);
        }
        let path = std::path::absolute(path)?;
        let flags = OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        let passing = flags | platform::PASS_THROUGH;
        let mut fd = call(|| rustix::fs::openat(CWD, "/", passing, Mode::empty()))?;
        let mut walked = PathBuf::from("/");
        for component in path.components() {
            match component {
                Component::Normal(name) => walked.push(name),
                // No link has been followed, so the written parent is the real one.
                Component::ParentDir => drop(walked.pop()),
                _ => continue,
            }
            let name = component.as_os_str().as_bytes();
            fd = match call(|| rustix::fs::openat(&fd, name, passing, Mode::empty())) {
                Err(_) if is_link(&fd, name) => return Err(linked_root(walked, &path)),
                opened => opened?,
            };
        }
        let fd = call(|| rustix::fs::openat(&fd, ".", flags | access, Mode::empty()))?;
        Ok((Self::root(fd, resolver)?, walked))
    }
}

fn is_link(dir: &OwnedFd, name: &[u8]) -> bool {
    platform::stat_entry(dir, name).is_ok_and(|meta| meta.kind == Kind::Symlink)
}

#[allow(clippy::disallowed_methods, reason = "the path only goes into a message")]
fn linked_root(link: PathBuf, path: &Path) -> Error {
    let physical = std::fs::canonicalize(path).ok();
    Error::LinkedRoot { link, physical }
}
