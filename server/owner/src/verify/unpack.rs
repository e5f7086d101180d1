//! Reads one entry's data. Nothing is written anywhere, and no more is inflated than was declared.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};

use flate2::CrcReader;
use flate2::bufread::DeflateDecoder;
use hermes_studio_core::hash;
use hermes_studio_policy::Digest;

use super::directory::Entry;

pub(super) const STORED: u16 = 0;
pub(super) const DEFLATED: u16 = 8;

/// The errors for data that is not a deflate stream, or is cut short.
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
    archive.seek(SeekFrom::Start(data))?;
    let mut packed = BufReader::new(archive.take(entry.header.packed));
    let content: Box<dyn Read + '_> = match entry.header.method {
        STORED => Box::new(&mut packed),
        _ => Box::new(DeflateDecoder::new(&mut packed)),
    };
    // One byte more than was declared is enough to show that there is more.
    let mut content = CrcReader::new(content.take(entry.header.size + 1));
    let (mut bytes, mut nowhere) = (Vec::new(), io::sink());
    let sink: &mut dyn Write = if keep { &mut bytes } else { &mut nowhere };
    let (digest, size) = match hash::copy(&mut content, sink) {
        Ok((digest, size)) if size <= entry.header.size => (digest, size),
        Err(error) if !DAMAGED.contains(&error.kind()) => return Err(error),
        _ => return Ok(Unpacked { digest: hash::of(""), is_intact: false, bytes: Vec::new() }),
    };
    let is_as_stated = (size, content.crc().sum()) == (entry.header.size, entry.header.crc);
    drop(content);
    Ok(Unpacked { digest, is_intact: is_as_stated && packed.fill_buf()?.is_empty(), bytes })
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
            crc: 0x3b8b_a7c7,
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
