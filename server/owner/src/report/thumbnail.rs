//! Makes a small, upright JPEG of a picture. None of the file's metadata is carried over.

use std::io::Cursor;

use hermes_studio_core::limits;
use image::codecs::jpeg::JpegEncoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, Limits, Rgba, RgbaImage};

/// The grey that shows through transparent pixels, on which both black and white can be seen.
const BACKDROP: Rgba<u8> = Rgba([208, 208, 208, 255]);
const QUALITY: u8 = 80;

/// Why a file has no preview, as the catalogue's key for the explanation.
pub(super) struct Omission(pub(super) &'static str);

impl Omission {
    pub(super) const BUDGET: Self = Self("no_preview.budget");
    pub(super) const TOO_LARGE: Self = Self("no_preview.too_large");
    pub(super) const FORMAT: Self = Self("no_preview.format");
    pub(super) const DAMAGED: Self = Self("no_preview.damaged");
    pub(super) const CHANGED: Self = Self("no_preview.changed");
    pub(super) const EARLIER: Self = Self("no_preview.earlier");
}

impl From<ImageError> for Omission {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::Limits(_) => Self::TOO_LARGE,
            ImageError::Unsupported(_) => Self::FORMAT,
            _ => Self::DAMAGED,
        }
    }
}

/// Gives a JPEG whose longer side is at most `side`, and the upright picture's own size.
pub(super) fn jpeg(file: &[u8], side: u32) -> Result<(Vec<u8>, (u32, u32)), Omission> {
    // A decoder's bug costs one preview, and not the page.
    std::panic::catch_unwind(|| scale(file, side)).unwrap_or(Err(Omission::DAMAGED))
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
