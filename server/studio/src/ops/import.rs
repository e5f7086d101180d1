//! Makes a project of what the owner's `import` found in an older studio.

use std::io::Read;
use std::path::{Path, PathBuf};

use hermes_studio_policy::{Digest, Result, Section, Slug, gates};

use crate::store::{self, Call};
use crate::studio::Studio;

/// Makes the project `slug`, whole or not at all. `files` gives the place and hash of each file
/// that is no section, and `copies` opens them one by one.
pub fn import_project<'a>(
    studio: &Studio,
    slug: &Slug,
    sections: Vec<(Section, Vec<u8>)>,
    files: impl Iterator<Item = (PathBuf, Digest)>,
    mut copies: impl Iterator<Item = Result<(&'a Path, Box<dyn Read + 'a>)>>,
) -> Result<()> {
    let shared = &studio.store.shared;
    let permitted = gates::owner_import(slug, shared.is_taken(slug)?, sections, files)?;
    let call = Call::new("import");
    store::create(shared, studio.writable()?, slug, call, permitted, &mut copies, ()).map(drop)
}
