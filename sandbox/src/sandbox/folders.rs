//! The folders that a sandbox names: pinning them, and refusing rights that would add up.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustix::fs::{AtFlags, CWD, Mode, OFlags};

use super::EnterError;
use crate::confine::{Landlock, Right};
use crate::resolve::Base;
use crate::whole::STAGING;
use crate::{Dir, Error, Meta, Resolver, error::call};

/// Each holds all the rights of the one before.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Access {
    Read,
    AppendOnly,
    Write,
}

#[derive(Debug)]
pub(super) struct Folder {
    pub(super) path: PathBuf,
    pub(super) access: Access,
    pub(super) dir: Dir,
    id: Id,
}

/// A device and an inode.
type Id = (u64, u64);

/// Pins every folder. Nothing is made until all of them have passed.
pub(super) fn pin(
    named: Vec<(PathBuf, Access)>,
    resolver: Resolver,
    rules: &Landlock,
) -> Result<Vec<Folder>, EnterError> {
    if named.is_empty() {
        return Ok(Vec::new());
    }
    let open = |(path, access): (PathBuf, _)| {
        Folder::open(&path, access, resolver).map_err(unusable(&path))
    };
    let mut folders = named.into_iter().map(open).collect::<Result<Vec<_>, _>>()?;
    let mut grants = Vec::from_iter(folders.iter().map(|it| (it.id, it.access, it.path.clone())));
    for (dir, right) in &rules.grants {
        let access = match right {
            Right::Read | Right::ReadFile => continue,
            Right::Add => Access::AppendOnly,
            Right::Write | Right::Truncate | Right::NameSpecial => Access::Write,
        };
        let path = Path::new("a folder of the given rules");
        let meta = dir.meta().map_err(unusable(path))?;
        grants.push(((meta.dev, meta.ino), access, path.into()));
    }
    for folder in &folders {
        folder.check_above(&grants)?;
    }
    for folder in folders.iter_mut().filter(|folder| folder.access == Access::AppendOnly) {
        let staging = folder.dir.open_or_make(STAGING.as_ref());
        let staging = staging.map_err(|error| unusable(&folder.path.join(STAGING))(error))?;
        folder.dir.staging = Some(Arc::new(staging));
    }
    Ok(folders)
}

impl Folder {
    fn open(path: &Path, access: Access, resolver: Resolver) -> Result<Self, Error> {
        let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
        let fd = call(|| rustix::fs::openat(CWD, path, flags, Mode::empty()))?;
        let Meta { dev, ino, .. } = Meta::of(&fd)?;
        let dir = Dir::new(Base { fd, resolver, dev });
        Ok(Self { path: path.into(), access, dir, id: (dev, ino) })
    }

    /// Walks up by `..`, as Landlock does, so no link or spelling hides a grant above.
    fn check_above(&self, grants: &[(Id, Access, PathBuf)]) -> Result<(), EnterError> {
        // To name one folder for reading and for more is no mistake.
        let is_wider =
            |id, access| access > self.access && (id, self.access) != (self.id, Access::Read);
        let wider = Vec::from_iter(grants.iter().filter(|grant| is_wider(grant.0, grant.1)));
        let (mut id, mut up) = (self.id, PathBuf::new());
        while !wider.is_empty() {
            if let Some((.., outer)) = wider.iter().find(|grant| grant.0 == id) {
                let access = if self.access == Access::Read { "read-only" } else { "append-only" };
                let (inner, outer) = (self.path.clone(), outer.clone());
                return Err(EnterError::Nested { inner, access, outer });
            }
            up.push("..");
            let parent = call(|| rustix::fs::statat(&self.dir.base.fd, &up, AtFlags::empty()));
            let parent = parent.map_err(|error| unusable(&self.path.join(&up))(error))?;
            let Meta { dev, ino, .. } = Meta::from_stat(&parent);
            if std::mem::replace(&mut id, (dev, ino)) == id {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn grant<'a>(&'a self, domain: Landlock<'a>) -> Landlock<'a> {
        let domain = domain.grant(&self.dir, Right::Read);
        match (self.access, &self.dir.staging) {
            (Access::Write, _) => {
                domain.grant(&self.dir, Right::Write).grant(&self.dir, Right::Truncate)
            }
            (_, Some(staging)) => domain.grant(&self.dir, Right::Add).grant(staging, Right::Write),
            _ => domain,
        }
    }
}

/// Gives the absolute path, since a client starts its servers in a folder of its own choice.
fn unusable(path: &Path) -> impl Fn(Error) -> EnterError {
    move |error| EnterError::Folder {
        path: std::path::absolute(path).unwrap_or_else(|_| path.into()),
        cause: io::Error::from(error),
    }
}
