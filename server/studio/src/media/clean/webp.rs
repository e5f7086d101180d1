//! WebP: a RIFF file of chunks.

use std::io;
use std::ops::Range;

use hermes_studio_policy::egress::hidden::Hidden;
use hermes_studio_policy::egress::keep::{self, Names};

use super::scan::{Scan, require, strange};
use super::{exif, xmp};

/// The flags of `VP8X` that announce the two kinds of metadata.
const HAS_EXIF: u8 = 8;
const HAS_XMP: u8 = 4;

struct Chunk {
    name: Vec<u8>,
    body: Range<u64>,
    /// With its header and padding.
    whole: Range<u64>,
}

pub(super) fn clean(scan: &mut Scan<'_>) -> io::Result<()> {
    let end = chunk(scan, 0..scan.size)?.whole.end;
    let (mut at, mut cut, mut lost_flags, mut has_pixels) = (12, 0, 0, false);
    while at < end {
        let Chunk { name, body, whole } = chunk(scan, at..end)?;
        at = whole.end;
        has_pixels |= Names("VP8 ,VP8L,ANMF").has(&name);
        match &name[..] {
            b"C2PA" => scan.check_credentials(body)?,
            b"ANMF" => check_frame(scan, body)?,
            _ if keep::WEBP.has(&name) => {}
            b"EXIF" | b"XMP " => {
                let old = scan.read(body.clone())?;
                let (new, flag) = match &name[..] {
                    b"EXIF" => (exif::filter(scan, &old)?, HAS_EXIF),
                    _ => (xmp::filter(scan, &old), HAS_XMP),
                };
                if new.bytes != old && new.has_fields {
                    scan.replace(body, new.bytes)?;
                } else if new.bytes != old {
                    (cut, lost_flags) = (cut + whole.end - whole.start, lost_flags | flag);
                    scan.replace(whole, Vec::new())?;
                }
            }
            _ => {
                cut += whole.end - whole.start;
                scan.note_part(body, Hidden::Metadata)?;
                scan.replace(whole, Vec::new())?;
            }
        }
    }
    require(has_pixels)?;
    if cut > 0 {
        scan.replace(4..8, ((end - 8 - cut) as u32).to_le_bytes().into())?;
        if let [b'V', b'P', b'8', b'X', 10, _, _, _, flags] = scan.read(12..21)?[..] {
            scan.replace(20..21, vec![flags & !lost_flags])?;
        }
    }
    scan.end_at(end)
}

/// A frame of an animation has chunks of its own, after a header of 16 bytes.
fn check_frame(scan: &mut Scan<'_>, frame: Range<u64>) -> io::Result<()> {
    let mut at = frame.start + 16;
    while at < frame.end {
        let inner = chunk(scan, at..frame.end)?;
        require(Names("VP8 ,VP8L,ALPH").has(&inner.name))?;
        at = inner.whole.end;
    }
    Ok(())
}

/// The chunk at the start of `within`.
fn chunk(scan: &mut Scan<'_>, within: Range<u64>) -> io::Result<Chunk> {
    let mut name = scan.read(within.start..within.start + 8)?;
    let length =
        u64::from(u32::from_le_bytes(name.split_off(4).try_into().map_err(|_| strange())?));
    let body = within.start + 8..within.start + 8 + length;
    require(body.end <= within.end)?;
    Ok(Chunk { name, whole: within.start..within.end.min(body.end + length % 2), body })
}
