//! Previews of pictures, as `data:` addresses within a budget.
//!
//! The name only makes a file a candidate: its type is taken from its bytes. An SVG is only ever
//! the source of an `<img>`, where browsers run no script and load nothing.

use std::io::Read;
use std::path::{Path, PathBuf};

use base64::{display::Base64Display, engine::general_purpose::STANDARD};
use hermes_studio_core::media::{self, Content};
use hermes_studio_core::{Studio, limits};
use hermes_studio_policy::egress::files::extension;
use hermes_studio_policy::{Area, Slug};

use super::html::Page;
use super::thumbnail::{self, Omission};

/// The largest SVG or AVIF. Only the browser can decode those, so they go in unchanged.
const UNSCALED_BYTES: usize = 1 << 20;
/// With less of the budget than this left, a larger file is not even decoded.
const USUAL_PREVIEW_BYTES: u64 = 32 << 10;

/// The longer side of a preview, in pixels.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Size {
    Preview = 720,
    Small = 400,
}

/// A file as it was when its project was read.
#[derive(Clone)]
pub(super) struct Source {
    /// From the project's folder.
    pub(super) path: PathBuf,
    pub(super) bytes: u64,
    pub(super) modified_ns: i128,
}

pub(super) struct Pictures<'a> {
    studio: &'a Studio,
    /// Bytes of the page that are left for pictures, and how many of them may go to covers.
    pub(super) left: u64,
    left_for_covers: u64,
}

pub(super) struct Picture {
    media_type: &'static str,
    bytes: Vec<u8>,
    /// The upright picture's own width and height, where they were read.
    pub(super) original: Option<(u32, u32)>,
}

impl Source {
    pub(super) fn has_picture_name(&self) -> bool {
        let extension = extension(&self.path.to_string_lossy());
        let mut formats = "png jpg jpeg webp gif avif svg heic tif tiff psd".split(' ');
        formats.any(|format| extension == format)
    }
}

impl<'a> Pictures<'a> {
    pub(super) fn new(studio: &'a Studio, budget: u64) -> Self {
        Self { studio, left: budget, left_for_covers: budget / 8 }
    }

    pub(super) fn preview(
        &mut self,
        slug: &Slug,
        file: &Source,
        size: Size,
    ) -> Result<Picture, Omission> {
        let picture = self.load(slug, file, size, self.left)?;
        self.left -= picture.size_in_page();
        Ok(picture)
    }

    /// A small picture for the board. Covers have a share of the budget, so previews get the rest.
    pub(super) fn cover(&mut self, slug: &Slug, file: &Source) -> Option<Picture> {
        let room = self.left_for_covers.min(self.left);
        let picture = self.load(slug, file, Size::Small, room).ok()?;
        self.left -= picture.size_in_page();
        self.left_for_covers -= picture.size_in_page();
        Some(picture)
    }

    fn load(&self, slug: &Slug, file: &Source, size: Size, room: u64) -> Result<Picture, Omission> {
        if !file.has_picture_name() {
            return Err(Omission::FORMAT);
        }
        if room <= file.bytes.min(USUAL_PREVIEW_BYTES) {
            return Err(Omission::BUDGET);
        }
        let bytes = self.read(slug, file)?;
        let picture = match media::content(&bytes[..bytes.len().min(8 << 10)]) {
            Content::Svg => Picture::unscaled("image/svg+xml", bytes)?,
            // Its metadata cannot be taken out here.
            Content::Format("avif") if !has_metadata(&bytes) => {
                Picture::unscaled("image/avif", bytes)?
            }
            _ => {
                let (bytes, original) = thumbnail::jpeg(&bytes, size as u32)?;
                Picture { media_type: "image/jpeg", bytes, original: Some(original) }
            }
        };
        if picture.size_in_page() > room { Err(Omission::BUDGET) } else { Ok(picture) }
    }

    /// The project is no longer locked, so the file has to be the one that was listed.
    fn read(&self, slug: &Slug, listed: &Source) -> Result<Vec<u8>, Omission> {
        if listed.bytes > limits::DELIVERABLE_BYTES {
            return Err(Omission::TOO_LARGE);
        }
        let path = Path::new(slug.as_str()).join(&listed.path);
        let file = self.studio.folder(Area::Projects).and_then(|projects| projects.open(path).ok());
        let file = file
            .filter(|it| (it.meta().size, it.meta().mtime_ns) == (listed.bytes, listed.modified_ns))
            .ok_or(Omission::CHANGED)?;
        let mut bytes = Vec::with_capacity(listed.bytes as usize);
        file.take(listed.bytes).read_to_end(&mut bytes).map_err(|_| Omission::CHANGED)?;
        Ok(bytes)
    }
}

impl Picture {
    fn unscaled(media_type: &'static str, bytes: Vec<u8>) -> Result<Self, Omission> {
        let fits = bytes.len() <= UNSCALED_BYTES;
        fits.then_some(Self { media_type, bytes, original: None }).ok_or(Omission::TOO_LARGE)
    }

    pub(super) fn show(&self, page: &mut Page<'_>, name: &str) {
        let data = Base64Display::new(&self.bytes, &STANDARD);
        put!(page, r#"<img alt="{}" src="data:{};base64,{}">"#, name, self.media_type, data);
    }

    fn size_in_page(&self) -> u64 {
        (self.bytes.len() as u64).div_ceil(3) * 4
    }
}

/// Whether an AVIF names an item of EXIF or XMP.
fn has_metadata(avif: &[u8]) -> bool {
    ["Exif", "rdf+xml"].iter().any(|name| memchr::memmem::find(avif, name.as_bytes()).is_some())
}
