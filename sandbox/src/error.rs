//! Why a file system call was refused or failed.

use std::{fmt, io, path::PathBuf};

use rustix::io::Errno;

/// A refusal or failure of a [`Dir`](crate::Dir) or [`File`](crate::File) call.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Nothing has that name.
    #[error("no such file or folder")]
    NotFound,
    /// The name is taken; for a rename, by a folder that is not empty.
    #[error("the name is already taken")]
    Exists,
    /// The name leads to or through something that is never opened.
    #[error("found {0}")]
    Unsafe(Hazard),
    /// A rename cannot leave its folder: Landlock ABI 1 forbids it, or a mount is in the way.
    #[error("renaming into another folder is not possible here")]
    CrossFolder,
    /// The name is empty, absolute or too long, or has a NUL or an empty, `.` or `..` component.
    #[error("the name is not a plain relative name of legal length")]
    BadName,
    /// The root to pin, or one of its ancestors, is a symbolic link.
    #[error("{} is a symbolic link", link.display())]
    LinkedRoot {
        /// The first link on the path.
        link: PathBuf,
        /// The root's path without links, unless it leads nowhere.
        physical: Option<PathBuf>,
    },
    /// The folder is append-only, and takes new files only through [`Dir::add`](crate::Dir::add).
    #[error("the folder is append-only: a file can only be added whole, with `add`")]
    AppendOnly,
    /// The sandbox was given no folder by this path.
    #[error("{} is not one of the sandbox's folders", .0.display())]
    NotGranted(PathBuf),
    /// Any other error from the operating system.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Gives the nearest [`io::ErrorKind`], and keeps the error for [`io::Error::downcast`].
/// An [`Error::Io`] becomes the error inside it.
impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        let kind = match error {
            Error::Io(error) => return error,
            Error::NotFound | Error::NotGranted(_) => io::ErrorKind::NotFound,
            Error::Exists => io::ErrorKind::AlreadyExists,
            Error::Unsafe(Hazard::NotAFile) => io::ErrorKind::IsADirectory,
            Error::Unsafe(Hazard::NotAFolder) => io::ErrorKind::NotADirectory,
            Error::Unsafe(_) | Error::LinkedRoot { .. } | Error::AppendOnly => {
                io::ErrorKind::PermissionDenied
            }
            Error::CrossFolder => io::ErrorKind::CrossesDevices,
            Error::BadName => io::ErrorKind::InvalidInput,
        };
        Self::new(kind, error)
    }
}

/// What stood where a plain file or folder was expected.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hazard {
    /// A symbolic link, at any depth.
    Symlink,
    /// A file with a second name, which may be anywhere on its file system.
    HardLink,
    /// A FIFO, socket or device.
    Special,
    /// The top of another mount.
    Mount,
    /// A folder, where a file was wanted.
    NotAFile,
    /// Something else, where a folder was wanted.
    NotAFolder,
}

impl fmt::Display for Hazard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Symlink => "a symbolic link",
            Self::HardLink => "a file with a second hard link",
            Self::Special => "a FIFO, socket or device",
            Self::Mount => "a mount point",
            Self::NotAFile => "a folder where a file should be",
            Self::NotAFolder => "a file where a folder should be",
        })
    }
}

/// Runs a system call, repeats it if a signal interrupts it, and converts its error.
pub(crate) fn call<T>(syscall: impl FnMut() -> Result<T, Errno>) -> Result<T, Error> {
    rustix::io::retry_on_intr(syscall).map_err(from_errno)
}

pub(crate) fn from_errno(errno: Errno) -> Error {
    match errno {
        Errno::NOENT => Error::NotFound,
        Errno::EXIST => Error::Exists,
        Errno::LOOP => Error::Unsafe(Hazard::Symlink),
        Errno::XDEV => Error::Unsafe(Hazard::Mount),
        Errno::NOTDIR => Error::Unsafe(Hazard::NotAFolder),
        Errno::ISDIR => Error::Unsafe(Hazard::NotAFile),
        Errno::NAMETOOLONG => Error::BadName,
        other => Error::Io(other.into()),
    }
}
