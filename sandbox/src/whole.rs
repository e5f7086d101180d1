//! Writing a whole file, so that a reader or a crash finds all of it or none.

use std::ffi::OsStr;
use std::hash::{BuildHasher, RandomState};
use std::io::Write;

use rustix::fs::RenameFlags;

use crate::error::call;
use crate::resolve::Beneath;
use crate::{Dir, Error};

/// The one writable subfolder of an append-only folder.
pub(crate) const STAGING: &str = ".staging";

impl Dir {
    /// Makes `name` a file with this content, atomically and durably, in place of any that is
    /// there. The new file is private to its owner. A link is replaced, never followed.
    ///
    /// A crash can leave a file named `.*.tmp` beside it.
    pub fn replace(&self, name: impl AsRef<OsStr>, content: impl AsRef<[u8]>) -> Result<(), Error> {
        let name = name.as_ref();
        Beneath::name(name)?;
        self.put(self, content.as_ref(), |draft| self.rename(draft, self, name))
    }

    /// Like [`replace`](Self::replace), but a name that is taken gives [`Error::Exists`]. This is
    /// how a file gets into an [append-only](crate::Sandbox::append_only) folder.
    ///
    /// It needs a file system that can rename without replacing, which NFS cannot.
    pub fn add(&self, name: impl AsRef<OsStr>, content: impl AsRef<[u8]>) -> Result<(), Error> {
        let name = Beneath::name(name.as_ref())?.bytes();
        let staging = self.staging.as_deref().unwrap_or(self);
        let (from, to) = (&staging.base.fd, &self.base.fd);
        self.put(staging, content.as_ref(), |draft| {
            match call(|| rustix::fs::renameat_with(from, draft, to, name, RenameFlags::NOREPLACE))
            {
                Err(Error::Unsafe(crate::Hazard::Mount)) => Err(Error::CrossFolder),
                outcome => outcome,
            }
        })
    }

    fn put(
        &self,
        staging: &Self,
        content: &[u8],
        publish: impl FnOnce(&str) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let draft = format!(".{:016x}.tmp", RandomState::new().hash_one(()));
        let mut file = staging.create(&draft)?;
        let written = file.write_all(content).map_err(Error::from).and_then(|()| file.sync());
        drop(file);
        written
            .and_then(|()| publish(&draft))
            .inspect_err(|_| drop(staging.remove_file(&draft)))?;
        self.sync()
    }
}
