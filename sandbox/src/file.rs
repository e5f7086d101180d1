//! An open regular file.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::{fs::SeekFrom, io::retry_on_intr};

use crate::{Error, Meta, error::call, platform};

/// A regular file that had exactly one name when it was opened.
///
/// Unlike [`std::fs::File`], it makes no system call but the one asked for:
/// `read_to_end`, for one, does not look up the size by `statx`.
#[derive(Debug)]
pub struct File {
    pub(crate) fd: OwnedFd,
    pub(crate) meta: Meta,
}

impl File {
    /// The metadata that was checked when the file was opened.
    pub fn meta(&self) -> Meta {
        self.meta
    }

    /// Returns once the content is on stable storage.
    pub fn sync(&self) -> Result<(), Error> {
        call(|| platform::sync(&self.fd))
    }
}

impl AsFd for File {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.fd.as_fd()
    }
}

impl io::Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Ok(retry_on_intr(|| rustix::io::read(&self.fd, &mut *buffer))?)
    }
}

impl io::Write for File {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(retry_on_intr(|| rustix::io::write(&self.fd, bytes))?)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl io::Seek for File {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        let to = match to {
            io::SeekFrom::Start(offset) => SeekFrom::Start(offset),
            io::SeekFrom::End(offset) => SeekFrom::End(offset),
            io::SeekFrom::Current(offset) => SeekFrom::Current(offset),
        };
        Ok(rustix::fs::seek(&self.fd, to)?)
    }
}
