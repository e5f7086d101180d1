//! The file that `--out` names. It is replaced whole or not at all, and never through a link.

#![allow(
    clippy::disallowed_methods,
    reason = "the owner names the path, and it is outside the studio's areas"
)]

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use hermes_studio_policy::{Area, Keyword};

/// Every report has this within its first bytes.
const GENERATOR_TAG: &str = r#"<meta name="generator" content="hermes-studio">"#;

pub(super) struct Destination {
    /// The physical path of the folder that holds `path`.
    folder: PathBuf,
    path: PathBuf,
    /// A file without a name, so that an interrupted run leaves nothing behind.
    draft: File,
}

impl Destination {
    /// Refuses a path that belongs to the studio. `root` is the studio's physical path.
    pub(super) fn new(out: &Path, root: &Path) -> io::Result<Self> {
        let refuse = |why: &str| Err(io::Error::other(why));
        let name = out.file_name().filter(|_| !out.as_os_str().as_encoded_bytes().ends_with(b"/"));
        let (Some(folder), Some(name)) = (out.parent(), name) else {
            return refuse("`--out` takes a file's name, such as report.html");
        };
        let folder = Path::new(".").join(folder).canonicalize()?;
        let path = folder.join(name);

        // Folders are compared by device and inode, since a file system may ignore letter case.
        let is_under = |top: &Path| {
            let identity =
                |path: &Path| fs::metadata(path).map(|meta| (meta.dev(), meta.ino())).ok();
            identity(top).is_some_and(|top| {
                path.ancestors().skip(1).any(|folder| identity(folder) == Some(top))
            })
        };
        let areas = || Area::ALL.iter().map(|area| area.name());
        let is_reserved = is_under(root)
            && areas().chain(["studio.toml"]).any(|own| name.eq_ignore_ascii_case(own));
        if is_reserved || areas().any(|area| is_under(&root.join(area))) {
            return refuse("that place is the studio's own. Choose one outside its four folders");
        }
        require_replaceable(&path)?;
        Ok(Self { draft: tempfile::tempfile_in(&folder)?, folder, path })
    }

    /// Where to write the page.
    pub(super) fn draft(&self) -> io::Result<File> {
        self.draft.try_clone()
    }

    /// Puts the draft in place, and returns its size.
    pub(super) fn commit(mut self) -> io::Result<u64> {
        self.draft.rewind()?;
        let mut file = tempfile::NamedTempFile::with_prefix_in(".hermes-report-", &self.folder)?;
        let bytes = io::copy(&mut self.draft, &mut file)?;
        file.as_file().sync_all()?;
        // The page took time to write.
        require_replaceable(&self.path)?;
        file.persist(&self.path)?;
        Ok(bytes)
    }
}

/// Refuses whatever is at `path`, but for an earlier report that the owner has not locked.
fn require_replaceable(path: &Path) -> io::Result<()> {
    let why = match fs::symlink_metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        Err(error) => return Err(error),
        Ok(meta) if meta.is_symlink() => "it is a symbolic link, and links are not followed",
        Ok(meta) if !meta.is_file() => "it is not a plain file. For stdout, pass `--out -`",
        Ok(_) if !is_report(path)? => {
            "it exists, and is not an earlier report. Choose another name"
        }
        Ok(meta) if meta.permissions().readonly() => "it is read-only. Choose another name",
        Ok(_) => return Ok(()),
    };
    Err(io::Error::other(why))
}

fn is_report(path: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    File::open(path)?.take(256).read_to_end(&mut start)?;
    Ok(String::from_utf8_lossy(&start).contains(GENERATOR_TAG))
}
