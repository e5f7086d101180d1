//! The file system over handles, on every resolver that this system has.
#![allow(clippy::unwrap_used, clippy::disallowed_methods, clippy::disallowed_types)]

mod agreement;
mod like_std;
mod operations;
mod races;

use std::{io::Write, path::PathBuf};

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

/// Both resolvers on Linux, where the lack of `openat2` is a skip. Elsewhere there is only one.
fn resolvers() -> impl Iterator<Item = Resolver> {
    let openat2 = Resolver::Openat2.probe();
    if let (true, Err(why)) = (cfg!(target_os = "linux"), &openat2) {
        assert!(std::env::var_os("HERMES_STUDIO_NO_SKIP").is_none(), "may not be skipped: {why}");
        // The harness would hide `eprintln!`.
        let thread = std::thread::current();
        let line = format!("\nSKIPPED {} on openat2: {why}\n", thread.name().unwrap_or("a test"));
        std::io::stderr().write_all(line.as_bytes()).unwrap();
    }
    openat2.map(|()| Resolver::Openat2).into_iter().chain([Resolver::Walk])
}

fn trees() -> impl Iterator<Item = Tree> {
    resolvers().map(Tree::new)
}

fn make_fifo(path: &std::path::Path) -> nix::Result<()> {
    nix::unistd::mkfifo(path, nix::sys::stat::Mode::S_IRWXU)
}
