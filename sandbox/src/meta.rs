//! What is known of a file without reading it.

use std::{ffi::OsString, os::fd::AsFd};

use rustix::fs::{FileType, Stat};

use crate::{Error, error::call};

/// What a name stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A regular file.
    File,
    /// A folder.
    Dir,
    /// A symbolic link, which is never followed.
    Symlink,
    /// A FIFO, socket or device.
    Special,
    /// The top of another mount, which is never entered.
    Mount,
}

/// An inode's metadata. For a [`Kind::Mount`] every number is zero.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Meta {
    /// What it is.
    pub kind: Kind,
    /// The device that holds it.
    pub dev: u64,
    /// Its number on that device.
    pub ino: u64,
    /// How many names it has.
    pub links: u64,
    /// Its length in bytes.
    pub size: u64,
    /// When its content last changed, in nanoseconds since 1970.
    pub mtime_ns: i128,
    /// When its content or metadata last changed, in nanoseconds since 1970.
    pub ctime_ns: i128,
}

/// One name in a folder.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    /// The name, as stored.
    pub name: OsString,
    /// The kind, where the file system lists it. A mount point shows as what it covers.
    pub kind: Option<Kind>,
}

impl Kind {
    pub(crate) fn of(file_type: FileType) -> Option<Self> {
        match file_type {
            FileType::RegularFile => Some(Self::File),
            FileType::Directory => Some(Self::Dir),
            FileType::Symlink => Some(Self::Symlink),
            FileType::Unknown => None,
            _ => Some(Self::Special),
        }
    }
}

impl Meta {
    pub(crate) const MOUNT: Self =
        Self { kind: Kind::Mount, dev: 0, ino: 0, links: 0, size: 0, mtime_ns: 0, ctime_ns: 0 };

    pub(crate) fn of(fd: impl AsFd) -> Result<Self, Error> {
        call(|| rustix::fs::fstat(&fd)).map(|stat| Self::from_stat(&stat))
    }

    #[allow(clippy::unnecessary_cast, reason = "the fields' types differ by platform")]
    pub(crate) fn from_stat(stat: &Stat) -> Self {
        const BILLION: i128 = 1_000_000_000;
        Self {
            kind: Kind::of(FileType::from_raw_mode(stat.st_mode)).unwrap_or(Kind::Special),
            dev: stat.st_dev as u64,
            ino: stat.st_ino as u64,
            links: stat.st_nlink as u64,
            size: stat.st_size as u64,
            mtime_ns: stat.st_mtime as i128 * BILLION + stat.st_mtime_nsec as i128,
            ctime_ns: stat.st_ctime as i128 * BILLION + stat.st_ctime_nsec as i128,
        }
    }
}
