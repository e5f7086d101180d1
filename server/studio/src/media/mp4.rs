//! The length of an MP4 or MOV file, from the box `moov`.

use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

/// The most boxes that are passed over at one level, so that a crafted file cannot cost much time.
const MAX_BOXES: usize = 10_000;

/// The length in seconds, to the millisecond.
pub(super) fn seconds(file: &mut (impl Read + Seek)) -> Option<f64> {
    let size = file.seek(SeekFrom::End(0)).ok()?;
    let movie = find(file, 0..size, b"moov")?;
    let header = find(file, movie, b"mvhd")?;
    let mut header = file.take(header.end - header.start);
    // Version 1 has its two times and its duration in 64 bits, and version 0 in 32.
    let width = if number(&mut header, 4)? >> 24 == 1 { 8 } else { 4 };
    let (_created, _modified) = (number(&mut header, width)?, number(&mut header, width)?);
    let (per_second, duration) = (number(&mut header, 4)?, number(&mut header, width)?);
    // A file that is written in fragments has no length here.
    let is_known = per_second > 0 && duration > 0 && duration != u64::MAX >> (64 - 8 * width);
    is_known.then(|| (duration as f64 * 1000.0 / per_second as f64).round() / 1000.0)
}

/// Finds the first box of this name in `within`, and leaves the file at the start of its content.
fn find(file: &mut (impl Read + Seek), within: Range<u64>, name: &[u8; 4]) -> Option<Range<u64>> {
    let mut start = within.start;
    for _ in 0..MAX_BOXES {
        file.seek(SeekFrom::Start(start)).ok()?;
        let (size, found) = (number(file, 4)?, number(file, 4)?);
        let (size, header) = match size {
            0 => (within.end - start, 8),
            1 => (number(file, 8)?, 16),
            size => (size, 8),
        };
        let end = start.checked_add(size).filter(|end| size >= header && *end <= within.end)?;
        if found == u64::from(u32::from_be_bytes(*name)) {
            return Some(start + header..end);
        }
        start = end;
    }
    None
}

/// Reads a big-endian number of up to eight bytes.
fn number(file: &mut impl Read, bytes: usize) -> Option<u64> {
    let mut buffer = [0; 8];
    file.read_exact(&mut buffer[8 - bytes..]).ok()?;
    Some(u64::from_be_bytes(buffer))
}
