//! Which files may leave the studio, judged by name and kind.

use std::fmt;

use unicode_normalization::UnicodeNormalization;

use crate::{Keyword, limits};

const NON_VIDEO_FORMATS: [&str; 26] = [
    "md", "txt", "json", "csv", "srt", "vtt", "pdf", "docx", "pptx", "xlsx", "png", "jpg", "jpeg",
    "webp", "gif", "avif", "heic", "tif", "tiff", "svg", "psd", "mp3", "wav", "flac", "m4a", "ogg",
];
const VIDEO_FORMATS: [&str; 5] = ["mp4", "mov", "m4v", "webm", "mkv"];

/// What follows `COM` or `LPT` in the name of a device on Windows.
const PORTS: &str = "123456789¹²³";

keywords! {
    /// Why a file's bytes are not read. Its size and time then stand in for them in the revision.
    Flaw {
        Symlink = "symlink", HardLink = "hard_link", Special = "special_file", Mount = "mount",
        TooLarge = "file_too_large", TooDeep = "too_deep", Unreadable = "unreadable",
    }
}

/// Why a package cannot hold a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileFault {
    /// Its bytes were not read.
    Flaw(Flaw),
    /// Some system would unpack its name wrongly, or not at all.
    UnsafeName,
    /// Its name, or that of a folder above it, starts with a dot.
    Hidden,
    /// Its extension is not one of the known formats.
    UnknownFormat,
    /// Its name differs from `other` only by letter case or Unicode form.
    Collision { other: String },
}

/// The extension of `path`, in lower case. A format's rarer spellings give its usual one.
pub fn extension(path: &str) -> String {
    let written = path.rsplit_once('.').map_or("", |(_, extension)| extension).to_ascii_lowercase();
    match &*written {
        "heif" | "hif" => "heic",
        "jfif" | "jpe" => "jpg",
        "markdown" => "md",
        "oga" | "opus" => "ogg",
        "qt" => "mov",
        usual => usual,
    }
    .to_owned()
}

/// Whether `path` has a video's extension.
pub fn is_video(path: &str) -> bool {
    has_format(path, &VIDEO_FORMATS)
}

/// Why a package cannot hold a file at `path`, judging by the name alone.
pub fn fault_in_name(path: &str) -> Option<FileFault> {
    if !path.split('/').all(unpacks_everywhere) {
        Some(FileFault::UnsafeName)
    } else if path.split('/').any(|name| name.starts_with('.')) {
        Some(FileFault::Hidden)
    } else {
        (!has_format(path, &NON_VIDEO_FORMATS) && !is_video(path))
            .then_some(FileFault::UnknownFormat)
    }
}

/// What a file system that ignores letter case and Unicode form makes of `path`.
pub fn collision_key(path: &str) -> String {
    path.to_uppercase().to_lowercase().nfc().collect()
}

/// Text without differences of letter case, Unicode form or spacing.
pub fn folded(text: &str) -> String {
    collision_key(&text.split_whitespace().collect::<Vec<_>>().join(" "))
}

fn has_format(path: &str, formats: &[&str]) -> bool {
    formats.contains(&extension(path).as_str())
}

/// Whether Windows, macOS and Linux can all make a file of this name. U+FFFD stands for bytes
/// that are not UTF-8, and the two ranges are controls that reorder the text around them.
fn unpacks_everywhere(name: &str) -> bool {
    let is_forbidden = |c: char| {
        c.is_control()
            || r#"\:*?"<>|"#.contains(c)
            || matches!(c, '\u{fffd}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let port = stem.strip_prefix("com").or_else(|| stem.strip_prefix("lpt"));
    let is_device = matches!(&*stem, "con" | "prn" | "aux" | "nul" | "conin$" | "conout$")
        || port.and_then(|number| number.parse().ok()).is_some_and(|c: char| PORTS.contains(c));
    (1..=255).contains(&name.len())
        && !name.ends_with(['.', ' '])
        && !name.contains(is_forbidden)
        && !is_device
}

/// The fault in words that follow the file's name.
impl fmt::Display for FileFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flaw(Flaw::Symlink) => write!(f, "is a symbolic link"),
            Self::Flaw(Flaw::HardLink) => write!(f, "has a second hard link"),
            Self::Flaw(Flaw::Special) => write!(f, "is not a plain file"),
            Self::Flaw(Flaw::Mount) => write!(f, "is a mount point"),
            Self::Flaw(Flaw::TooLarge) => write!(f, "is over {} bytes", limits::DELIVERABLE_BYTES),
            Self::Flaw(Flaw::TooDeep) => {
                write!(f, "is more than {} folders deep", limits::FOLDER_DEPTH)
            }
            Self::Flaw(Flaw::Unreadable) => write!(f, "cannot be read with its permissions"),
            Self::UnsafeName => f.write_str(
                "cannot be unpacked safely everywhere (valid UTF-8, no \\ : * ? \" < > | or \
                 control character, no final dot or space, no device name)",
            ),
            Self::Hidden => write!(f, "is hidden"),
            Self::UnknownFormat => {
                write!(f, "is none of {} {}", NON_VIDEO_FORMATS.join(" "), VIDEO_FORMATS.join(" "))
            }
            Self::Collision { other } => {
                write!(f, "collides with {other:?} by letter case or Unicode form")
            }
        }
    }
}

impl FileFault {
    /// Its stable code, for programs.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Flaw(flaw) => flaw.name(),
            Self::UnsafeName => "unsafe_name",
            Self::Hidden => "hidden_file",
            Self::UnknownFormat => "unknown_format",
            Self::Collision { .. } => "name_collision",
        }
    }
}
