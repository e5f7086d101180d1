//! XMP and IPTC, the two kinds of description that any format can carry.

use std::io;
use std::ops::Range;

use hermes_studio_policy::egress::hidden::Hidden;
use hermes_studio_policy::egress::keep::{self, Names};
use memchr::{memchr, memmem};

use super::scan::{Filtered, Scan, number, take};

/// The elements around XMP's properties, and the attributes that they need.
const FRAME: Names = Names("x:xmpmeta,x:xapmeta,rdf:RDF,rdf:Description,x:xmptk,xmlns:");
/// How the Photoshop resource that holds IPTC starts.
const IPTC_RESOURCE: &[u8] = b"8BIM\x04\x04";

/// The same length of XMP, with spaces in the place of all but the kept properties. XMP that is
/// malformed keeps nothing.
pub(super) fn filter(scan: &mut Scan<'_>, packet: &[u8]) -> Filtered {
    let mut bytes = vec![b' '; packet.len()];
    let has_fields = copy_kept(packet, &mut bytes).unwrap_or_else(|| {
        bytes.fill(b' ');
        false
    });
    if bytes != packet {
        scan.note_bytes(packet, Hidden::Metadata);
    }
    Filtered { bytes, has_fields }
}

fn is_among(names: Names, name: &[u8]) -> bool {
    let (prefix, local) = name.split_at(memchr(b':', name).map_or(0, |at| at + 1));
    [name, prefix, local].iter().any(|it| names.has(it))
}

fn copy_kept(xml: &[u8], out: &mut [u8]) -> Option<bool> {
    let mut copy = |range: Range<usize>| out[range.clone()].copy_from_slice(&xml[range]);
    // Where the open property starts, if it is kept, and how many elements are open in it.
    let (mut at, mut kept_from, mut depth, mut has_fields) = (0, None, 0_usize, false);
    while let Some(&byte) = xml.get(at) {
        let (start, rest) = (at, &xml[at..]);
        let past = |end: &[u8]| memmem::find(rest, end).map(|it| start + it + end.len());
        if byte != b'<' {
            at += 1;
            if depth == 0 && (byte.is_ascii_whitespace() || byte == 0) {
                copy(start..at);
            }
        } else if rest.starts_with(b"<?xpacket") {
            at = past(b"?>")?;
            copy(start..at);
        } else if rest.starts_with(b"<![CDATA[") {
            at = past(b"]]>")?;
        } else if rest.starts_with(b"<!") || rest.starts_with(b"<?") {
            at = past(if rest.starts_with(b"<!--") { b"-->" } else { b">" })?;
        } else {
            let Tag { name, attributes, end } = Tag::at(xml, start)?;
            at = end;
            if depth == 0 && FRAME.has(name) {
                let mut from = start;
                for (name, range) in attributes {
                    let is_kept = is_among(keep::XMP, name);
                    let is_empty_about = name == b"rdf:about" && range.len() == name.len() + 3;
                    has_fields |= is_kept;
                    if !(is_kept || is_empty_about || is_among(FRAME, name)) {
                        copy(from..range.start);
                        from = range.end;
                    }
                }
                copy(from..end);
                continue;
            }
            if depth == 0 {
                kept_from = is_among(keep::XMP, name).then_some(start);
            }
            depth = match rest[1] {
                b'/' => depth.checked_sub(1)?,
                _ => depth + usize::from(xml[end - 2] != b'/'),
            };
            if let (0, Some(from)) = (depth, kept_from) {
                copy(from..end);
                has_fields = true;
            }
        }
    }
    (depth == 0).then_some(has_fields)
}

/// An opening or closing tag, with the places of its attributes.
struct Tag<'a> {
    name: &'a [u8],
    attributes: Vec<(&'a [u8], Range<usize>)>,
    end: usize,
}

impl<'a> Tag<'a> {
    fn at(xml: &'a [u8], start: usize) -> Option<Self> {
        let find = |from, is: fn(&u8) -> bool| Some(from + xml.get(from..)?.iter().position(is)?);
        let from = start + 1 + usize::from(xml.get(start + 1) == Some(&b'/'));
        let mut at = find(from, |byte| byte.is_ascii_whitespace() || b"/>".contains(byte))?;
        let (name, mut attributes) = (&xml[from..at], Vec::new());
        while attributes.len() < 10_000 {
            let from = find(at, |byte| !byte.is_ascii_whitespace() && *byte != b'/')?;
            if xml[from] == b'>' {
                return Some(Self { name, attributes, end: from + 1 });
            }
            let equals = find(from, |byte| *byte == b'=')?;
            let quote = find(equals, |byte| b"\"'".contains(byte))?;
            at = quote + 2 + memchr(xml[quote], &xml[quote + 1..])?;
            attributes.push((xml[from..equals].trim_ascii(), from..at));
        }
        None
    }
}

/// Photoshop's resources, cut down to the kept fields of IPTC.
pub(super) fn filter_iptc(scan: &mut Scan<'_>, resources: &[u8]) -> Filtered {
    let is_bare = resources.starts_with(b"\x1c");
    let found = memmem::find(resources, IPTC_RESOURCE).map(|at| &resources[at..]);
    let mut fields = Vec::new();
    // What was read before a fault is still kept.
    let _ = match found.filter(|_| !is_bare) {
        Some(resource) => iptc_in(resource).and_then(|it| kept_fields(it, &mut fields)),
        None => kept_fields(resources, &mut fields),
    };
    let length = (fields.len() as u32).to_be_bytes();
    let padding = &[0][..fields.len() % 2];
    let wrapped = [IPTC_RESOURCE, &[0, 0], &length, &fields, padding].concat();
    let (has_fields, bytes) = (!fields.is_empty(), if is_bare { fields } else { wrapped });
    scan.note((bytes != resources).then_some(Hidden::Metadata));
    Filtered { bytes, has_fields }
}

fn iptc_in(mut resource: &[u8]) -> io::Result<&[u8]> {
    take(&mut resource, IPTC_RESOURCE.len())?;
    let name = number(&mut resource, 1)? as usize;
    take(&mut resource, name | 1)?;
    let length = number(&mut resource, 4)? as usize;
    take(&mut resource, length)
}

fn kept_fields(mut iptc: &[u8], out: &mut Vec<u8>) -> io::Result<()> {
    while let [0x1c, record, field, high, low, ..] = *iptc {
        let whole = take(&mut iptc, 5 + usize::from(u16::from_be_bytes([high, low])))?;
        if keep::IPTC.contains(&[record, field]) {
            out.extend(whole);
        }
    }
    Ok(())
}
