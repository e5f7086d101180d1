//! Lists the text files in a skill's folder. Each is the module `<skill>/<its path>`.
//!
//! Only what this listing finds can be read, so no name leads out of the folder.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};

use hermes_studio_sandbox::{Dir, Kind};

use super::listing::{MAX_NAMES, list, module_name};
use super::skills::MAIN_FILE;
use crate::limits::FOLDER_DEPTH;

/// Skills carry text in too many formats to list, so it is the others that are known.
const NOT_TEXT: &str = "7z avif bin bmp db dll doc docx dylib exe flac gif gz heic ico jpeg jpg \
    m4a mkv mov mp3 mp4 ogg otf pdf png pptx psd pyc so sqlite tar tgz tif tiff ttf wasm wav \
    webm webp woff woff2 xls xlsx zip";

#[derive(Default)]
pub(super) struct SkillFiles {
    /// Each module's files. A module with more than one is ambiguous.
    pub(super) modules: BTreeMap<String, Vec<PathBuf>>,
    /// The regular files, those nearest to the skill's own first. A link is refused when it is read.
    pub(super) names: Vec<String>,
}

impl SkillFiles {
    pub(super) fn of(dir: &Dir, folder: &Path, skill: &str) -> Self {
        let (mut files, mut names_seen) = (Self::default(), 0);
        let mut pending = VecDeque::from([(folder.to_owned(), skill.to_owned(), 0)]);
        while let Some((folder, prefix, depth)) = pending.pop_front() {
            for entry in list(dir, &folder).unwrap_or_default() {
                names_seen += 1;
                if names_seen > MAX_NAMES {
                    return files;
                }
                let name = format!("{prefix}/{}", module_name(&entry.name));
                let is_main = depth == 0 && entry.name.eq_ignore_ascii_case(MAIN_FILE);
                if entry.kind == Kind::Dir {
                    pending.extend((depth < FOLDER_DEPTH).then_some((entry.path, name, depth + 1)));
                } else if !is_main && is_text(&name) {
                    let paths = files.modules.entry(name.clone()).or_default();
                    if entry.kind == Kind::File && paths.is_empty() {
                        files.names.push(name);
                    }
                    paths.push(entry.path);
                }
            }
        }
        files
    }
}

fn is_text(name: &str) -> bool {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    !NOT_TEXT.split(' ').any(|known| known == extension)
}
