//! JPEG: segments, with the coded picture between some of them.

use std::io;
use std::ops::Range;

use hermes_studio_policy::egress::hidden::Hidden;
use hermes_studio_policy::egress::keep;

use super::scan::{Filtered, Scan, number, require, strange};
use super::{exif, giveaways, xmp};

const XMP: &[u8] = b"http://ns.adobe.com/xap/1.0/\0";
const PHOTOSHOP: &[u8] = b"Photoshop 3.0\0";
const COMMENT: u8 = 0xfe;
const CREDENTIALS: u8 = 0xeb;

pub(super) fn clean(scan: &mut Scan<'_>) -> io::Result<()> {
    let (mut at, mut has_frame) = (2, false);
    loop {
        let marker = match scan.read(at..at + 2)?[..] {
            // Further pictures (MPF) and the video of a motion photo follow the end.
            [0xff, 0xd9] => return require(has_frame).and_then(|()| scan.end_at(at + 2)),
            [0xff, 0xff] => {
                at += 1;
                continue;
            }
            [0xff, marker] => marker,
            _ => return Err(strange()),
        };
        let end = at + 2 + number(&mut &scan.read(at + 2..at + 4)?[..], 2)?;
        require(end >= at + 4 && end <= scan.size)?;
        match marker {
            0xe0..=0xef | COMMENT => metadata(scan, marker, at..end)?,
            0xc4 | 0xcc | 0xda..=0xdf => {}
            0xc0..=0xcf => has_frame = true,
            _ => return Err(strange()),
        }
        at = if marker == 0xda { next_marker(scan, end)? } else { end };
    }
}

/// Passes over coded data, in which `ff` is followed only by zero or a restart marker.
fn next_marker(scan: &mut Scan<'_>, mut at: u64) -> io::Result<u64> {
    let is_data = |next: u8| matches!(next, 0 | 0xd0..=0xd7);
    loop {
        let bytes = scan.some_at(at)?;
        let mut marks = memchr::memchr_iter(0xff, bytes);
        let found = marks.find(|it| !bytes.get(it + 1).is_some_and(|next| is_data(*next)));
        at += found.unwrap_or(bytes.len()) as u64;
        if found.is_some() {
            if !matches!(scan.read(at..at + 2)?[1], next if is_data(next) || next == 0xff) {
                return Ok(at);
            }
            at += 1;
        }
    }
}

fn metadata(scan: &mut Scan<'_>, marker: u8, segment: Range<u64>) -> io::Result<()> {
    let body = segment.start + 4..segment.end;
    let old = scan.read(body.clone())?;
    let after =
        |start: &[u8], new: Filtered| Filtered { bytes: [start, &new.bytes].concat(), ..new };
    let new = match marker {
        _ if keep::JPEG.iter().any(|it| it.0 == marker && old.starts_with(it.1)) => {
            return if marker == CREDENTIALS { scan.check_credentials(body) } else { Ok(()) };
        }
        COMMENT if giveaways::is_ffmpeg(&old) => return Ok(()),
        0xe0 if old.starts_with(b"JFIF\0") && old.len() >= 14 => {
            let bytes = [&old[..12], &[0, 0]].concat();
            scan.note((bytes != old).then_some(Hidden::Thumbnail));
            Filtered { bytes, has_fields: true }
        }
        0xe1 if old.starts_with(exif::START) => exif::filter(scan, &old)?,
        0xe1 if old.starts_with(XMP) => after(XMP, xmp::filter(scan, &old[XMP.len()..])),
        0xed if old.starts_with(PHOTOSHOP) => {
            after(PHOTOSHOP, xmp::filter_iptc(scan, &old[PHOTOSHOP.len()..]))
        }
        _ => {
            scan.note_bytes(
                &old,
                if marker == COMMENT { Hidden::Comments } else { Hidden::Metadata },
            );
            return scan.replace(segment, Vec::new());
        }
    };
    if new.bytes == old {
        return Ok(());
    }
    let length = u16::try_from(new.bytes.len() + 2).map_err(|_| strange())?.to_be_bytes();
    let whole = new.has_fields.then(|| [&[0xff, marker], &length, &new.bytes[..]].concat());
    scan.replace(segment, whole.unwrap_or_default())
}
