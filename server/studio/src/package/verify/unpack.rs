//! Reads one entry's data. Nothing is written anywhere, and no more is inflated than was declared.

use std::io::{self, Read, Seek, SeekFrom};

use hermes_studio_policy::Digest;
use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZError, MZFlush, MZStatus};
use sha2::{Digest as _, Sha256};

use super::directory::Entry;
use crate::store::disk::pour;

pub(super) const STORED: u16 = 0;
pub(super) const DEFLATED: u16 = 8;

pub(super) struct Unpacked {
    pub(super) digest: Digest,
    /// Whether the data is exactly one stream, of the size and checksum that the directory states.
    pub(super) is_sound: bool,
    /// Empty unless it was asked for.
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
    let mut sink = |chunk: &[u8]| {
        size += chunk.len() as u64;
        if size > entry.header.size {
            return Err(io::ErrorKind::InvalidData.into());
        }
        sha.update(chunk);
        crc.update(chunk);
        if keep {
            bytes.extend_from_slice(chunk);
        }
        Ok(())
    };
    archive.seek(SeekFrom::Start(data))?;
    let mut packed = archive.take(entry.header.packed);
    let outcome = match entry.header.method {
        STORED => pour(&mut packed, sink).map(drop),
        _ => inflate_all(&mut packed, &mut sink),
    };
    let is_whole = match outcome {
        Err(error) if error.kind() == io::ErrorKind::InvalidData => false,
        outcome => outcome.map(|()| true)?,
    };
    Ok(Unpacked {
        digest: Digest(sha.finalize().into()),
        is_sound: is_whole && size == entry.header.size && entry.has_crc(crc.finalize()),
        bytes,
    })
}

/// Gives `InvalidData` for a stream that is broken, is cut short, or has anything after it.
fn inflate_all(
    packed: &mut impl Read,
    sink: &mut impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<()> {
    let (mut state, mut out) = (InflateState::new_boxed(DataFormat::Raw), vec![0; 64 << 10]);
    let (mut ended, invalid) = (false, || io::Error::from(io::ErrorKind::InvalidData));
    pour(packed, |mut chunk| {
        while !ended {
            let step = inflate(&mut state, chunk, &mut out, MZFlush::None);
            chunk = &chunk[step.bytes_consumed..];
            sink(&out[..step.bytes_written])?;
            match step.status {
                Ok(MZStatus::StreamEnd) => ended = true,
                Ok(_) | Err(MZError::Buf) if step.bytes_consumed + step.bytes_written > 0 => {}
                Ok(_) | Err(MZError::Buf) => break,
                Err(_) => return Err(invalid()),
            }
        }
        chunk.is_empty().then_some(()).ok_or_else(invalid)
    })?;
    ended.then_some(()).ok_or_else(invalid)
}
