//! Whether a picture's EXIF has a viewer turn it on its side.

use std::io::{Read, Seek, SeekFrom};

use imagesize::ImageType;

use super::mp4::{MAX_PARTS, number};

const EXIF_START: u64 = u64::from_be_bytes(*b"\0\0Exif\0\0");
const ORIENTATION: u64 = 0x112;

pub(super) fn is_sideways(file: &mut (impl Read + Seek), kind: ImageType) -> bool {
    let start = match kind {
        ImageType::Jpeg => in_jpeg(file),
        ImageType::Png => in_png(file),
        ImageType::Webp => in_webp(file),
        ImageType::Tiff => Some(0),
        _ => None,
    };
    matches!(start.and_then(|start| orientation(file, start)), Some(5..=8))
}

fn in_jpeg(file: &mut (impl Read + Seek)) -> Option<u64> {
    let mut at = 2;
    for _ in 0..MAX_PARTS {
        file.seek(SeekFrom::Start(at)).ok()?;
        at += match (number(file, 2)?, number(file, 2)?) {
            (0xffe1, _) if number(file, 6)? == EXIF_START => return Some(at + 4),
            (0xffff, _) => 1,
            // The pixels start.
            (0xffda | ..0xff00, _) => return None,
            (_, length) => 2 + length,
        };
    }
    None
}

fn in_png(file: &mut (impl Read + Seek)) -> Option<u64> {
    chunk(file, 8, |[a, b, c, d, name @ ..]| {
        (name == *b"eXIf", u64::from(u32::from_be_bytes([a, b, c, d])) + 4)
    })
}

fn in_webp(file: &mut (impl Read + Seek)) -> Option<u64> {
    chunk(file, 12, |[name @ .., a, b, c, d]| {
        (name == *b"EXIF", u64::from(u32::from_le_bytes([a, b, c, d])).next_multiple_of(2))
    })
}

/// Where a chunk's content starts. From a header, `read` tells whether it is the wanted one, and
/// how far off the next is.
fn chunk(
    file: &mut (impl Read + Seek),
    mut at: u64,
    read: fn([u8; 8]) -> (bool, u64),
) -> Option<u64> {
    for _ in 0..MAX_PARTS {
        file.seek(SeekFrom::Start(at)).ok()?;
        match read(number(file, 8)?.to_be_bytes()) {
            (true, _) => return Some(at + 8),
            (false, length) => at += 8 + length,
        }
    }
    None
}

/// The field of the first folder of the EXIF, or TIFF file, at `start`.
fn orientation<F: Read + Seek>(file: &mut F, mut start: u64) -> Option<u64> {
    file.seek(SeekFrom::Start(start)).ok()?;
    start += if number(file, 6)? == EXIF_START { 6 } else { 0 };
    file.seek(SeekFrom::Start(start)).ok()?;
    let is_reversed = number(file, 2)? == 0x4949;
    let read = |file: &mut F, bytes: usize| {
        number(file, bytes)
            .map(|it| if is_reversed { it.swap_bytes() >> (64 - 8 * bytes) } else { it })
    };
    // BigTIFF has wider offsets and counts.
    let (width, count_width) = if read(file, 2)? == 43 { (8, 8) } else { (4, 2) };
    number(file, width - 4)?;
    let folder = start.checked_add(read(file, width)?)?;
    file.seek(SeekFrom::Start(folder)).ok()?;
    for _ in 0..read(file, count_width)?.min(MAX_PARTS) {
        let (tag, kind, _count) = (read(file, 2)?, read(file, 2)?, read(file, width)?);
        if tag == ORIENTATION {
            return read(file, if kind == 4 { 4 } else { 2 });
        }
        number(file, width)?;
    }
    None
}
