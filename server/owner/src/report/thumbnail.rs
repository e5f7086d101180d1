//! Makes a small, upright JPEG of a picture. None of the file's metadata is carried over.

use std::io::Cursor;

use hermes_studio_core::limits;
use image::codecs::jpeg::JpegEncoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, Limits, Rgba, RgbaImage};

/// The grey that shows through transparent pixels, on which both black and white can be seen.
const BACKDROP: Rgba<u8> = Rgba([208, 208, 208, 255]);
const QUALITY: u8 = 80;

/// Why a file has no preview.
#[derive(Clone, Copy)]
pub(super) enum Omission {
    Budget,
    TooLarge,
    Format,
    Damaged,
    Changed,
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

impl From<ImageError> for Omission {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::Limits(_) => Self::TooLarge,
            ImageError::Unsupported(_) => Self::Format,
            _ => Self::Damaged,
        }
    }
}

/// Gives a JPEG whose longer side is at most `side`, and the upright picture's own size.
pub(super) fn jpeg(file: &[u8], side: u32) -> Result<(Vec<u8>, (u32, u32)), Omission> {
    // A decoder's bug costs one preview, and not the page.
    std::panic::catch_unwind(|| scale(file, side)).unwrap_or(Err(Omission::Damaged))
}

fn scale(file: &[u8], side: u32) -> Result<(Vec<u8>, (u32, u32)), Omission> {
    let mut limits = Limits::default();
    limits.max_alloc = Some(limits::DECODED_PICTURE_BYTES);
    let mut reader = ImageReader::with_format(Cursor::new(file), image::guess_format(file)?);
    reader.limits(limits.clone());
    let mut decoder = reader.into_decoder()?;
    // A small file can claim any size.
    limits.reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let (width, height) = decoder.dimensions();

    let mut picture = DynamicImage::from_decoder(decoder)?;
    if width.max(height) > side {
        picture = picture.thumbnail(side, side);
    }
    let before = picture.width();
    picture.apply_orientation(orientation);
    let original = if picture.width() == before { (width, height) } else { (height, width) };

    let mut opaque = RgbaImage::from_pixel(picture.width(), picture.height(), BACKDROP);
    image::imageops::overlay(&mut opaque, &picture.into_rgba8(), 0, 0);
    let mut jpeg = Vec::new();
    JpegEncoder::new_with_quality(&mut jpeg, QUALITY).encode_image(&opaque)?;
    Ok((jpeg, original))
}
