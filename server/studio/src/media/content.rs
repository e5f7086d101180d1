//! What a file's first bytes show it to be, and whether that fits its name.

use hermes_studio_policy::egress::files::extension;

/// The formats whose text is checked for damage.
const TEXT_FORMATS: [&str; 6] = ["md", "txt", "json", "csv", "srt", "vtt"];
/// Formats whose files can start in more ways than are known.
const LOOSE_FORMATS: [&str; 8] = ["mp3", "wav", "m4a", "mp4", "m4v", "mov", "heic", "avif"];
/// Each list has the names that one kind of container goes by.
const FAMILIES: [&[&str]; 9] = [
    &["jpg", "jpeg"],
    &["tif", "tiff"],
    &["heic", "heif"],
    &["mp4", "m4v", "mov", "m4a"],
    &["webm", "mkv"],
    &["ogg", "opus"],
    &["docx", "zip"],
    &["pptx", "zip"],
    &["xlsx", "zip"],
];

/// What a file's first bytes show it to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Empty,
    /// HTML, or a server's error in XML.
    WebPage,
    Svg,
    Text,
    /// A binary format, by its usual extension.
    Format(&'static str),
    Unknown,
}

impl Content {
    /// Tells the kinds of text apart, by how one starts.
    pub fn of_text(start: &str) -> Self {
        let start = start.trim_start().to_lowercase();
        let is_page =
            ["<!doctype html", "<html", "<head>", "<error>"].iter().any(|tag| start.contains(tag));
        let is_svg = start.contains("<svg")
            && !start.starts_with("<!doctype html")
            && !start.starts_with("<html");
        match start.starts_with('<') {
            true if is_svg => Self::Svg,
            true if is_page => Self::WebPage,
            _ => Self::Text,
        }
    }

    /// Whether a file at `path` may have this content.
    pub fn fits(self, path: &str) -> bool {
        let named = extension(path);
        let named = named.as_str();
        match self {
            Self::Empty | Self::WebPage => false,
            Self::Svg => has_text(path) || named == "svg",
            Self::Text => has_text(path),
            Self::Format(found) => {
                let has_both =
                    |family: &&[&str]| family.contains(&found) && family.contains(&named);
                found == named || FAMILIES.iter().any(has_both)
            }
            Self::Unknown => has_text(path) || LOOSE_FORMATS.contains(&named),
        }
    }
}

/// Whether the file at `path` is named as one whose text is checked for damage.
pub fn has_text(path: &str) -> bool {
    TEXT_FORMATS.contains(&extension(path).as_str())
}

/// What a file holds, going by its first bytes.
pub fn content(start: &[u8]) -> Content {
    let (text, encoding, _) = encoding_rs::UTF_8.decode(start);
    let is_text = encoding != encoding_rs::UTF_8
        || !text.contains(|c: char| c.is_ascii_control() && !c.is_ascii_whitespace());
    // Other signatures are short enough to be the start of an ordinary sentence.
    let is_sure = |format: &&str| !is_text || ["pdf", "jpg", "rtf"].contains(format);
    let binary = infer::get(start).filter(|kind| kind.matcher_type() != infer::MatcherType::Text);
    match binary.map(|kind| kind.extension()).filter(is_sure) {
        _ if start.is_empty() => Content::Empty,
        // A text about PDF may name the signature, but does not start with it.
        Some(format) if format != "pdf" || !is_text || text.trim_start().starts_with("%PDF") => {
            Content::Format(format)
        }
        _ if is_text => Content::of_text(&text),
        _ => Content::Unknown,
    }
}
