//! What every cleaner works with: bounded reads of the file, and the edits so far.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom};
use std::ops::Range;

use hermes_studio_policy::egress::hidden::Hidden;

use super::edits::Edit;
use super::{Cleaning, giveaways};
use crate::limits;

/// How much of a dropped part is read, to say what it was.
const NAMING_BYTES: u64 = 64 << 10;
/// So many bytes of metadata count as one part.
pub(super) const PART_BYTES: u64 = 128;

pub(super) trait Source: Read + Seek {}
impl<T: Read + Seek> Source for T {}

pub(super) struct Scan<'a> {
    file: BufReader<&'a mut dyn Source>,
    /// Where `file` is, if that is known.
    position: Option<u64>,
    pub(super) size: u64,
    pub(super) cleaning: Cleaning,
    pub(super) parts: u64,
    held: usize,
}

/// What is left of a piece of metadata once it is filtered.
pub(super) struct Filtered {
    pub(super) bytes: Vec<u8>,
    /// Whether any field is left.
    pub(super) has_fields: bool,
}

/// The error of a file that is damaged or strange.
pub(super) fn strange() -> io::Error {
    ErrorKind::InvalidData.into()
}

pub(super) fn require(is_sound: bool) -> io::Result<()> {
    if is_sound { Ok(()) } else { Err(strange()) }
}

/// Takes `count` bytes off the front.
pub(super) fn take<'a>(bytes: &mut &'a [u8], count: usize) -> io::Result<&'a [u8]> {
    bytes.split_off(..count).ok_or_else(strange)
}

/// Takes a big-endian number of up to eight bytes off the front.
pub(super) fn number(bytes: &mut &[u8], width: usize) -> io::Result<u64> {
    require(width <= 8)?;
    Ok(take(bytes, width)?.iter().fold(0, |sum, byte| sum << 8 | u64::from(*byte)))
}

impl<'a> Scan<'a> {
    pub(super) fn new(file: &'a mut dyn Source) -> io::Result<Self> {
        let size = file.seek(SeekFrom::End(0))?;
        let file = BufReader::with_capacity(32 << 10, file);
        Ok(Self { file, position: None, size, cleaning: Cleaning::default(), parts: 0, held: 0 })
    }

    /// Counts parts of the file, so that a crafted one cannot cost much time or memory.
    pub(super) fn count(&mut self, parts: u64) -> io::Result<()> {
        self.parts = self.parts.saturating_add(parts);
        require(self.parts <= limits::MEDIA_PARTS)
    }

    /// The file, for a reader that moves about in it.
    pub(super) fn file(&mut self) -> &mut (impl Read + Seek + use<'a>) {
        self.position = None;
        &mut self.file
    }

    /// At least one byte, from `at` on.
    pub(super) fn some_at(&mut self, at: u64) -> io::Result<&[u8]> {
        require(at < self.size)?;
        match self.position.replace(at) {
            Some(position) => self.file.seek_relative(at as i64 - position as i64)?,
            None => drop(self.file.seek(SeekFrom::Start(at))?),
        }
        let bytes = self.file.fill_buf()?;
        require(!bytes.is_empty()).map(|()| bytes)
    }

    pub(super) fn read(&mut self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let length = range.end.checked_sub(range.start).ok_or_else(strange)?;
        require(length <= limits::METADATA_BYTES)?;
        self.count(1 + length / PART_BYTES)?;
        let (length, mut bytes) = (length as usize, Vec::with_capacity(length as usize));
        while bytes.len() < length {
            let some = self.some_at(range.start + bytes.len() as u64)?;
            bytes.extend(&some[..some.len().min(length - bytes.len())]);
        }
        Ok(bytes)
    }

    /// The first bytes of `range`.
    pub(super) fn start_of(&mut self, range: Range<u64>, most: u64) -> io::Result<Vec<u8>> {
        self.read(range.start..range.end.min(range.start.saturating_add(most)))
    }

    pub(super) fn is_zero(&mut self, mut range: Range<u64>) -> io::Result<bool> {
        while !range.is_empty() {
            let some = self.some_at(range.start)?;
            if some.iter().take((range.end - range.start) as usize).any(|byte| *byte != 0) {
                return Ok(false);
            }
            range.start += some.len() as u64;
        }
        Ok(true)
    }

    pub(super) fn note(&mut self, removed: impl IntoIterator<Item = Hidden>) {
        self.cleaning.found.removed.extend(removed);
    }

    /// Notes the removal of a part by what it gives away, or else as `otherwise`.
    pub(super) fn note_bytes(&mut self, bytes: &[u8], otherwise: Hidden) {
        let kinds = giveaways::in_dropped(&bytes[..bytes.len().min(NAMING_BYTES as usize)]);
        self.note(kinds.is_empty().then_some(otherwise));
        self.note(kinds);
    }

    pub(super) fn note_part(&mut self, part: Range<u64>, otherwise: Hidden) -> io::Result<()> {
        self.start_of(part, NAMING_BYTES).map(|bytes| self.note_bytes(&bytes, otherwise))
    }

    /// Content Credentials are signed, so nothing can be taken out of them.
    pub(super) fn check_credentials(&mut self, part: Range<u64>) -> io::Result<()> {
        let bytes = self.read(part)?;
        self.cleaning.found.stuck.extend(giveaways::in_bytes(&bytes));
        Ok(())
    }

    pub(super) fn replace(&mut self, range: Range<u64>, bytes: Vec<u8>) -> io::Result<()> {
        self.edit(Edit { range, bytes, zeros: 0 })
    }

    /// Writes `bytes` at the start of `range`, and zeros over the rest of it.
    pub(super) fn overwrite(&mut self, range: Range<u64>, bytes: Vec<u8>) -> io::Result<()> {
        let zeros = (range.end - range.start).checked_sub(bytes.len() as u64);
        self.edit(Edit { range, bytes, zeros: zeros.ok_or_else(strange)? })
    }

    /// Cuts off what follows the picture's end.
    pub(super) fn end_at(&mut self, end: u64) -> io::Result<()> {
        self.note((end < self.size).then_some(Hidden::Trailer));
        self.replace(end..self.size, Vec::new())
    }

    fn edit(&mut self, mut edit: Edit) -> io::Result<()> {
        let length = edit.bytes.iter().rposition(|byte| *byte != 0).map_or(0, |at| at + 1);
        edit.zeros += (edit.bytes.len() - length) as u64;
        edit.bytes.truncate(length);
        edit.bytes.shrink_to_fit();
        self.held += size_of::<Edit>() + length;
        self.cleaning.edits.0.extend((!edit.range.is_empty()).then_some(edit));
        require(self.held <= limits::CLEANING_BYTES)
    }
}
