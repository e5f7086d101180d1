//! Formats that are not cleaned, but searched for a position or a workflow.

use std::collections::BTreeSet;
use std::io::{self, Cursor, Read, Seek};

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use hermes_studio_policy::egress::hidden::Hidden;
use memchr::memmem;

use super::scan::Scan;
use super::{exif, giveaways};
use crate::limits;

/// How much is searched at a time.
const WINDOW_BYTES: u64 = 1 << 20;
/// How much two windows share. A JPEG's metadata fits in it.
const OVERLAP_BYTES: usize = 64 << 10;
/// How many bytes at each end of a file are searched for a comment.
const COMMENT_BYTES: usize = 32 << 10;
/// What comes before a file that is embedded in an SVG or a page.
const EMBEDDED: &[u8] = b";base64,";

pub(super) fn check(scan: &mut Scan<'_>) -> io::Result<()> {
    if matches!(&scan.start_of(0..scan.size, 4)?[..], b"MM\0*" | b"II*\0") {
        exif::check(scan)?;
    }
    scan.file().rewind()?;
    let found = search(scan.file(), &mut 0)?;
    scan.cleaning.found.stuck.extend(found);
    Ok(())
}

/// EXIF, XMP and PNG's texts are found anywhere by how they start, so a photo inside a PDF counts.
/// Comments and tags of other kinds are found near the ends, by what they say.
/// `parts` counts the work done, in embedded files too.
pub(super) fn search(file: &mut dyn Read, parts: &mut u64) -> io::Result<BTreeSet<Hidden>> {
    let (mut found, mut is_first) = (BTreeSet::new(), true);
    let last = windows(file, |bytes| {
        if std::mem::take(&mut is_first) {
            found.extend(giveaways::in_bytes(&bytes[..bytes.len().min(COMMENT_BYTES)]));
        }
        let mut rest = bytes;
        while let Some(start) = memmem::find(rest, b"<rdf:") {
            let end =
                memmem::find(&rest[start..], b"</rdf:RDF>").map_or(rest.len(), |it| start + it);
            found.extend(giveaways::in_bytes(&rest[start..end]));
            rest = &rest[end..];
        }
        for at in memmem::find_iter(bytes, exif::START) {
            if *parts > limits::MEDIA_PARTS {
                found.insert(Hidden::Unreadable);
                break;
            }
            let piece = &bytes[at + exif::START.len()..];
            let mut piece = Cursor::new(&piece[..piece.len().min(OVERLAP_BYTES)]);
            if let Ok(mut scan) = Scan::new(&mut piece) {
                // Six bytes can be there by chance, so what does not parse is not damage.
                let _ = exif::check(&mut scan);
                *parts += 16 + scan.parts;
                found.extend(scan.cleaning.found.stuck);
            }
        }
        for at in [b"tEXt", b"zTXt", b"iTXt"].iter().flat_map(|it| memmem::find_iter(bytes, it)) {
            let key =
                Vec::from_iter(bytes[at + 4..].iter().copied().take(80).take_while(|it| *it != 0));
            found.extend(giveaways::is_generator_key(&key).then_some(Hidden::Workflow));
        }
        for at in memmem::find_iter(bytes, EMBEDDED) {
            let inner = decoded(&bytes[at + EMBEDDED.len()..]);
            found.extend(search(&mut &inner[..], parts).into_iter().flatten());
        }
    })?;
    found.extend(giveaways::in_bytes(&last[last.len().saturating_sub(COMMENT_BYTES)..]));
    Ok(found)
}

/// The Base64 that `text` starts with. Editors wrap it with spaces or entities such as `&#10;`.
fn decoded(text: &[u8]) -> Vec<u8> {
    let (mut digits, mut in_entity) = (Vec::new(), false);
    for &byte in text {
        match byte {
            b'&' => in_entity = true,
            b';' if in_entity => in_entity = false,
            b'#' | b'x' | b'0'..=b'9' | b'A'..=b'F' | b'a'..=b'f' if in_entity => {}
            b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'+' | b'/' => digits.push(byte),
            _ if byte.is_ascii_whitespace() => {}
            _ => break,
        }
    }
    BASE64_STANDARD_NO_PAD.decode(&digits[..digits.len() / 4 * 4]).unwrap_or_default()
}

/// Shows `look` the whole stream in overlapping windows, and gives its last bytes.
pub(super) fn windows(mut file: impl Read, mut look: impl FnMut(&[u8])) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    while file.by_ref().take(WINDOW_BYTES).read_to_end(&mut bytes)? > 0 {
        look(&bytes);
        bytes.drain(..bytes.len().saturating_sub(OVERLAP_BYTES));
    }
    Ok(bytes)
}
