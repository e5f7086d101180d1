//! Makes a project of what the owner's `import` found in an older studio.

use std::io::Read;

use super::prelude::*;

/// Makes the project `slug`, whole or not at all. `files` gives the place and hash of each file
/// that is no section, and `copies` opens them one by one.
pub fn owner_import<'a>(
    owner: Owner,
    studio: &Studio,
    slug: &Slug,
    sections: Vec<(Section, Vec<u8>)>,
    files: impl Iterator<Item = (PathBuf, Digest)>,
    copies: impl Iterator<Item = Result<(&'a Path, Box<dyn Read + 'a>)>>,
) -> Result<()> {
    let files = Vec::from_iter(files);
    let is_taken = studio.is_taken(slug)?;
    let permit = gates::owner_import(owner, slug, is_taken, sections, files.clone())?;
    let mut tx = studio.store.begin_new(studio.writable()?, slug, Call::new("import"))?;
    for (copy, (_, surveyed)) in copies.zip(files) {
        let (path, source) = copy?;
        if tx.stage_file(path, source)?.0 != surveyed {
            let message = format!("{} changed while it was being copied.", path.display());
            return Err(Refusal::new(
                Code::Conflict,
                message,
                "Nothing was made. Run the command again.",
            ));
        }
    }
    tx.run(|_| Ok(permit), |_| Ok(())).map(drop)
}
