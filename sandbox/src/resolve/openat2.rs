//! The resolver in which the kernel does the checking.

use std::{io, os::fd::OwnedFd};

use rustix::fs::{CWD, Mode, OFlags, ResolveFlags};

use super::Beneath;
use crate::{Error, Hazard, Meta, error::call};

const RESOLVE: ResolveFlags = ResolveFlags::BENEATH
    .union(ResolveFlags::NO_SYMLINKS)
    .union(ResolveFlags::NO_MAGICLINKS)
    .union(ResolveFlags::NO_XDEV);

/// Asks for `/` beneath the working folder, which a working `openat2` refuses with `EXDEV`.
/// Old kernels answer `ENOSYS`, and container filters that or `EPERM`.
pub(super) fn probe() -> io::Result<()> {
    let flags = OFlags::PATH | OFlags::CLOEXEC;
    match rustix::fs::openat2(CWD, "/", flags, Mode::empty(), ResolveFlags::BENEATH) {
        Err(rustix::io::Errno::XDEV) => Ok(()),
        Err(error) => Err(error.into()),
        Ok(_) => Err(io::Error::other("RESOLVE_BENEATH is not enforced")),
    }
}

pub(super) fn open(
    dir: &OwnedFd,
    rel: Beneath,
    flags: OFlags,
    mode: Mode,
) -> Result<OwnedFd, Error> {
    call(|| rustix::fs::openat2(dir, rel.bytes(), flags, mode, RESOLVE))
}

pub(super) fn stat(dir: &OwnedFd, rel: Beneath) -> Result<Meta, Error> {
    // With `O_PATH` and `O_NOFOLLOW`, a link that is the last component is itself opened.
    let flags = OFlags::PATH | OFlags::CLOEXEC;
    match open(dir, rel, flags | OFlags::NOFOLLOW, Mode::empty()) {
        Err(Error::Unsafe(Hazard::Mount)) => {
            // If the parent can be opened, the mount is the last component itself.
            if let (Some(parent), _) = rel.split() {
                open(dir, parent, flags, Mode::empty())?;
            }
            Ok(Meta::MOUNT)
        }
        opened => Meta::of(opened?),
    }
}
