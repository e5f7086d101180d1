//! The boxes of an MP4 or MOV file, and the length that a player shows.

use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

/// The most parts that are passed over in one list, so that a crafted file cannot cost much time.
pub(super) const MAX_PARTS: u64 = 10_000;
const MAX_TRACKS: usize = 32;

/// The length in seconds, to the millisecond.
pub(super) fn seconds(file: &mut (impl Read + Seek)) -> Option<f64> {
    let size = file.seek(SeekFrom::End(0)).ok()?;
    let movie = find(file, 0..size, b"moov")?;
    let header = find(file, movie.clone(), b"mvhd")?;
    let mut header = file.take(header.end - header.start);
    let width = time_width(&mut header)?;
    let (_created, _modified) = (number(&mut header, width)?, number(&mut header, width)?);
    let (per_second, stated) = (number(&mut header, 4)?, duration(&mut header, width));
    let duration = match find(file, movie.clone(), b"mvex") {
        // The file is in fragments, and its header counts only the first. `mehd` may count all.
        Some(fragments) => {
            let width = find(file, fragments, b"mehd").and_then(|_| time_width(file))?;
            duration(file, width)?
        }
        None => trimmed(file, movie).or(stated)?,
    };
    (per_second > 0).then(|| (duration as f64 * 1000.0 / per_second as f64).round() / 1000.0)
}

/// The length of the longest track, if each has a list of the parts that are played.
fn trimmed(file: &mut (impl Read + Seek), movie: Range<u64>) -> Option<u64> {
    let tracks = boxes(file, movie).filter(|(name, _)| name == b"trak").take(MAX_TRACKS);
    let mut longest = None;
    for (_, track) in tracks.collect::<Vec<_>>() {
        let edits = find(file, track, b"edts")?;
        let list = find(file, edits, b"elst")?;
        let list = &mut file.take(list.end - list.start);
        let (width, mut total) = (time_width(list)?, 0_u64);
        for _ in 0..Some(number(list, 4)?).filter(|count| (1..=MAX_PARTS).contains(count))? {
            total = total.checked_add(duration(list, width)?)?;
            let (_start, _rate) = (number(list, width)?, number(list, 4)?);
        }
        longest = longest.max(Some(total));
    }
    longest
}

/// Reads a box's version. Version 1 has its times in 8 bytes, and version 0 in 4.
fn time_width(file: &mut impl Read) -> Option<usize> {
    Some(if number(file, 4)? >> 24 == 1 { 8 } else { 4 })
}

/// All zeros and all ones both mean that it is not known.
fn duration(file: &mut impl Read, width: usize) -> Option<u64> {
    number(file, width).filter(|&it| it > 0 && it != u64::MAX >> (64 - 8 * width))
}

/// Finds the first box of this name in `within`, and leaves the file at the start of its content.
pub(super) fn find(
    file: &mut (impl Read + Seek),
    within: Range<u64>,
    name: &[u8; 4],
) -> Option<Range<u64>> {
    boxes(file, within).find(|(found, _)| found == name).map(|(_, content)| content)
}

/// The name and the content of each box in `within`.
pub(super) fn boxes(
    file: &mut (impl Read + Seek),
    within: Range<u64>,
) -> impl Iterator<Item = ([u8; 4], Range<u64>)> {
    let mut start = within.start;
    (0..MAX_PARTS).map_while(move |_| {
        file.seek(SeekFrom::Start(start)).ok()?;
        let (size, name) = (number(file, 4)?, number(file, 4)? as u32);
        let (size, header) = match size {
            0 => (within.end.checked_sub(start)?, 8),
            1 => (number(file, 8)?, 16),
            size => (size, 8),
        };
        let end = start.checked_add(size).filter(|end| size >= header && *end <= within.end)?;
        Some((name.to_be_bytes(), std::mem::replace(&mut start, end) + header..end))
    })
}

/// Reads a big-endian number of up to eight bytes.
pub(super) fn number(file: &mut impl Read, bytes: usize) -> Option<u64> {
    let mut buffer = [0; 8];
    file.read_exact(&mut buffer[8 - bytes..]).ok()?;
    Some(u64::from_be_bytes(buffer))
}
