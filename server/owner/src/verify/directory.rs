//! A ZIP's directory and headers, read as they are written.
//!
//! General ZIP readers tolerate what a check must see: they merge entries of one name, skip leading
//! bytes, and trust one of an entry's two headers. Field offsets are those of PKWARE's APPNOTE.

use std::io::{self, Read, Seek, SeekFrom};

use hermes_studio_core::disk::At;
use hermes_studio_core::limits;
use hermes_studio_policy::{Code, Refusal, Result};

use super::{ARCHIVE_FILES, within};

const END: &[u8] = b"PK\x05\x06";
const CENTRAL: &[u8] = b"PK\x01\x02";
const LOCAL: &[u8] = b"PK\x03\x04";
const DESCRIPTOR: &[u8] = b"PK\x07\x08";

/// The flag that says that an entry's sizes and checksum follow its data.
const HAS_DESCRIPTOR: u16 = 1 << 3;

/// Extra fields in which archivers keep times and owners, each with its greatest size.
const HARMLESS_EXTRAS: [(u16, usize); 5] =
    [(0x000a, 32), (0x5455, 13), (0x5855, 12), (0x7855, 4), (0x7875, 19)];
const UNICODE_PATH: u16 = 0x7075;

pub(super) struct Directory {
    /// The entries, in the order of their data in the archive.
    pub(super) entries: Vec<Entry>,
    /// Where the directory begins, which is where the last entry must end.
    pub(super) start: u64,
    /// Bytes after the end record and its comment.
    pub(super) trailing: u64,
    pub(super) comment: Vec<u8>,
}

pub(super) struct Entry {
    pub(super) header: Header,
    pub(super) offset: u64,
    /// Unix file type and permissions, or 0.
    pub(super) mode: u32,
}

/// What an entry's two headers both state.
pub(super) struct Header {
    pub(super) name: Vec<u8>,
    pub(super) flags: u16,
    pub(super) method: u16,
    pub(super) crc: u32,
    pub(super) packed: u64,
    pub(super) size: u64,
    /// Whether a comment or an extra field holds something that no archiver needs.
    pub(super) has_hidden_data: bool,
}

/// Where an entry's data starts and where the entry ends, and what its local header showed.
pub(super) struct LocalHeader {
    pub(super) data: u64,
    pub(super) end: u64,
    pub(super) agrees: bool,
    pub(super) has_hidden_data: bool,
}

impl Directory {
    pub(super) fn read(archive: &mut (impl Read + Seek), size: u64) -> Result<Self> {
        let tail_start = size.saturating_sub(22 + 2 * u64::from(u16::MAX));
        let tail = bytes_at(archive, tail_start, size - tail_start).at("the archive")?;
        let is_end = |at: &usize| tail[*at..].starts_with(END);
        let at = (0..tail.len().saturating_sub(21)).rev().find(is_end);
        let at =
            at.ok_or_else(|| broken("it has no directory, so it is cut short or is no ZIP"))?;
        let (end, rest) = tail[at..].split_at(22);
        let (comment, trailing) = (rest.split_at_checked(u16_at(end, 20).into()))
            .ok_or_else(|| broken("its comment is cut short"))?;

        let (count, length, stated) = (u16_at(end, 10), u32_at(end, 12), u32_at(end, 16));
        // Other archivers also write an entry for each folder.
        within(
            "The archive",
            count.into(),
            ARCHIVE_FILES * (limits::FOLDER_DEPTH as u64 + 2),
            "entries",
        )?;
        within("The archive's directory", length.into(), limits::FILE_BYTES, "bytes")?;
        if u32_at(end, 4) != 0 || u16_at(end, 8) != count {
            return Err(broken("it is split in parts, or counts its entries in two ways"));
        }
        let start = (tail_start + at as u64).checked_sub(length.into());
        let (start, shift) = start
            .and_then(|start| Some((start, start.checked_sub(stated.into())?)))
            .ok_or_else(|| broken("its directory is not where it says"))?;

        let listing = bytes_at(archive, start, length.into()).at("the archive")?;
        let mut rest = &listing[..];
        let entries: Option<Vec<_>> = (0..count).map(|_| Entry::take(&mut rest, shift)).collect();
        let mut entries = entries.filter(|_| rest.is_empty()).ok_or_else(|| {
            broken("its directory is damaged, is in ZIP64 form, or has more entries than it counts")
        })?;
        entries.sort_by_key(|entry| entry.offset);
        Ok(Self { entries, start, trailing: trailing.len() as u64, comment: comment.into() })
    }
}

impl Entry {
    /// Parses one record off the directory. `shift` counts bytes put in front of the archive.
    fn take(rest: &mut &[u8], shift: u64) -> Option<Self> {
        let fixed = rest.split_off(..46).filter(|fixed| fixed.starts_with(CENTRAL))?;
        let mut field = |at| rest.split_off(..usize::from(u16_at(fixed, at)));
        let (name, extra, comment) = (field(28)?, field(30)?, field(32)?);
        let mut header = Header::new(&fixed[8..], name, extra);
        header.has_hidden_data |= !comment.is_empty();
        Some(Self {
            header,
            offset: u64::from(u32_at(fixed, 42)) + shift,
            mode: u32_at(fixed, 38) >> 16,
        })
    }

    /// Reads the local header. Returns `None` if there is none where the directory says.
    pub(super) fn local(
        &self,
        archive: &mut (impl Read + Seek),
    ) -> io::Result<Option<LocalHeader>> {
        let fixed = bytes_at(archive, self.offset, 30)?;
        if fixed.len() < 30 || !fixed.starts_with(LOCAL) {
            return Ok(None);
        }
        let name_length = u16_at(&fixed, 26);
        let length = u64::from(name_length) + u64::from(u16_at(&fixed, 28));
        let variable = bytes_at(archive, self.offset + 30, length)?;
        let Some((name, extra)) = variable.split_at_checked(name_length.into()) else {
            return Ok(None);
        };
        let (local, central) = (Header::new(&fixed[6..], name, extra), &self.header);
        let has_descriptor = central.flags & HAS_DESCRIPTOR != 0;
        let mut crc_and_sizes = local.crc_and_sizes().into_iter().zip(central.crc_and_sizes());
        let mut agrees = (&local.name, local.flags, local.method)
            == (&central.name, central.flags, central.method)
            && crc_and_sizes
                .all(|(local, central)| local == central || has_descriptor && local == 0);

        let data = self.offset + 30 + length;
        let mut end = data + central.packed;
        if has_descriptor {
            let after = bytes_at(archive, end, 16)?;
            let crc_and_sizes = after.strip_prefix(DESCRIPTOR).unwrap_or(&after);
            agrees &= crc_and_sizes.len() >= 12
                && [0, 4, 8].map(|at| u64::from(u32_at(crc_and_sizes, at)))
                    == central.crc_and_sizes();
            end += (12 + after.len() - crc_and_sizes.len()) as u64;
        }
        Ok(Some(LocalHeader { data, end, agrees, has_hidden_data: local.has_hidden_data }))
    }
}

impl Header {
    /// `fixed` begins at the flags, from where both kinds of header have the same layout.
    fn new(fixed: &[u8], name: &[u8], extra: &[u8]) -> Self {
        Self {
            name: name.into(),
            flags: u16_at(fixed, 0),
            method: u16_at(fixed, 2),
            crc: u32_at(fixed, 8),
            packed: u32_at(fixed, 12).into(),
            size: u32_at(fixed, 16).into(),
            has_hidden_data: !extras_are_harmless(extra, name),
        }
    }

    fn crc_and_sizes(&self) -> [u64; 3] {
        [self.crc.into(), self.packed, self.size]
    }
}

/// Whether the extra fields hold only times, owners and the entry's own name, each at most once.
/// A Unicode path field that names another file would make unpackers disagree.
fn extras_are_harmless(mut extra: &[u8], name: &[u8]) -> bool {
    let mut seen = Vec::new();
    while let Some((head, rest)) = extra.split_at_checked(4)
        && let Some((data, rest)) = rest.split_at_checked(u16_at(head, 2).into())
    {
        let id = u16_at(head, 0);
        let fits = |&(known, max_size): &(u16, usize)| known == id && data.len() <= max_size;
        let is_same_name = id == UNICODE_PATH && data.get(5..) == Some(name);
        if seen.contains(&id) || !(is_same_name || HARMLESS_EXTRAS.iter().any(fits)) {
            return false;
        }
        seen.push(id);
        extra = rest;
    }
    extra.is_empty()
}

/// Reads `length` bytes, or fewer if the archive ends.
fn bytes_at(archive: &mut (impl Read + Seek), at: u64, length: u64) -> io::Result<Vec<u8>> {
    archive.seek(SeekFrom::Start(at))?;
    let mut bytes = Vec::new();
    archive.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn u16_at(bytes: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([bytes[at], bytes[at + 1]])
}

fn u32_at(bytes: &[u8], at: usize) -> u32 {
    u32::from(u16_at(bytes, at)) | u32::from(u16_at(bytes, at + 2)) << 16
}

fn broken(cause: &str) -> Refusal {
    let message = format!("The archive cannot be read: {cause}.");
    Refusal::new(Code::Corrupt, message, "Get the package again from its sender.")
}
