//! Items of release 0.1.0 that have been superseded, kept for the programs that use them.
#![allow(deprecated)]

use std::{os::fd::OwnedFd, path::Path};

use rustix::fs::{Mode, OFlags};

use crate::{Dir, Error, Meta, platform, resolve::Beneath, sys};

/// Closes every descriptor above 2 that lacks close-on-exec, even one that other code owns.
#[deprecated(note = "it can close a descriptor that is in use; drop what `take_inherited` returns")]
#[allow(unsafe_code, reason = "the released signature is that of a safe function")]
pub fn close_inherited() {
    // SAFETY: not guaranteed, which is why this function is deprecated. It was released with the
    // same condition in its documentation, but nothing makes its caller meet it.
    drop(unsafe { sys::take_inherited() });
}

/// A handle that follows a file or folder and can only describe it.
/// While it is held, a removed file still takes up its space.
#[deprecated(note = "use `Dir::stat`")]
#[derive(Debug)]
pub struct Watch(OwnedFd);

impl Watch {
    /// Describes the file or folder as it is now, whatever its name has become.
    pub fn meta(&self) -> Result<Meta, Error> {
        Meta::of(&self.0)
    }
}

impl Dir {
    /// Opens a [`Watch`] on `rel`. Returns `None` on macOS, on network and FUSE file systems, and
    /// under a limit of fewer than 1,024 descriptors.
    #[deprecated(note = "use `Dir::stat`")]
    pub fn watch(&self, rel: impl AsRef<Path>) -> Result<Option<Watch>, Error> {
        let rel = Beneath::path(rel.as_ref().as_os_str())?;
        let flags = platform::PASS_THROUGH | OFlags::NOFOLLOW;
        self.can_watch.then(|| self.base.open(rel, flags, Mode::empty()).map(Watch)).transpose()
    }
}

/// Whether [`Dir::watch`] works beneath this root. NFS, for one, renames a removed file that is held.
#[cfg(target_os = "linux")]
pub(crate) fn can_watch(root: &OwnedFd) -> bool {
    // ext2 to ext4, XFS, Btrfs, F2FS, ZFS and tmpfs.
    const LOCAL: [u32; 6] =
        [0xef53, 0x5846_5342, 0x9123_683e, 0xf2f5_2010, 0x2fc1_2fc1, 0x0102_1994];
    let descriptors = rustix::process::getrlimit(rustix::process::Resource::Nofile).current;
    descriptors.is_none_or(|limit| limit >= 1024)
        && rustix::fs::fstatfs(root).is_ok_and(|fs| LOCAL.contains(&(fs.f_type as u32)))
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn can_watch(_: &OwnedFd) -> bool {
    false
}
