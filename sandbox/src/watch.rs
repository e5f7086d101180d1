//! A held handle that only tells what a file or folder is like now.

use std::{os::fd::OwnedFd, path::Path};

use crate::{
    Dir, Error, Meta, platform,
    resolve::{self, Beneath},
};

/// Stays with a file or folder, and describes it in one system call instead of three.
/// It cannot read or write. While it is held, a removed file still takes its space.
#[derive(Debug)]
pub struct Watch(OwnedFd);

impl Watch {
    /// Describes the file or folder as it is now, whatever its name has become.
    pub fn meta(&self) -> Result<Meta, Error> {
        Meta::of(&self.0)
    }
}

impl Dir {
    /// Holds on to `rel`, or gives `None` where holding hundreds of files would show: on macOS,
    /// on network and FUSE file systems, and under a limit of fewer than 1,024 descriptors.
    pub fn watch(&self, rel: impl AsRef<Path>) -> Result<Option<Watch>, Error> {
        let rel = Beneath::path(rel.as_ref().as_os_str())?;
        let flags = platform::PASS_THROUGH | rustix::fs::OFlags::NOFOLLOW;
        let hold = || resolve::open(self, rel, flags, rustix::fs::Mode::empty()).map(Watch);
        self.can_watch.then(hold).transpose()
    }
}
