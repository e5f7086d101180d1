//! Finds a project's files, without reading any.

use std::io::ErrorKind;

use hermes_studio_policy::Role;
use hermes_studio_policy::egress::files::Flaw;
use hermes_studio_policy::model::inventory::KEPT_FOLDERS;
use hermes_studio_sandbox::{Entry, Hazard};

use super::cross_folder::STAGED_COPY;
use super::prelude::*;
use crate::stray::is_skipped;

/// A project's folder or the library, ready to be walked.
#[derive(Clone, Copy)]
pub(super) struct Walker<'a> {
    pub(super) folder: &'a Place,
    /// `None` for the library.
    pub(super) slug: Option<&'a Slug>,
    /// A file to leave out, because recovery will remove it.
    pub(super) removed: &'a [PathBuf],
}

#[derive(Default)]
pub(super) struct Listing {
    pub(super) files: Vec<Found>,
    /// What other programs left behind.
    pub(super) skipped: Vec<String>,
}

pub(super) struct Found {
    /// The path from the project's folder, as it is spelt on disk.
    pub(super) path: PathBuf,
    pub(super) meta: Meta,
    /// Set for a folder that could not be entered.
    pub(super) flaw: Option<Flaw>,
}

impl Walker<'_> {
    /// The sections and the deliverables, sorted by their names on disk.
    pub(super) fn project(self) -> Result<Listing> {
        let (dir, mut listing) = (&*self.folder.dir, Listing::default());
        // One listing tells which sections can exist, so the others need no lookup.
        let top = self.folder.at("", dir.list())?;
        let entry = |name: &str| top.iter().find(|entry| entry.name.eq_ignore_ascii_case(name));
        if let Some(Entry { kind, .. }) = entry(DELIVERABLES) {
            self.visit(dir, DELIVERABLES.as_ref(), *kind, DELIVERABLES.into(), &mut listing)?;
        }
        for section in Section::ALL.iter().filter(|section| section.role() != Role::Delivered) {
            let path = section.path();
            let first = path.split('/').next().unwrap_or(path);
            if entry(first).is_some() {
                let meta = match dir.stat(path.as_ref()) {
                    // A section behind a link, or the like, is listed as what stands in its way.
                    Err(Error::Unsafe(_)) => {
                        dir.stat(first.as_ref()).map(|meta| Meta { kind: Kind::Special, ..meta })
                    }
                    other => other,
                };
                if let Some(meta) = self.folder.at(path, found(meta))? {
                    listing.files.push(Found { path: path.into(), meta, flaw: None });
                }
            }
        }
        listing.files.sort_unstable_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
        listing.skipped.sort_unstable();
        Ok(listing)
    }

    /// The other files that history keeps. In the library, those are all but the hidden.
    pub(super) fn others(self, except: Option<&str>) -> Result<Listing> {
        let (dir, mut listing) = (&*self.folder.dir, Listing::default());
        for Entry { name, kind, .. } in
            self.folder.at("", dir.reopen().and_then(|dir| dir.list()))?
        {
            let is_kept = match self.slug {
                Some(_) => name != DELIVERABLES && KEPT_FOLDERS.iter().any(|it| name == *it),
                None => !name.as_encoded_bytes().starts_with(b"."),
            };
            if is_kept && except.is_none_or(|except| name != except) {
                self.visit(dir, &name, kind, name.clone().into(), &mut listing)?;
            }
        }
        listing.skipped.clear();
        Ok(listing)
    }

    /// The file at `path`, or all that are under that folder, named as if it were at `named`.
    pub(super) fn tree(self, path: &Path, named: &Path) -> Result<Vec<Found>> {
        let mut listing = Listing::default();
        self.visit(&*self.folder.dir, path.as_os_str(), None, named.into(), &mut listing)?;
        Ok(listing.files)
    }

    /// Lists the file `name` of `dir`, or all that is under the folder of that name, as `path`.
    fn visit(
        self,
        dir: &dyn Folder,
        name: &OsStr,
        kind: Option<Kind>,
        path: PathBuf,
        listing: &mut Listing,
    ) -> Result<()> {
        let stat = || self.folder.at(&path, found(dir.stat(name.as_ref())));
        if kind != Some(Kind::Dir) {
            let Some(meta) = stat()? else {
                return Ok(());
            };
            if meta.kind != Kind::Dir {
                match path.file_name().and_then(OsStr::to_str) {
                    Some(STAGED_COPY) => {}
                    _ if self.removed.contains(&path) => {}
                    _ if is_skipped(&path, false) => listing.skipped.push(display_name(&path)),
                    _ => listing.files.push(Found { path, meta, flaw: None }),
                }
                return Ok(());
            }
        }
        if is_skipped(&path, true) {
            listing.skipped.push(display_name(&path));
            return Ok(());
        }
        let flaw = if path.iter().count() > limits::FOLDER_DEPTH + 1 {
            Flaw::TooDeep
        } else {
            match dir.open_dir(name.as_ref()).and_then(|inner| Ok((inner.list()?, inner))) {
                Ok((entries, inner)) => {
                    return entries.iter().try_for_each(|Entry { name, kind, .. }| {
                        self.visit(&*inner, name, *kind, path.join(name), listing)
                    });
                }
                Err(Error::NotFound) => return Ok(()),
                Err(error) => self.folder.at(&path, flaw_of(error))?,
            }
        };
        let meta = stat()?;
        listing.files.extend(meta.map(|meta| Found { path, meta, flaw: Some(flaw) }));
        Ok(())
    }
}

/// The flaw that an error shows in one entry. Any other error is the disk's.
pub(super) fn flaw_of(error: Error) -> Result<Flaw, Error> {
    match error {
        Error::Unsafe(Hazard::Symlink) => Ok(Flaw::Symlink),
        Error::Unsafe(Hazard::HardLink) => Ok(Flaw::HardLink),
        Error::Unsafe(Hazard::Mount) => Ok(Flaw::Mount),
        Error::Unsafe(_) => Ok(Flaw::Special),
        Error::BadName => Ok(Flaw::TooDeep),
        Error::Io(error) if error.kind() == ErrorKind::PermissionDenied => Ok(Flaw::Unreadable),
        error => Err(error),
    }
}
