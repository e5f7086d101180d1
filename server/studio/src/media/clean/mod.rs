//! Works out how to clean a file of what a viewer does not show, as a list of edits to its bytes.
//! It goes by the bytes, not the name, and decodes no picture. The policy says what is kept.

mod boxes;
mod edits;
mod exif;
mod giveaways;
mod items;
mod jpeg;
mod office;
mod others;
mod png;
mod scan;
mod tags;
mod tracks;
mod webp;
mod xmp;

use std::io::{self, ErrorKind, Read, Seek};

use hermes_studio_policy::Section;
use hermes_studio_policy::egress::files::extension;
use hermes_studio_policy::egress::hidden::{Found, Hidden};
use hermes_studio_policy::egress::keep::Names;

pub use self::edits::Edits;
use self::scan::{Scan, require};
use super::{Content, START_BYTES, content, has_text};
use crate::comments::without_comments;
use crate::text::decode;

/// Binary data under one of these extensions is damaged, unless it starts as some known format.
const STRICT_FORMATS: Names =
    Names("jpg,jpeg,png,webp,heic,avif,mp4,m4v,mov,gif,tif,tiff,psd,webm,mkv,docx,xlsx,pptx");

/// What a file hides, and the edits that remove it.
#[derive(Default)]
pub struct Cleaning {
    pub found: Found,
    pub edits: Edits,
}

impl Cleaning {
    /// Gives up on the file, which then cannot leave.
    pub(crate) fn give_up(&mut self) {
        self.found.stuck.insert(Hidden::Unreadable);
        self.edits = Edits::default();
    }
}

/// How to clean the file that is at `path` in its project. Only the disk can make this fail.
pub fn cleaning(path: &str, mut file: impl Read + Seek) -> io::Result<Cleaning> {
    let mut scan = Scan::new(&mut file)?;
    let outcome = by_format(path, &mut scan).and_then(|()| require(scan.cleaning.edits.sort()));
    match outcome {
        Err(error) if error.kind() == ErrorKind::InvalidData => scan.cleaning.give_up(),
        outcome => outcome?,
    }
    Ok(scan.cleaning)
}

fn by_format(path: &str, scan: &mut Scan<'_>) -> io::Result<()> {
    if [Section::Brief.path(), Section::DeliveryReadme.path()].contains(&path) {
        return markdown(scan);
    }
    let start = scan.start_of(0..scan.size, START_BYTES)?;
    let name = |at: usize| start.get(at..at + 4).unwrap_or_default();
    match content(&start) {
        Content::Empty => Ok(()),
        _ if start.starts_with(b"\xff\xd8\xff") => jpeg::clean(scan),
        _ if start.starts_with(b"\x89PNG\r\n\x1a\n") => png::clean(scan),
        Content::Text | Content::WebPage | Content::Svg if has_text(path) => Ok(()),
        Content::Text | Content::WebPage | Content::Svg => others::check(scan),
        _ if name(0) == b"RIFF" && name(8) == b"WEBP" => webp::clean(scan),
        _ if Names("ftyp,moov,mdat,wide,free,skip").has(name(4)) => boxes::clean(scan),
        _ if name(0) == b"PK\x03\x04" => office::check(scan),
        Content::Format("png" | "jpg" | "webp") => require(false),
        Content::Unknown if STRICT_FORMATS.has(extension(path).as_bytes()) => {
            // Zeros hide nothing.
            require(scan.is_zero(0..scan.size)?)
        }
        _ => others::check(scan),
    }
}

/// Leaves out the comments, but for those that are shown as code.
fn markdown(scan: &mut Scan<'_>) -> io::Result<()> {
    let bytes = scan.read(0..scan.size)?;
    // A brief or README that is not text has a blocker of its own.
    let Ok(text) = decode(&bytes) else { return Ok(()) };
    let visible = without_comments(&text);
    if visible != text {
        scan.note([Hidden::Comments]);
        scan.replace(0..scan.size, visible.into())?;
    }
    Ok(())
}
