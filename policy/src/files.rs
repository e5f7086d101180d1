//! Which files may leave the studio, judged by name and kind.

use unicode_normalization::UnicodeNormalization;

use crate::limits;

const STILLS: [&str; 26] = [
    "md", "txt", "json", "csv", "srt", "vtt", "pdf", "docx", "pptx", "xlsx", "png", "jpg", "jpeg",
    "webp", "gif", "avif", "heic", "tif", "tiff", "svg", "psd", "mp3", "wav", "flac", "m4a", "ogg",
];
const VIDEOS: [&str; 5] = ["mp4", "mov", "m4v", "webm", "mkv"];
const LITTER: [&str; 4] = [".DS_Store", "Icon\r", "Thumbs.db", "desktop.ini"];

words! {
    /// Why a file's bytes are not read. It then counts by its metadata alone.
    Flaw {
        Symlink = "symlink", HardLink = "hard_link", Special = "special_file", Mount = "mount",
        TooLarge = "file_too_large", TooDeep = "too_deep", Unreadable = "unreadable",
    }
}

impl Flaw {
    /// The flaw in words, to follow a file's name.
    pub(crate) fn describe(self) -> String {
        match self {
            Self::Symlink => "is a symbolic link".into(),
            Self::HardLink => "has a second hard link".into(),
            Self::Special => "is not a plain file".into(),
            Self::Mount => "is a mount point".into(),
            Self::TooLarge => format!("is over {} bytes", limits::DELIVERABLE_BYTES),
            Self::TooDeep => format!("is more than {} folders deep", limits::FOLDER_DEPTH),
            Self::Unreadable => "cannot be read with its permissions".into(),
        }
    }
}

/// Whether `name` is something that file managers leave behind. It counts for nothing.
pub fn is_litter(name: &str) -> bool {
    name.starts_with("._") || LITTER.iter().any(|litter| litter.eq_ignore_ascii_case(name))
}

/// Whether `path` has a video's extension.
pub(crate) fn is_video(path: &str) -> bool {
    has_format(path, &VIDEOS)
}

/// Why a package cannot hold `path`, as a blocker's code and words to follow the name.
pub fn name_fault(path: &str) -> Option<(&'static str, String)> {
    if !path.split('/').all(unpacks_everywhere) {
        let rule = r#"valid UTF-8, no \ : * ? " < > | or control character, no final dot or space, no device name"#;
        Some(("unsafe_name", format!("cannot be unpacked safely everywhere ({rule})")))
    } else if path.split('/').any(|name| name.starts_with('.')) {
        Some(("hidden_file", "is hidden".into()))
    } else if !has_format(path, &STILLS) && !is_video(path) {
        Some(("unknown_format", format!("is none of {} {}", STILLS.join(" "), VIDEOS.join(" "))))
    } else {
        None
    }
}

/// What a file system that ignores letter case and Unicode form makes of `path`.
pub fn collision_key(path: &str) -> String {
    path.to_uppercase().to_lowercase().nfc().collect()
}

/// Text without differences of letter case, Unicode form or spacing.
pub(crate) fn plain(text: &str) -> String {
    collision_key(&text.split_whitespace().collect::<Vec<_>>().join(" "))
}

fn has_format(path: &str, formats: &[&str]) -> bool {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    formats.iter().any(|format| format.eq_ignore_ascii_case(extension))
}

/// U+FFFD stands for bytes that are not UTF-8. The two ranges reorder the text around them.
fn unpacks_everywhere(name: &str) -> bool {
    let is_forbidden = |c: char| {
        c.is_control()
            || r#"\:*?"<>|"#.contains(c)
            || matches!(c, '\u{fffd}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let is_device = matches!(
        stem.as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'1'..=b'9']
            | [b'l', b'p', b't', b'1'..=b'9']
    );
    (1..=255).contains(&name.len())
        && !name.ends_with(['.', ' '])
        && !name.contains(is_forbidden)
        && !is_device
}
