//! What a picture's or a video's header says, and how to clean it. No picture is ever decoded here.

mod clean;
mod content;
mod heif;
mod mp4;
mod orientation;

use std::io::{BufReader, Read, Seek};

use imagesize::ImageType;
use serde::Serialize;

pub use self::clean::{Cleaning, Edits, cleaning};
pub use self::content::{Content, content, has_text};

/// How much of a file is read to tell its format.
pub const START_BYTES: u64 = 8 << 10;

/// What a file's header says of its picture or video.
#[derive(Default, Serialize)]
pub struct Header {
    /// A picture's size in pixels, as a viewer shows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width: Option<usize>,
    /// The height that goes with `width`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height: Option<usize>,
    /// The length of an MP4 or MOV file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    /// The media type, if it is a picture that models can be shown.
    #[serde(skip)]
    pub picture_type: Option<&'static str>,
}

/// Goes by the file's bytes, not by its name. A header that cannot be read says nothing.
pub(crate) fn header(file: impl Read + Seek) -> Header {
    let mut file = BufReader::new(file);
    picture(&mut file)
        .unwrap_or_else(|| Header { seconds: mp4::seconds(&mut file), ..Header::default() })
}

fn picture(file: &mut BufReader<impl Read + Seek>) -> Option<Header> {
    let kind = imagesize::reader_type(&mut *file).ok()?;
    let (width, height) = match kind {
        ImageType::Heif(_) => heif::size(file)?,
        _ => match kind.reader_size(file).ok()? {
            size if orientation::is_sideways(file, kind) => (size.height, size.width),
            size => (size.width, size.height),
        },
    };
    let picture_type = match kind {
        ImageType::Png => Some("image/png"),
        ImageType::Jpeg => Some("image/jpeg"),
        ImageType::Webp => Some("image/webp"),
        ImageType::Gif => Some("image/gif"),
        _ => None,
    };
    Some(Header { width: Some(width), height: Some(height), seconds: None, picture_type })
}

#[cfg(test)]
mod tests;
