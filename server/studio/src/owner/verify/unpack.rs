//! Reads one entry's data. Nothing is written anywhere, and no more is inflated than was declared.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom};

use flate2::bufread::DeflateDecoder;
use hermes_studio_policy::Digest;
use sha2::{Digest as _, Sha256};

use super::directory::Entry;
use crate::disk::pour;

pub(super) const STORED: u16 = 0;
pub(super) const DEFLATED: u16 = 8;

/// The errors for data that is longer than declared, is not a deflate stream, or is cut short.
const DAMAGED: [ErrorKind; 3] =
    [ErrorKind::InvalidData, ErrorKind::InvalidInput, ErrorKind::UnexpectedEof];

pub(super) struct Unpacked {
    pub(super) digest: Digest,
    /// Whether the data is exactly one stream, of the size and checksum that the directory states.
    pub(super) is_intact: bool,
    /// The entry's content if `keep` was set, and otherwise empty.
    pub(super) bytes: Vec<u8>,
}

pub(super) fn unpack(
    archive: &mut (impl Read + Seek),
    entry: &Entry,
    data: u64,
    keep: bool,
) -> io::Result<Unpacked> {
    let (mut sha, mut crc) = (Sha256::new(), crc32fast::Hasher::new());
    let (mut size, mut bytes) = (0, Vec::new());
    let sink = |chunk: &[u8]| {
        size += chunk.len() as u64;
        if size > entry.header.size {
            return Err(ErrorKind::InvalidData.into());
        }
        sha.update(chunk);
        crc.update(chunk);
        if keep {
            bytes.extend_from_slice(chunk);
        }
        Ok(())
    };
    archive.seek(SeekFrom::Start(data))?;
    let mut packed = BufReader::new(archive.take(entry.header.packed));
    let outcome = match entry.header.method {
        STORED => pour(&mut packed, sink),
        _ => pour(&mut DeflateDecoder::new(&mut packed), sink),
    };
    let is_whole = match outcome {
        Ok(_) => packed.fill_buf()?.is_empty(),
        Err(error) if DAMAGED.contains(&error.kind()) => false,
        Err(error) => return Err(error),
    };
    Ok(Unpacked {
        digest: Digest(sha.finalize().into()),
        is_intact: is_whole && size == entry.header.size && crc.finalize() == entry.header.crc,
        bytes,
    })
}

#[cfg(test)]
mod tests {
    use super::super::directory::Header;
    use super::*;

    fn is_intact(stream: &[u8]) -> bool {
        let header = Header {
            name: b"a".into(),
            flags: 0,
            method: DEFLATED,
            crc: crc32fast::hash(b"text"),
            packed: stream.len() as u64,
            size: 4,
            has_hidden_data: false,
        };
        let entry = Entry { header, offset: 0, mode: 0 };
        unpack(&mut io::Cursor::new(stream), &entry, 0, false).unwrap().is_intact
    }

    #[test]
    fn the_data_must_be_exactly_one_whole_stream() {
        // One uncompressed block, whose first byte says whether it is the last.
        assert!(is_intact(b"\x01\x04\0\xfb\xfftext"));
        assert!(!is_intact(b"\x01\x04\0\xfb\xfftext and hidden data"));
        assert!(!is_intact(b"\x00\x04\0\xfb\xfftext"));
        assert!(!is_intact(b"\x00\x04\0\xfb\xfftext\x07"));
    }
}
