//! EXIF, which has the structure of a TIFF file: folders of fields.

use std::io::{self, Cursor, ErrorKind};
use std::ops::Range;

use hermes_studio_policy::egress::hidden::Hidden;
use hermes_studio_policy::egress::keep;

use super::giveaways;
use super::scan::{Filtered, Scan, require, strange};

pub(super) const START: &[u8] = b"Exif\0\0";
const EXIF_FOLDER: u16 = 0x8769;
const GPS_FOLDER: u16 = 0x8825;
const INTEROP_FOLDER: u16 = 0xa005;
/// The maker, the model, the maker's note, the owner, and the numbers of the body and the lens.
const DEVICE: [u16; 8] = [0x010f, 0x0110, 0x927c, 0xa430, 0xa431, 0xa433, 0xa434, 0xa435];
/// The fields that generators write in. The last two are XMP and Windows' comment.
const TEXTS: [u16; 7] = [0x9286, 0x010e, 0x010f, 0x0110, 0x927c, 700, 0x9c9c];
/// The most of such a field that is searched.
const TEXT_BYTES: u64 = 64 << 10;

struct Tiff<'a, 'b> {
    scan: &'a mut Scan<'b>,
    is_big_endian: bool,
}

struct Field {
    tag: u16,
    entry: Vec<u8>,
    /// Its last four bytes, which for a folder say where it is.
    offset: u64,
    value: Range<u64>,
}

/// The same length of EXIF, in which all but the kept fields is zero. `outer` is told what went.
pub(super) fn filter(outer: &mut Scan<'_>, bytes: &[u8]) -> io::Result<Filtered> {
    let skipped = if bytes.starts_with(START) { START.len() } else { 0 };
    let (mut source, mut out) = (Cursor::new(&bytes[skipped..]), vec![0; bytes.len()]);
    let mut scan = Scan::new(&mut source)?;
    let (mut tiff, first) = Tiff::open(&mut scan)?;
    let has_fields = tiff.copy_kept(first, &[EXIF_FOLDER, INTEROP_FOLDER], &mut out[skipped..])?;
    outer.count(scan.parts)?;
    out[..skipped + 8].copy_from_slice(&bytes[..skipped + 8]);
    if out != bytes {
        let removed = scan.cleaning.found.removed;
        outer.note(removed.is_empty().then_some(Hidden::Metadata));
        outer.note(removed);
    }
    Ok(Filtered { bytes: out, has_fields })
}

/// Finds a position or a workflow in a TIFF structure that cannot be cleaned.
pub(super) fn check(scan: &mut Scan<'_>) -> io::Result<()> {
    let (mut tiff, first) = Tiff::open(scan)?;
    let (mut folders, mut kinds) = (vec![first], Vec::new());
    // Each page of a TIFF has a folder. A loop of them runs into the limit on parts.
    while let Some(at) = folders.pop() {
        let (fields, next) = tiff.folder(at)?;
        for field in fields {
            folders.extend((field.tag == EXIF_FOLDER).then_some(field.offset));
            kinds.extend(lenient(tiff.gives_away(&field))?);
        }
        tiff.scan.cleaning.found.stuck.extend(kinds.drain(..));
        folders.extend((next > 0 && next < tiff.scan.size).then_some(next));
    }
    Ok(())
}

/// Cameras write faulty offsets. What cannot be found by one is not kept, and says nothing.
pub(super) fn lenient<T: Default>(outcome: io::Result<T>) -> io::Result<T> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::InvalidData => Ok(T::default()),
        outcome => outcome,
    }
}

impl<'a, 'b> Tiff<'a, 'b> {
    /// Also gives the offset of the first folder.
    fn open(scan: &'a mut Scan<'b>) -> io::Result<(Self, u64)> {
        let header = scan.read(0..8)?;
        require(header.starts_with(b"MM\0*") || header.starts_with(b"II*\0"))?;
        let tiff = Self { scan, is_big_endian: header[0] == b'M' };
        let first = tiff.number(&header[4..]);
        Ok((tiff, first))
    }

    fn number(&self, bytes: &[u8]) -> u64 {
        let add = |sum: u64, byte: &u8| sum << 8 | u64::from(*byte);
        if self.is_big_endian { bytes.iter().fold(0, add) } else { bytes.iter().rfold(0, add) }
    }

    /// A folder's fields, and the offset of the next one or 0.
    fn folder(&mut self, at: u64) -> io::Result<(Vec<Field>, u64)> {
        let count = self.scan.read(at..at + 2)?;
        let count = self.number(&count);
        self.scan.count(16 + count)?;
        let end = at + 2 + 12 * count;
        let (entries, next) =
            (self.scan.read(at + 2..end)?, lenient(self.scan.read(end..end + 4))?);
        let field = |(entry, at): (&[u8], u64)| {
            let width = match self.number(&entry[2..4]) {
                3 | 8 => 2,
                4 | 9 | 11 | 13 => 4,
                5 | 10 | 12 => 8,
                _ => 1,
            };
            let (length, offset) = (width * self.number(&entry[4..8]), self.number(&entry[8..]));
            let start = if length <= 4 { at + 8 } else { offset };
            let tag = self.number(&entry[..2]) as u16;
            Field { tag, entry: entry.into(), offset, value: start..start + length }
        };
        let fields = entries.chunks(12).zip((at + 2..).step_by(12)).map(field).collect();
        Ok((fields, self.number(&next)))
    }

    /// Copies what is kept of a folder to the same place in `out`. `inner` has the tags that lead
    /// to the folders below it. True if a field is kept.
    fn copy_kept(&mut self, at: u64, inner: &[u16], out: &mut [u8]) -> io::Result<bool> {
        let (fields, next) = self.folder(at)?;
        self.scan.note((next > 0).then_some(Hidden::Thumbnail));
        let (kept, mut entries) =
            (if inner.is_empty() { keep::EXIF_INTEROP } else { keep::EXIF }, Vec::new());
        for field in fields {
            let Range { start, end } = field.value;
            if inner.first() == Some(&field.tag) {
                if lenient(self.copy_kept(field.offset, &inner[1..], out))? {
                    entries.extend(field.entry);
                }
            } else if kept.contains(&field.tag) && end <= self.scan.size {
                if end - start > 4 {
                    out[start as usize..end as usize].copy_from_slice(&self.scan.read(start..end)?);
                }
                entries.extend(field.entry);
            } else {
                let mut kinds = lenient(self.gives_away(&field))?;
                if kinds.is_empty() {
                    let is_device = DEVICE.contains(&field.tag);
                    kinds.push(if is_device { Hidden::Device } else { Hidden::Metadata });
                }
                self.scan.note(kinds);
            }
        }
        let count = (entries.len() / 12) as u16;
        let count = if self.is_big_endian { count.to_be_bytes() } else { count.to_le_bytes() };
        let folder = [&count[..], &entries].concat();
        let place = out.get_mut(at as usize..at as usize + folder.len()).ok_or_else(strange)?;
        place.copy_from_slice(&folder);
        Ok(!entries.is_empty())
    }

    fn gives_away(&mut self, field: &Field) -> io::Result<Vec<Hidden>> {
        if TEXTS.contains(&field.tag) {
            let text = self.scan.start_of(field.value.clone(), TEXT_BYTES)?;
            return Ok(Vec::from_iter(giveaways::in_bytes(&text)));
        }
        if field.tag == GPS_FOLDER {
            // The latitude and the longitude. A phone that was told not to record them writes zeros.
            for field in
                self.folder(field.offset)?.0.into_iter().filter(|it| matches!(it.tag, 2 | 4))
            {
                let fractions = self.scan.start_of(field.value, 24)?;
                if fractions.chunks(4).step_by(2).any(|top| top != [0; 4]) {
                    return Ok(vec![Hidden::Location]);
                }
            }
        }
        Ok(Vec::new())
    }
}
