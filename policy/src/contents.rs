//! What a deliverable's bytes may give away or get wrong. The core reads them, and this judges
//! what it found.

use std::collections::BTreeSet;

use crate::egress::files::extension;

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
/// The keywords of the PNG text chunks in which generators keep their work.
const GENERATOR_KEYS: [&str; 11] = [
    "workflow",
    "prompt",
    "parameters",
    "negative_prompt",
    "generation_data",
    "dream",
    "sd-metadata",
    "invokeai_metadata",
    "invokeai_graph",
    "invokeai_workflow",
    "fooocus_scheme",
];
/// A text holds a generator's work if it has all the parts of one of these.
const GENERATOR_SIGNS: [&[&str]; 10] = [
    &["class_type", "inputs"],
    &["last_node_id"],
    &["workflow:{"],
    &["steps: ", "sampler: "],
    &["\"steps\"", "\"seed\""],
    &["negative prompt:"],
    &["negative_prompt"],
    &["sui_image_params"],
    &[" --", "job id: "],
    &["aipromptinformation"],
];

keywords! {
    /// Something private that a file carries beside its picture.
    Embedded { Location = "location", Workflow = "workflow" }
}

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

/// What a piece of metadata gives away. `key` is its name, where it has one.
pub fn embedded(key: &str, text: &str) -> BTreeSet<Embedded> {
    let text = text.to_ascii_lowercase();
    let has_all = |sign: &&[&str]| sign.iter().all(|part| text.contains(part));
    let is_workflow = GENERATOR_KEYS.iter().any(|known| known.eq_ignore_ascii_case(key))
        || GENERATOR_SIGNS.iter().any(has_all);
    // An editor that removes a position may leave its field empty, or fill it with zeros.
    let has_value = |rest: &str| {
        let mut value = rest.trim_start_matches(['=', '"', '\'', '>']).chars();
        value.find(|c| !"0+-.,/ \n".contains(*c)).is_some_and(|c| c.is_ascii_digit())
    };
    let is_location = text.contains("com.apple.quicktime.location.iso6709")
        || ["gpslatitude", "gpscoordinates"]
            .iter()
            .any(|name| text.split(name).skip(1).any(has_value));
    let found = [(is_location, Embedded::Location), (is_workflow, Embedded::Workflow)];
    found.into_iter().filter(|it| it.0).map(|it| it.1).collect()
}
