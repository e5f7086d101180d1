//! PNG: a row of chunks.

use std::io::{self, Read};
use std::ops::Range;

use flate2::Crc;
use flate2::read::ZlibDecoder;
use hermes_studio_policy::egress::hidden::Hidden;
use hermes_studio_policy::egress::keep;

use super::scan::{Filtered, PART_BYTES, Scan, number, require, strange, take};
use super::{exif, giveaways, xmp};
use crate::limits;

const XMP: &[u8] = b"XML:com.adobe.xmp";
/// ImageMagick and GIMP keep metadata in texts of this name, as a name, a length and hex digits.
const PROFILE: &[u8] = b"Raw profile type ";

pub(super) fn clean(scan: &mut Scan<'_>) -> io::Result<()> {
    let (mut at, mut has_pixels) = (8, false);
    loop {
        let header = scan.read(at..at + 8)?;
        let (name, end) = (&header[4..], at + 12 + number(&mut &header[..], 4)?);
        let (chunk, body) = (at..end, at + 8..end - 4);
        require(end <= scan.size && name.iter().all(u8::is_ascii_alphabetic))?;
        require((at == 8) == (name == b"IHDR"))?;
        has_pixels |= name == b"IDAT";
        match name {
            b"IEND" => {
                return require(has_pixels && body.is_empty()).and_then(|()| scan.end_at(end));
            }
            b"caBX" => scan.check_credentials(body)?,
            _ if keep::PNG.has(name) => {}
            b"eXIf" => {
                let old = scan.read(body)?;
                let new = exif::filter(scan, &old)?;
                if new.bytes != old {
                    rewrite(scan, chunk, name, new)?;
                }
            }
            b"tEXt" | b"zTXt" | b"iTXt" => text(scan, name, chunk)?,
            // A capital says that the picture cannot be shown without the chunk.
            _ if name[0].is_ascii_uppercase() => return Err(strange()),
            _ => {
                scan.note_part(body, Hidden::Metadata)?;
                scan.replace(chunk, Vec::new())?;
            }
        }
        at = end;
    }
}

fn text(scan: &mut Scan<'_>, name: &[u8], chunk: Range<u64>) -> io::Result<()> {
    let body = chunk.start + 8..chunk.end - 4;
    let start = scan.start_of(body.clone(), 80)?;
    let key = start.split(|byte| *byte == 0).next().unwrap_or_default();
    if keep::PNG_TEXTS.has(key) {
        return Ok(());
    } else if giveaways::is_generator_key(key) {
        scan.note([Hidden::Workflow]);
        return scan.replace(chunk, Vec::new());
    }
    let text = exif::lenient(scan.read(body).and_then(|body| unpacked(name, &body, key.len())))?;
    scan.count(text.len() as u64 / PART_BYTES)?;
    if key == XMP {
        let new = xmp::filter(scan, &text);
        let bytes = [key, &[0; 5], &new.bytes].concat();
        if new.bytes != text || text.is_empty() {
            scan.note(text.is_empty().then_some(Hidden::Metadata));
            rewrite(scan, chunk, b"iTXt", Filtered { bytes, ..new })?;
        }
        return Ok(());
    }
    let words = text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let profile = key.strip_prefix(PROFILE).and_then(|kind| {
        Some((kind, hex::decode(Vec::from_iter(words.skip(2).flatten().copied())).ok()?))
    });
    let (kind, old) = profile.unwrap_or_default();
    let new = match kind {
        b"exif" | b"APP1" => exif::filter(scan, &old)?,
        b"xmp" => xmp::filter(scan, &old),
        b"iptc" | b"8bim" => xmp::filter_iptc(scan, &old),
        _ => {
            scan.note_bytes(&text, Hidden::Metadata);
            return scan.replace(chunk, Vec::new());
        }
    };
    if new.bytes == old {
        return Ok(());
    }
    let digits = format!("\n{:8}\n{}\n", new.bytes.len(), hex::encode(&new.bytes));
    let bytes = [key, b"\0\n", kind, digits.as_bytes()].concat();
    rewrite(scan, chunk, b"tEXt", Filtered { bytes, ..new })
}

/// The text of a chunk whose keyword has this length.
fn unpacked(name: &[u8], mut body: &[u8], key: usize) -> io::Result<Vec<u8>> {
    take(&mut body, key + 1)?;
    let is_packed = match name {
        b"zTXt" => take(&mut body, 1).map(|_| true)?,
        b"iTXt" => {
            let is_packed = take(&mut body, 2)?[0] == 1;
            // The language and the translated keyword come first.
            body = body.splitn(3, |byte| *byte == 0).nth(2).ok_or_else(strange)?;
            is_packed
        }
        _ => false,
    };
    if !is_packed {
        return Ok(body.into());
    }
    let mut text = Vec::new();
    // A text that is cut short is made malformed, so that it is named, and nothing of it is kept.
    let read = ZlibDecoder::new(body).take(limits::METADATA_BYTES).read_to_end(&mut text);
    if read.is_err() || text.len() as u64 == limits::METADATA_BYTES {
        text.push(b'<');
    }
    Ok(text)
}

fn rewrite(scan: &mut Scan<'_>, chunk: Range<u64>, name: &[u8], new: Filtered) -> io::Result<()> {
    let mut crc = Crc::new();
    crc.update(name);
    crc.update(&new.bytes);
    let (length, crc) = ((new.bytes.len() as u32).to_be_bytes(), crc.sum().to_be_bytes());
    let whole = new.has_fields.then(|| [&length, name, &new.bytes, &crc].concat());
    scan.replace(chunk, whole.unwrap_or_default())
}
