//! The layout of a Hermes home, as of Hermes 0.19, and what follows from it for a studio.

use std::path::{Path, PathBuf};

/// The name of the home that Hermes makes in the user's home folder.
pub const DEFAULT_HOME: &str = ".hermes";
/// The folder of a home that holds the uploads, and secrets beside them.
pub const CACHE: &str = "cache";
/// The folder of a home that holds one more home for each profile.
pub const PROFILES: &str = "profiles";

/// Where a home keeps what the owner sends. Later versions put generated pictures in the last.
const UPLOADS: [&str; 5] =
    ["cache/images", "cache/videos", "cache/audio", "cache/documents", "cache/generated"];
/// An older home goes on using these, where it has them.
const OLDER_UPLOADS: [&str; 4] = ["image_cache", "video_cache", "audio_cache", "document_cache"];

/// Files of a home. Other programs use some of these names, so it takes two to mark one.
const MARKS: [&str; 5] = ["config.yaml", ".env", "SOUL.md", "auth.json", "state.db"];

/// Whether `folder` is a Hermes home, going by its name and by the files that `exist`.
pub fn is_home(folder: &Path, exists: impl Fn(&Path) -> bool) -> bool {
    folder.ends_with(DEFAULT_HOME)
        || MARKS.iter().filter(|mark| exists(&folder.join(mark))).count() >= 2
}

/// The first sign that a studio's own `.hermes/` is a Hermes home too. One is enough here, because
/// a studio never has such a name.
pub fn mark_in_store(exists: impl Fn(&str) -> bool) -> Option<&'static str> {
    MARKS.into_iter().chain([PROFILES]).find(|mark| exists(mark))
}

/// The home that `folder` would be a profile of.
pub fn main_home_of(folder: &Path) -> Option<&Path> {
    folder.parent().filter(|parent| parent.ends_with(PROFILES))?.parent()
}

/// The home in which `folder` would be a folder of uploads, or the cache that holds them.
/// A home that does not exist yet can be known in no other way.
pub fn home_of_uploads(folder: &Path) -> Option<&Path> {
    let uploads = UPLOADS.iter().chain([&CACHE]).find(|uploads| folder.ends_with(uploads))?;
    folder.ancestors().nth(Path::new(uploads).iter().count())
}

/// The inboxes for a home.
pub fn inboxes(home: &Path, exists: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let older = OLDER_UPLOADS.iter().map(|name| home.join(name)).filter(|path| exists(path));
    UPLOADS.iter().map(|name| home.join(name)).chain(older).collect()
}
