//! Where a path leads, whether or not all of it exists yet.
#![allow(clippy::disallowed_methods, reason = "runs before confinement")]

use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use hermes_studio_policy::confine::location::Location;

/// As many links as Linux follows in one path.
const MAX_LINKS: u32 = 40;

/// The absolute path without links or `..`. A link is followed even if its target is missing.
pub fn physical(path: &Path) -> io::Result<PathBuf> {
    let mut resolved = PathBuf::new();
    follow(&mut resolved, &std::path::absolute(path)?, &mut 0)?;
    Ok(resolved)
}

/// The identities and names by which the policy compares this folder with others.
pub fn locate(path: &Path) -> io::Result<Location> {
    let mut location = Location { existing: Vec::new(), missing: Vec::new() };
    let mut walked = PathBuf::new();
    for name in &physical(path)? {
        walked.push(name);
        match fs::metadata(&walked) {
            Ok(meta) if meta.is_dir() => location.existing.push((meta.dev(), meta.ino())),
            Ok(_) => return Err(io::Error::other(format!("{} is not a folder", walked.display()))),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                location.missing.push(name.into());
            }
            Err(error) => return Err(error),
        }
    }
    Ok(location)
}

fn follow(resolved: &mut PathBuf, path: &Path, links: &mut u32) -> io::Result<()> {
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(resolved.pop()),
            _ => match fs::read_link(resolved.join(component)) {
                Ok(_) if *links == MAX_LINKS => return Err(nix::errno::Errno::ELOOP.into()),
                Ok(target) => {
                    *links += 1;
                    follow(resolved, &target, links)?;
                }
                Err(_) => resolved.push(component),
            },
        }
    }
    Ok(())
}
