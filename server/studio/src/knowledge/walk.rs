//! Lists the files of the four collections, and names what cannot be searched.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use hermes_studio_policy::Keyword;
use hermes_studio_sandbox::{Dir, Error, Hazard, Kind};

use super::collection::{Collection, FOLDERS};
use super::format::{Format, is_media};
use super::source::{ReadError, Skipped, Source};
use crate::limits;
use crate::stray;
use crate::text::to_nfc;

/// The most names that one walk looks at, so that a huge folder cannot fill the memory.
const MAX_NAMES: usize = 4 * limits::KNOWLEDGE_ENTRIES;

/// A file of one of these names shows that its folder is an export from Telegram.
const EXPORT_FILES: [&str; 3] = ["result.json", "messages.html", ACCOUNT_INDEX];
/// The first page of an account's export. Like the pages in `lists/`, it holds no messages.
const ACCOUNT_INDEX: &str = "export_results.html";
/// The folders of an export that hold its styles and its media.
const EXPORT_ASSETS: &str = "css js images photos stickers video_files voice_messages \
                             round_video_messages profile_pictures stories contacts";

/// Every file in `knowledge/` that may hold entries, in an order that depends on the names alone.
pub(super) fn walk(knowledge: &Arc<Dir>) -> (Vec<Source>, Vec<Skipped>) {
    let mut walk = Walk::new(knowledge, false);
    for (name, on_disk) in walk.names(knowledge, "") {
        if let Some(collection) = FOLDERS.into_iter().find(|folder| folder.name() == name) {
            walk.folder(knowledge, Path::new(&on_disk), &name, collection);
        } else if !name.to_lowercase().starts_with("readme") && !is_media(&name) {
            walk.skip(&name, "is outside tools/, economy/, posts/ and guides/. Move it into one");
        }
    }
    (walk.sources, walk.skipped)
}

/// The same for the library, given `.hermes/`.
pub(super) fn walk_library(state: &Arc<Dir>) -> (Vec<Source>, Vec<Skipped>) {
    let (mut walk, name) = (Walk::new(state, true), Collection::Library.name());
    walk.folder(state, Path::new(name), name, Collection::Library);
    (walk.sources, walk.skipped)
}

struct Walk {
    top: Arc<Dir>,
    is_library: bool,
    sources: Vec<Source>,
    skipped: Vec<Skipped>,
    names_seen: usize,
}

impl Walk {
    fn new(top: &Arc<Dir>, is_library: bool) -> Self {
        let (sources, skipped, names_seen) = Default::default();
        Self { top: Arc::clone(top), is_library, sources, skipped, names_seen }
    }

    /// Walks the folder at `path`, whose last name is in `parent`.
    fn folder(&mut self, parent: &Dir, path: &Path, id: &str, collection: Collection) {
        if path.components().count() > 1 + limits::FOLDER_DEPTH {
            return self.skip(id, format!("lies more than {} folders deep", limits::FOLDER_DEPTH));
        }
        let dir = match parent.open_dir(path.file_name().unwrap_or_default()) {
            Ok(dir) => dir,
            Err(error) => return self.failed(id, error),
        };
        let names = self.names(&dir, id);
        let has = |name: &str| names.binary_search_by(|other| other.0.as_str().cmp(name)).is_ok();
        let (is_export, is_account) = (EXPORT_FILES.into_iter().any(has), has(ACCOUNT_INDEX));
        for (name, on_disk) in &names {
            if is_account && matches!(name.as_str(), ACCOUNT_INDEX | "lists") {
                continue;
            }
            let (id, path) = (format!("{id}/{name}"), path.join(on_disk));
            let meta = match dir.stat(on_disk) {
                Ok(meta) => meta,
                Err(error) => {
                    self.failed(&id, error);
                    continue;
                }
            };
            match (meta.kind, Format::of_name(name)) {
                (Kind::Dir, _) if is_page_assets(name, has) => {}
                (Kind::Dir, _) => {
                    let before = self.skipped.len();
                    self.folder(&dir, &path, &id, collection);
                    // A note that the owner keeps in a folder of such a name is still read.
                    if is_export && EXPORT_ASSETS.split(' ').any(|assets| assets == name) {
                        let inside = self.skipped.split_off(before);
                        self.skipped.extend(inside.into_iter().filter(|it| !it.is_unsupported));
                    }
                }
                (Kind::File, Ok(format)) => {
                    let (dir, title, facts) = (Arc::clone(&self.top), None, None);
                    let source = Source { id, dir, path, collection, format, title, facts, meta };
                    self.sources.push(source);
                }
                (Kind::File, Err(_)) if is_media(name) => {}
                (Kind::File, Err(cause)) => {
                    let skipped = Skipped::new(self.is_library, &id, cause);
                    self.skipped.push(Skipped { is_unsupported: true, ..skipped });
                }
                (Kind::Symlink, _) => self.failed(&id, Error::Unsafe(Hazard::Symlink)),
                (Kind::Mount, _) => self.failed(&id, Error::Unsafe(Hazard::Mount)),
                _ => self.failed(&id, Error::Unsafe(Hazard::Special)),
            }
        }
    }

    /// The folder's names in order, each as NFC and as it is on disk.
    fn names(&mut self, dir: &Dir, id: &str) -> Vec<(String, OsString)> {
        let listed = dir.list().unwrap_or_else(|error| {
            self.failed(id, error);
            Vec::new()
        });
        let mut names: Vec<(String, OsString)> = listed
            .into_iter()
            .map(|entry| (to_nfc(&entry.name.to_string_lossy()), entry.name))
            .filter(|(name, _)| !is_ignored(name))
            .collect();
        names.sort_unstable();
        names.dedup_by(|duplicate, first| {
            let same = duplicate.0 == first.0;
            if same {
                let id = Path::new(id).join(&duplicate.0);
                let cause =
                    "is there twice, in two Unicode forms, and only one is read. Rename the other";
                self.skip(&id.to_string_lossy(), cause);
            }
            same
        });
        let room = MAX_NAMES - self.names_seen;
        if names.len() > room {
            self.skip(
                id,
                format!("is read only in part: the knowledge folder has over {MAX_NAMES} names"),
            );
            names.truncate(room);
        }
        self.names_seen += names.len();
        names
    }

    fn failed(&mut self, id: &str, error: Error) {
        // What went away during the walk is simply not there.
        if !matches!(error, Error::NotFound) {
            self.skip(id, ReadError::Failed(error).to_string());
        }
    }

    fn skip(&mut self, id: &str, cause: impl Into<String>) {
        self.skipped.push(Skipped::new(self.is_library, id, cause));
    }
}

/// Whether a browser made this folder for the scripts, styles and frames of a page beside it.
fn is_page_assets(folder: &str, has: impl Fn(&str) -> bool) -> bool {
    let page = ["_files", ".files"].into_iter().find_map(|ending| folder.strip_suffix(ending));
    let extensions = ["html", "htm", "xhtml", "HTML", "HTM"];
    page.is_some_and(|page| extensions.iter().any(|it| has(&format!("{page}.{it}"))))
}

/// Hidden files, and what editors and file managers leave.
fn is_ignored(name: &str) -> bool {
    name.starts_with('.') || stray::is_stray(name)
}
