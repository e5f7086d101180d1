//! A studio in a temporary folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::Client;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_hermes-studio");
pub(crate) const SERVER: &str = env!("CARGO_BIN_EXE_hermes-studio-mcp");

/// The binary under test. `HERMES_STUDIO_TEST_BINARY` names another, such as one on another libc.
pub(crate) fn binary() -> std::ffi::OsString {
    std::env::var_os("HERMES_STUDIO_TEST_BINARY").unwrap_or_else(|| BINARY.into())
}

/// The server alone if `args` name no command, and otherwise [`binary`].
/// The program that `HERMES_STUDIO_TEST_BINARY` names does both jobs.
pub(crate) fn program_for(args: &[&str]) -> std::ffi::OsString {
    // Each of the server's flags but `--read-only` takes a value.
    let words = Vec::from_iter(args.iter().filter(|word| **word != "--read-only"));
    let only_serves = words.chunks(2).all(|flag| flag[0].starts_with("--"));
    if only_serves && binary() == BINARY { SERVER.into() } else { binary() }
}

/// An empty root inside a temporary folder, whose other contents are outside the studio.
pub(crate) struct TempStudio {
    root: PathBuf,
    _folder: tempfile::TempDir,
}

impl TempStudio {
    pub(crate) fn new() -> Self {
        Self::named("studio")
    }

    pub(crate) fn named(name: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        // The server refuses a root under a symlink, and on macOS the temporary folder is one.
        let root = folder.path().canonicalize().unwrap().join(name);
        fs::create_dir(&root).unwrap();
        Self { root, _folder: folder }
    }

    /// A copy of a studio in `tests/fixtures`.
    pub(crate) fn from_fixture(name: &str) -> Self {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name);
        let (studio, mut waiting) = (Self::new(), vec![source.clone()]);
        while let Some(path) = waiting.pop() {
            match fs::read_dir(&path) {
                Ok(entries) => waiting.extend(entries.map(|entry| entry.unwrap().path())),
                Err(_) => {
                    studio.write(path.strip_prefix(&source).unwrap(), fs::read(&path).unwrap())
                }
            }
        }
        studio
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    pub(crate) fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.root.join(relative)
    }

    /// Writes a file as the owner's editor would, making its folders.
    pub(crate) fn write(&self, relative: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub(crate) fn read(&self, relative: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// `PROGRAM ARGS --root ROOT`, with the program that [`program_for`] gives.
    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(program_for(args));
        command.args(args).arg("--root").arg(&self.root);
        command
    }

    /// Starts a confined server on this studio and shakes hands with it.
    pub(crate) fn serve(&self) -> Client {
        Client::launch(self.command(&[]))
    }

    /// Takes a project's lock as another server would, until the file is dropped.
    pub(crate) fn lock(&self, slug: &str) -> fs::File {
        let folder = fs::File::open(self.path("projects").join(slug)).unwrap();
        folder.lock().unwrap();
        folder
    }

    /// Every name under the root, with the bytes of each regular file.
    pub(crate) fn snapshot(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let mut found = BTreeMap::new();
        let mut folders = vec![self.root.clone()];
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
                let (path, kind) = (entry.path(), entry.file_type().unwrap());
                let bytes = kind.is_file().then(|| fs::read(&path).unwrap());
                found.insert(path.strip_prefix(&self.root).unwrap().to_owned(), bytes);
                if kind.is_dir() {
                    folders.push(path);
                }
            }
        }
        found
    }
}
