//! The file system over handles, on every resolver that this system has.
#![allow(clippy::unwrap_used, clippy::disallowed_methods, clippy::disallowed_types)]

mod agreement;
mod like_std;
mod operations;
mod races;

use std::path::PathBuf;

use hermes_studio_sandbox::{Dir, Resolver};

/// An empty `root` folder, pinned, with room beside it for what must stay out of reach.
struct Tree {
    _folder: tempfile::TempDir,
    base: PathBuf,
    path: PathBuf,
    root: Dir,
}

impl Tree {
    fn new(resolver: Resolver) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let base = folder.path().canonicalize().unwrap();
        let path = base.join("root");
        std::fs::create_dir(&path).unwrap();
        let root = Dir::pin(&path, resolver).unwrap();
        Self { _folder: folder, base, path, root }
    }
}

fn resolvers() -> impl Iterator<Item = Resolver> {
    let both = [Resolver::Openat2, Resolver::Walk];
    both.into_iter().filter(|resolver| resolver.probe().is_ok())
}

fn trees() -> impl Iterator<Item = Tree> {
    resolvers().map(Tree::new)
}

fn make_fifo(path: &std::path::Path) -> nix::Result<()> {
    nix::unistd::mkfifo(path, nix::sys::stat::Mode::S_IRWXU)
}
