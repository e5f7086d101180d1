//! Pinning a root: the one place where a path is accepted.

use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use rustix::fs::{CWD, Mode, OFlags};

use crate::{Dir, Error, Kind, Meta, Resolver, compat, error::call, platform, resolve::Base};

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

    /// Like [`pin`](Self::pin), but on Linux the handle can only look up names. It cannot list,
    /// sync or lock the folder, even for code that takes its descriptor.
    #[doc(hidden)]
    pub fn pin_for_lookup(path: &Path, resolver: Resolver) -> Result<Self, Error> {
        Self::pin_as(path, resolver, platform::PASS_THROUGH).map(|(dir, _)| dir)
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
        let dev = Meta::of(&fd)?.dev;
        let can_watch = compat::can_watch(&fd);
        Ok((Self::new(Base { fd, resolver, dev }, can_watch), walked))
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
