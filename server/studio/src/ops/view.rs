//! What `view` shows of a file: its text, its picture, or why there is neither.

use std::io::Seek;

use super::prelude::*;
use crate::disk::{Stream, read_up_to};
use crate::inbox::Upload;
use crate::knowledge::{FileText, Format, Unreadable, is_media};
use crate::media::{self, Header};
use crate::text;

pub enum Content {
    Text(String),
    Picture(Picture),
    NoText(Refusal),
    /// Sound, video or a picture that cannot be shown, of which nobody expects text.
    Media,
}

/// A picture's file, as it is.
pub struct Picture {
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

#[derive(Serialize)]
pub struct ViewedUpload {
    pub name: String,
    pub bytes: u64,
    #[serde(flatten)]
    pub header: Header,
    #[serde(skip)]
    pub content: Content,
}

/// Reads a file in an inbox, and stores nothing.
pub fn view_upload(studio: &Studio, source: &str) -> Result<ViewedUpload> {
    let upload = Upload::find(studio.inboxes(), source)?;
    let mut file = upload.open()?;
    let name = upload.rel.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let (bytes, header) = (file.meta().size, media::header(&mut file));
    file.rewind().at(source)?;
    let content = content(&mut file, &name, bytes, &header, false)?;
    Ok(ViewedUpload { name, bytes, header, content })
}

/// If the file `is_work`, its markup and timings are a part of that, so they are shown.
pub(super) fn content(
    file: &mut dyn Stream,
    name: &str,
    size: u64,
    header: &Header,
    is_work: bool,
) -> Result<Content> {
    let mut read = |limit| read_up_to(&mut *file, name, limit);
    let format = Format::of_name(name);
    let text = match (header.picture_type, format) {
        (Some(media_type), _) if size <= limits::SHOWN_PICTURE_BYTES => {
            let bytes = read(limits::SHOWN_PICTURE_BYTES)?;
            return Ok(Content::Picture(Picture { media_type, bytes }));
        }
        (Some(_), _) => return Ok(Content::Media),
        (_, Err(_)) if is_media(name) && !name.to_lowercase().ends_with(".svg") => {
            return Ok(Content::Media);
        }
        (_, Ok(format @ (Format::Docx | Format::Pdf | Format::Xlsx))) => {
            read(format.byte_limit()).map(|bytes| FileText::shown(&bytes, format))
        }
        (_, Ok(format @ (Format::Html | Format::Json))) if !is_work => {
            read(format.byte_limit()).map(|bytes| FileText::shown(&bytes, format))
        }
        // A file without timings is not subtitles, but it can still be shown as it is.
        (_, Ok(Format::Subtitles)) if !is_work => read(limits::FILE_BYTES)
            .map(|bytes| FileText::shown(&bytes, Format::Subtitles).or_else(|_| decoded(&bytes))),
        (_, Err(cause)) if ![".svg", ".xml"].iter().any(|it| name.to_lowercase().ends_with(it)) => {
            Ok(Err(cause.into()))
        }
        _ => read(limits::FILE_BYTES).map(|bytes| decoded(&bytes)),
    };
    let no_text =
        |cause: Unreadable| Content::NoText(cause.refusal(name, "Ask the owner to do that."));
    Ok(match text {
        Ok(Ok(text)) if text.trim().is_empty() => no_text(
            "has no text. Send it again, or send any pictures in it by themselves"
                .to_owned()
                .into(),
        ),
        Ok(Ok(text)) => Content::Text(text),
        Ok(Err(cause)) => no_text(cause),
        Err(refusal) => Content::NoText(refusal),
    })
}

fn decoded(bytes: &[u8]) -> Result<String, Unreadable> {
    text::decode(bytes).map(Into::into).map_err(|cause| format!("{cause}. Save it as UTF-8").into())
}
