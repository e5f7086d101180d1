//! Previews of image deliverables, as `data:` addresses within a budget.
//!
//! The name only makes a file a candidate: its type is taken from its bytes. An SVG is only ever
//! the source of an `<img>`, where browsers run no script and load nothing.

use std::io::{BufReader, Read, Seek};
use std::path::Path;

use base64::{display::Base64Display, engine::general_purpose::STANDARD};
use hermes_studio_policy::inventory::FileInfo;
use hermes_studio_policy::{Area, Slug};

use super::html::Page;
use super::thumbnail::{self, Omission};
use crate::studio::Studio;

/// The longer side of a scaled picture, in pixels.
const PREVIEW_SIDE: u32 = 720;
const COVER_SIDE: u32 = 400;
/// A PNG up to this size goes in unchanged, and keeps its transparency.
const SMALL_PNG_BYTES: u64 = 48 << 10;
/// The largest file that goes in unchanged because it cannot be scaled here.
const UNSCALED_BYTES: u64 = 4 << 20;
const UNSCALED_COVER_BYTES: u64 = 400 << 10;

pub(super) struct Pictures<'a> {
    studio: &'a Studio,
    /// Bytes of the page that are left for pictures, and how many of them may go to covers.
    left: u64,
    left_for_covers: u64,
}

pub(super) struct Picture {
    media_type: &'static str,
    bytes: Vec<u8>,
    /// The file's own width and height, where they were read.
    pub(super) original: Option<(u32, u32)>,
}

pub(super) fn has_picture_name(file: &FileInfo) -> bool {
    let extension = file.path.rsplit_once('.').map_or("", |(_, extension)| extension);
    let mut formats = "png jpg jpeg webp gif avif svg heic tif tiff psd".split(' ');
    file.flaw.is_none() && formats.any(|format| format.eq_ignore_ascii_case(extension))
}

impl<'a> Pictures<'a> {
    pub(super) fn new(studio: &'a Studio, budget: u64) -> Self {
        Self { studio, left: budget, left_for_covers: budget / 8 }
    }

    pub(super) fn preview(&mut self, slug: &Slug, file: &FileInfo) -> Result<Picture, Omission> {
        let picture = self.load(slug, file, (PREVIEW_SIDE, UNSCALED_BYTES), self.left)?;
        self.left -= base64_size(picture.bytes.len() as u64);
        Ok(picture)
    }

    /// A small picture for the board. Covers have a share of the budget, so previews get the rest.
    pub(super) fn cover(&mut self, slug: &Slug, file: &FileInfo) -> Option<Picture> {
        let room = self.left_for_covers.min(self.left);
        let picture = self.load(slug, file, (COVER_SIDE, UNSCALED_COVER_BYTES), room).ok()?;
        let size = base64_size(picture.bytes.len() as u64);
        self.left -= size;
        self.left_for_covers -= size;
        Some(picture)
    }

    fn load(
        &self,
        slug: &Slug,
        info: &FileInfo,
        (side, max_unscaled): (u32, u64),
        room: u64,
    ) -> Result<Picture, Omission> {
        // When the budget is nearly spent, the remaining pictures are not even decoded.
        if room < base64_size(info.bytes.min(4 * SMALL_PNG_BYTES)) {
            return Err(Omission::Budget);
        }
        // The project is no longer locked, so the file has to be the one that was listed.
        let path = Path::new(slug.as_str()).join(&info.on_disk);
        let projects = self.studio.folder(Area::Projects);
        let mut file = (projects.and_then(|projects| projects.open(path).ok()))
            .filter(|file| {
                (file.meta().size, file.meta().mtime_ns) == (info.bytes, info.modified_ns)
            })
            .ok_or(Omission::Changed)?;
        let mut read_start = |length: u64| {
            let mut bytes = Vec::new();
            let read = (&mut file).take(length).read_to_end(&mut bytes);
            read.and_then(|_| file.rewind()).map(|()| bytes).map_err(|_| Omission::Changed)
        };
        let media_type = detect_media_type(&read_start(1024)?).ok_or(Omission::Format)?;
        let is_png = media_type == "image/png";
        let unchanged = (info.bytes <= if is_png { SMALL_PNG_BYTES } else { max_unscaled })
            .then(|| read_start(info.bytes))
            .transpose()?;
        let scaled = is_png.then(|| thumbnail::of_png(BufReader::new(file), side)).transpose()?;
        let original = scaled.as_ref().map(|scaled| scaled.original);
        let (media_type, bytes) = match (unchanged, scaled) {
            (Some(bytes), _) => (media_type, bytes),
            (None, Some(scaled)) => ("image/jpeg", scaled.jpeg),
            (None, None) => return Err(Omission::TooLarge),
        };
        if base64_size(bytes.len() as u64) > room {
            return Err(Omission::Budget);
        }
        Ok(Picture { media_type, bytes, original })
    }
}

impl Picture {
    pub(super) fn show(&self, page: &mut Page<'_>, name: &str) {
        let data = Base64Display::new(&self.bytes, &STANDARD);
        put!(page, r#"<img alt="{}" src="data:{};base64,{}">"#, name, self.media_type, data);
    }
}

impl Omission {
    /// The catalogue's key for the explanation.
    pub(super) fn key(self) -> &'static str {
        match self {
            Self::Budget => "no_preview.budget",
            Self::TooLarge => "no_preview.too_large",
            Self::Format => "no_preview.format",
            Self::Damaged => "no_preview.damaged",
            Self::Changed => "no_preview.changed",
        }
    }
}

fn base64_size(bytes: u64) -> u64 {
    bytes.div_ceil(3) * 4
}

fn detect_media_type(start: &[u8]) -> Option<&'static str> {
    let has = |at: usize, mark: &[u8]| start.get(at..).is_some_and(|rest| rest.starts_with(mark));
    let text = String::from_utf8_lossy(start);
    let text = text.trim_start_matches('\u{feff}').trim_start();
    let is_xml =
        ["<svg", "<?xml", "<!--", "<!DOCTYPE svg"].iter().any(|mark| text.starts_with(mark));
    let types = [
        (has(0, b"\x89PNG\r\n\x1a\n"), "image/png"),
        (has(0, b"\xff\xd8\xff"), "image/jpeg"),
        (has(0, b"GIF87a") || has(0, b"GIF89a"), "image/gif"),
        (has(0, b"RIFF") && has(8, b"WEBP"), "image/webp"),
        (has(4, b"ftypavif") || has(4, b"ftypavis"), "image/avif"),
        (is_xml && text.contains("<svg"), "image/svg+xml"),
    ];
    types.into_iter().find_map(|(fits, name)| fits.then_some(name))
}
