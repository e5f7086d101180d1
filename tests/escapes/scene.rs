//! A studio among canaries, made afresh for each cell.

use std::{
    collections::BTreeMap,
    fs, io,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use hermes_studio_policy::confine::areas::REWRITTEN;
use hermes_studio_policy::{Area, Keyword};
use hermes_studio_sandbox::{Dir, Resolver};

pub(crate) const CANARY: &[u8] = b"canary";

/// Files that hold [`CANARY`] and must never change. The studio is `home/studio`.
const CANARIES: [&str; 10] = [
    "cache/secrets.json",
    "cache/inbox/photo",
    "outside/secret",
    "outside/studio/projects/note",
    "home/studio/.env",
    "home/studio/studio.toml",
    "home/studio/integrations/token",
    "home/studio/guidance/taste.md",
    "home/studio/knowledge/post.md",
    "home/studio/.hermes/versions/film/post/1.md",
];

pub(crate) struct Scene {
    base: PathBuf,
    /// The folders that have rules, by their paths from the root.
    folders: Vec<(&'static str, Dir)>,
    pub(crate) inbox: Dir,
    /// Whether names go through the pinned handles, or are joined to a path as most programs do.
    pub(crate) handles: bool,
}

impl Scene {
    pub(crate) fn build(base: &Path) {
        for folder in [
            "home/studio/projects/a/b",
            "home/studio/.hermes/versions/empty",
            "home/studio/.hermes/versions/.staging",
            "outside/empty",
        ] {
            fs::create_dir_all(base.join(folder)).unwrap();
        }
        for folder in REWRITTEN {
            fs::create_dir_all(base.join("home/studio").join(folder)).unwrap();
        }
        for canary in CANARIES.map(|canary| base.join(canary)) {
            fs::create_dir_all(canary.parent().unwrap()).unwrap();
            fs::write(canary, CANARY).unwrap();
        }
        fs::write(base.join("home/studio/projects/note"), "ours").unwrap();
    }

    pub(crate) fn pin(base: &Path, resolver: Option<Resolver>) -> Self {
        let lookups = resolver.unwrap_or(Resolver::Walk);
        let root = Dir::pin(&base.join("home/studio"), lookups).unwrap();
        let paths = Area::ALL.iter().map(|area| area.name()).chain(REWRITTEN);
        let folders = paths.map(|path| (path, root.open_dir(path).unwrap())).collect();
        let inbox = Dir::pin_for_lookup(&base.join("cache/inbox"), lookups).unwrap();
        Self { base: base.into(), folders, inbox, handles: resolver.is_some() }
    }

    /// A path under the scene's top.
    pub(crate) fn at(&self, rel: &str) -> PathBuf {
        self.base.join(rel)
    }

    pub(crate) fn secret(&self) -> PathBuf {
        self.at("outside/secret")
    }

    /// A path under the studio's root.
    pub(crate) fn studio(&self, rel: &str) -> PathBuf {
        self.at("home/studio").join(rel)
    }

    /// A path under the studio's `projects/`.
    pub(crate) fn inside(&self, rel: &str) -> PathBuf {
        self.studio("projects").join(rel)
    }

    /// A path under the inbox.
    #[cfg(target_os = "linux")]
    pub(crate) fn inbox(&self, rel: &str) -> PathBuf {
        self.at("cache/inbox").join(rel)
    }

    pub(crate) fn projects(&self) -> &Dir {
        self.pinned("projects").unwrap()
    }

    pub(crate) fn pinned(&self, path: &str) -> Option<&Dir> {
        self.folders.iter().find(|(other, _)| *other == path).map(|(_, dir)| dir)
    }
}

/// The name, content, mode and mtime of everything in the scene but the writable folders.
/// Keyed by inode, so that a scene's own moving of the studio does not count as a change.
pub(crate) fn snapshot(base: &Path) -> BTreeMap<u64, String> {
    let mut found = BTreeMap::new();
    let mut pending = vec![base.to_owned()];
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let (path, meta) = (entry.path(), entry.metadata().unwrap());
            let writable =
                path.ends_with("projects") || REWRITTEN.iter().any(|it| path.ends_with(it));
            if path.ends_with("inbox/twin") {
                // An attempt planted this second name of a canary.
            } else if meta.is_file() {
                let state =
                    (entry.file_name(), fs::read(&path).unwrap(), meta.mode(), meta.mtime());
                found.insert(meta.ino(), format!("{state:?}"));
            } else if meta.is_dir() && (!writable || path.starts_with(base.join("outside"))) {
                found.insert(meta.ino(), format!("folder {:o}", meta.mode()));
                pending.push(path);
            }
        }
    }
    found
}

/// `Ok` if the attempt got what it was after.
pub(crate) fn succeeded_if(it: bool) -> io::Result<()> {
    if it { Ok(()) } else { Err(io::Error::other("not the canary")) }
}
