//! The file system calls that differ by operating system, behind the same signatures.

use std::ffi::{CStr, OsStr};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;

use rustix::fs::{FileType, OFlags};
use rustix::io::Errno;

use crate::{Entry, Error, Kind, Meta, error::call};

pub(crate) use os::{PASS_THROUGH, list, stat_entry, sync};

/// Looks up one name. On macOS a name that a rename is replacing can seem missing for a moment, so
/// there a miss is believed only the third time.
pub(crate) fn look_up<T>(mut syscall: impl FnMut() -> Result<T, Errno>) -> Result<T, Error> {
    let mut outcome = call(&mut syscall);
    for _ in 0..2 {
        if cfg!(target_os = "macos") && matches!(outcome, Err(Error::NotFound)) {
            outcome = call(&mut syscall);
        }
    }
    outcome
}

#[cfg(target_os = "linux")]
mod os {
    use std::mem::MaybeUninit;

    use rustix::fs::{Mode, RawDir};

    use super::*;

    /// Opens a folder only to resolve names beneath it, which needs no right to list it.
    pub(crate) const PASS_THROUGH: OFlags = OFlags::PATH;

    /// Avoids `fstatat`, so that a filter need not allow a call that takes any path.
    pub(crate) fn stat_entry(dir: &OwnedFd, name: &[u8]) -> Result<Meta, Error> {
        let flags = OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        Meta::of(call(|| rustix::fs::openat(dir, name, flags, Mode::empty()))?)
    }

    /// Lists from the descriptor's current position.
    pub(crate) fn list(dir: &OwnedFd) -> Result<Vec<Entry>, Errno> {
        let mut buffer = [MaybeUninit::uninit(); 16 * 1024];
        let mut raw = RawDir::new(dir, &mut buffer);
        let mut entries = Vec::new();
        while let Some(next) = raw.next() {
            match next {
                Ok(next) => entries.extend(entry(next.file_name(), next.file_type())),
                Err(Errno::INTR) => {}
                Err(errno) => return Err(errno),
            }
        }
        Ok(entries)
    }

    pub(crate) fn sync(fd: &OwnedFd) -> Result<(), Errno> {
        rustix::fs::fsync(fd)
    }
}

#[cfg(target_os = "macos")]
mod os {
    use rustix::fs::AtFlags;

    use super::*;

    /// `O_SEARCH` opens a folder that may be searched but not listed.
    pub(crate) const PASS_THROUGH: OFlags = OFlags::from_bits_retain(libc::O_SEARCH as u32);

    pub(crate) fn stat_entry(dir: &OwnedFd, name: &[u8]) -> Result<Meta, Error> {
        look_up(|| rustix::fs::statat(dir, name, AtFlags::SYMLINK_NOFOLLOW))
            .map(|stat| Meta::from_stat(&stat))
    }

    pub(crate) fn list(dir: &OwnedFd) -> Result<Vec<Entry>, Errno> {
        let mut entries = Vec::new();
        for next in rustix::fs::Dir::read_from(dir)? {
            let next = next?;
            entries.extend(entry(next.file_name(), next.file_type()));
        }
        Ok(entries)
    }

    /// On macOS `fsync` leaves data in the drive's cache, so it is only the fallback for network
    /// volumes, which have no full sync.
    pub(crate) fn sync(fd: &OwnedFd) -> Result<(), Errno> {
        match rustix::fs::fcntl_fullfsync(fd) {
            Err(Errno::NOTSUP | Errno::INVAL | Errno::NOTTY) => rustix::fs::fsync(fd),
            outcome => outcome,
        }
    }
}

fn entry(name: &CStr, file_type: FileType) -> Option<Entry> {
    let name = name.to_bytes();
    (name != b"." && name != b"..")
        .then(|| Entry { name: OsStr::from_bytes(name).to_owned(), kind: Kind::of(file_type) })
}
