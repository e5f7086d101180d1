//! The file system as this crate sees it: the sandbox's handles, behind traits so that tests can
//! put a disk in their place that fails and loses power.

use std::any::Any;
use std::ffi::OsStr;
use std::fmt::Display;
use std::io::{Read, Seek, Write};
use std::path::Path;

use hermes_studio_policy::{Code, Digest, Refusal, Result};
use hermes_studio_sandbox::{self as sandbox, Entry, Error, Kind, Meta};

use crate::hash;
use crate::limits;

pub(crate) type Dir = Box<dyn Folder>;
pub(crate) type File = Box<dyn Stream>;

/// The calls of [`sandbox::Dir`].
pub(crate) trait Folder: Any + Send + Sync {
    fn open_dir(&self, rel: &Path) -> Result<Dir, Error>;
    fn reopen(&self) -> Result<Dir, Error>;
    fn stat(&self, rel: &Path) -> Result<Meta, Error>;
    fn owner_and_mode(&self) -> Result<(u32, u32), Error>;
    fn list(&self) -> Result<Vec<Entry>, Error>;
    fn open(&self, rel: &Path) -> Result<File, Error>;
    fn create(&self, name: &OsStr) -> Result<File, Error>;
    fn make_dir(&self, name: &OsStr) -> Result<(), Error>;
    fn rename(&self, name: &OsStr, to: &dyn Folder, to_name: &OsStr) -> Result<(), Error>;
    fn exchange(&self, name: &OsStr, with: &dyn Folder, other: &OsStr) -> Result<(), Error>;
    fn remove_file(&self, name: &OsStr) -> Result<(), Error>;
    fn remove_dir(&self, name: &OsStr) -> Result<(), Error>;
    #[track_caller]
    fn sync(&self) -> Result<(), Error>;
    fn try_lock(&self, exclusive: bool) -> Result<bool, Error>;
}

/// The calls of [`sandbox::File`].
pub(crate) trait Stream: Read + Write + Seek + Send {
    fn meta(&self) -> Meta;
    #[track_caller]
    fn sync(&self) -> Result<(), Error>;
}

impl dyn Folder {
    /// The plain files directly in this folder whose names are UTF-8.
    pub(crate) fn files(&self) -> Result<Vec<(String, Meta)>, Error> {
        let mut files = Vec::new();
        for name in self.list()?.into_iter().filter_map(|entry| entry.name.into_string().ok()) {
            let meta = found(self.stat(name.as_ref()))?;
            files.extend(meta.filter(|meta| meta.kind == Kind::File).map(|meta| (name, meta)));
        }
        Ok(files)
    }

    /// Creates a file whose bytes are durable, and gives their hash. Its name is durable once
    /// this folder is synced.
    #[track_caller]
    pub(crate) fn write_new(&self, name: &OsStr, bytes: impl Read) -> Result<Digest, Error> {
        let mut file = self.create(name)?;
        let (sha256, _) = hash::copy(bytes, &mut file)?;
        file.sync().map(|()| sha256)
    }

    /// Opens the folder `rel`, durably making what is missing of it. With `sync_existing`, folders
    /// that exist are made durable too: whoever made them may have died before doing so.
    pub(crate) fn make_dirs(&self, rel: &Path, sync_existing: bool) -> Result<Dir, Error> {
        let (Some(parent), Some(name)) = (rel.parent(), rel.file_name()) else {
            return self.reopen();
        };
        if !sync_existing && let Some(dir) = found(self.open_dir(rel))? {
            return Ok(dir);
        }
        // A missing folder's ancestors may be another project's work in progress.
        let parent = self.make_dirs(parent, true)?;
        match parent.make_dir(name) {
            Ok(()) | Err(Error::Exists) => parent.sync()?,
            Err(error) => return Err(error),
        }
        parent.open_dir(name.as_ref())
    }
}

/// Turns the error for a missing name into `None`.
pub fn found<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(Error::NotFound) => Ok(None),
        other => other.map(Some),
    }
}

/// Reads all of an open file, if it is within [`limits::FILE_BYTES`]. `path` is for messages.
pub fn read_file(file: &mut sandbox::File, path: impl Display) -> Result<Vec<u8>> {
    read_whole(file, path)
}

/// Reads a whole file, if it is within [`limits::FILE_BYTES`].
pub(crate) fn read_whole(file: &mut dyn Stream, path: impl Display) -> Result<Vec<u8>> {
    read_up_to(file, path, limits::FILE_BYTES)
}

/// Reads a whole file, if it has at most `limit` bytes.
pub(crate) fn read_up_to(file: &mut dyn Stream, path: impl Display, limit: u64) -> Result<Vec<u8>> {
    let size = file.meta().size;
    let (name, hint) = (path.to_string(), "Ask the owner to shorten or split the file.");
    let check = |size: u64| limits::within(&name, size, limit, "bytes", hint);
    check(size)?;
    // A read that has room for one byte more, and stops at the size, has met the end.
    let mut bytes = vec![0; size as usize + 1];
    let length = file.read(&mut bytes).at(&path)?;
    bytes.truncate(length);
    if length as u64 != size {
        file.take(limit + 1 - length as u64).read_to_end(&mut bytes).at(&path)?;
    }
    check(bytes.len() as u64)?;
    Ok(bytes)
}

/// Turns a failed file system call into a refusal that names the file.
pub trait At<T> {
    /// `path` is from the studio's root.
    fn at(self, path: impl Display) -> Result<T>;
}

impl<T, E: Into<Error>> At<T> for Result<T, E> {
    fn at(self, path: impl Display) -> Result<T> {
        self.map_err(|error| refusal(error.into(), path))
    }
}

/// The one place where a file system error gets its code.
pub(crate) fn refusal(error: Error, path: impl Display) -> Refusal {
    let (code, hint) = match error {
        Error::Unsafe(_) => (
            Code::UnsafePath,
            "Only plain files and folders are used. Withdraw it if it is a deliverable; \
             otherwise ask the owner to replace it with a real copy.",
        ),
        Error::BadName => (Code::InvalidArgument, "Use a shorter, plain relative name."),
        _ => (
            Code::Io,
            "Ask the owner to check the disk's free space and the file's permissions, \
             then repeat the same call.",
        ),
    };
    Refusal::new(code, format!("{path}: {error}."), hint)
}

/// Tells the caller that a failure came too late to say whether the change was made.
pub(crate) fn outcome_unknown(mut refusal: Refusal) -> Refusal {
    if refusal.code == Code::Io {
        refusal.hint = "The outcome is unknown, and nothing is damaged. Once the disk works, \
                        repeat the same call: it takes effect only once."
            .into();
    }
    refusal
}

impl Folder for sandbox::Dir {
    fn open_dir(&self, rel: &Path) -> Result<Dir, Error> {
        Ok(Box::new(self.open_dir(rel)?))
    }
    fn reopen(&self) -> Result<Dir, Error> {
        Ok(Box::new(self.reopen()?))
    }
    fn stat(&self, rel: &Path) -> Result<Meta, Error> {
        self.stat(rel)
    }
    fn owner_and_mode(&self) -> Result<(u32, u32), Error> {
        self.owner_and_mode()
    }
    fn list(&self) -> Result<Vec<Entry>, Error> {
        self.list()
    }
    fn open(&self, rel: &Path) -> Result<File, Error> {
        Ok(Box::new(self.open(rel)?))
    }
    fn create(&self, name: &OsStr) -> Result<File, Error> {
        Ok(Box::new(self.create(name)?))
    }
    fn make_dir(&self, name: &OsStr) -> Result<(), Error> {
        self.make_dir(name)
    }
    fn rename(&self, name: &OsStr, to: &dyn Folder, to_name: &OsStr) -> Result<(), Error> {
        let to = (to as &dyn Any).downcast_ref().ok_or(Error::CrossFolder)?;
        self.rename(name, to, to_name)
    }
    fn exchange(&self, name: &OsStr, with: &dyn Folder, other: &OsStr) -> Result<(), Error> {
        let with = (with as &dyn Any).downcast_ref().ok_or(Error::CrossFolder)?;
        self.exchange(name, with, other)
    }
    fn remove_file(&self, name: &OsStr) -> Result<(), Error> {
        self.remove_file(name)
    }
    fn remove_dir(&self, name: &OsStr) -> Result<(), Error> {
        self.remove_dir(name)
    }
    fn sync(&self) -> Result<(), Error> {
        self.sync()
    }
    fn try_lock(&self, exclusive: bool) -> Result<bool, Error> {
        self.try_lock(exclusive)
    }
}

impl Stream for sandbox::File {
    fn meta(&self) -> Meta {
        self.meta()
    }
    fn sync(&self) -> Result<(), Error> {
        self.sync()
    }
}
