//! MP4, MOV, HEIC and AVIF: trees of boxes that point into the file by offset. So nothing moves: a
//! dropped box becomes a `free` box of zeros, and data that nothing kept points to becomes zeros.

use std::io;
use std::ops::Range;

use hermes_studio_policy::egress::hidden::Hidden;
use hermes_studio_policy::egress::keep::{self, Names};

use super::exif::lenient;
use super::scan::{Scan, number, require, strange};
use super::{giveaways, items, tags, tracks, xmp};

const XMP_BOX: u128 = 0xbe7acfcb_97a9_42e8_9c71_999491e3afac;
pub(super) const PADDING: Names = Names("free,skip,wide");
/// How deep boxes may be nested. Real files stay under six.
const DEPTH: usize = 8;
/// The most boxes side by side.
const SIBLINGS: usize = 50_000;

#[derive(Clone)]
pub(super) struct Atom {
    pub(super) name: [u8; 4],
    pub(super) start: u64,
    pub(super) body: Range<u64>,
}

/// Where the file's pictures and sound are.
#[derive(Default)]
pub(super) struct Data {
    /// The boxes that hold data.
    pub(super) stores: Vec<Range<u64>>,
    /// What the kept tracks and items point to.
    pub(super) used: Vec<Range<u64>>,
    /// The starts of chunks whose length is not known. Each runs up to whatever comes next.
    pub(super) open_ended: Vec<u64>,
    /// The starts of the dropped tracks' chunks.
    pub(super) dropped: Vec<u64>,
    pub(super) has_header: bool,
    /// Whether a track or an item was dropped.
    pub(super) has_loss: bool,
}

pub(super) fn clean(scan: &mut Scan<'_>) -> io::Result<()> {
    let (top, end) = row(scan, 0..scan.size)?;
    // A box of the video that is cut short is damage. Anything else there is a trailer.
    let rest = scan.start_of(end..scan.size, 8)?;
    require(!Names("mdat,moov,moof,meta").has(rest.get(4..).unwrap_or_default()))?;
    let mut data = Data::default();
    data.stores.extend(top.iter().filter(|it| it.name == *b"mdat").map(|it| it.body.clone()));
    walk(scan, &top, &mut data, 0)?;
    require(data.has_header)?;
    match top.iter().any(|it| it.name == *b"moof") {
        // Fragments say where their own data is, so a track's data cannot be told from the header.
        true => require(!data.has_loss)?,
        false => blank_unused(scan, data)?,
    }
    scan.end_at(end)
}

/// The boxes at the start of `within`, and where the last ends.
fn row(scan: &mut Scan<'_>, within: Range<u64>) -> io::Result<(Vec<Atom>, u64)> {
    let (mut atoms, mut start) = (Vec::new(), within.start);
    while let [a, b, c, d, e, f, g, h, ref long @ ..] = scan.start_of(start..within.end, 16)?[..] {
        let (name, room) = ([e, f, g, h], within.end - start);
        let (size, header) = match u32::from_be_bytes([a, b, c, d]) {
            0 if name != [0; 4] => (room, 8),
            1 => (lenient(number(&mut &*long, 8))?, 16),
            size => (size.into(), 8),
        };
        if size < header || size > room {
            break;
        }
        require(atoms.len() < SIBLINGS)?;
        atoms.push(Atom { name, start, body: start + header..start + size });
        start += size;
    }
    Ok((atoms, start))
}

/// The boxes that fill `within`. QuickTime may end them with zeros.
pub(super) fn children(scan: &mut Scan<'_>, within: Range<u64>) -> io::Result<Vec<Atom>> {
    let (atoms, end) = row(scan, within.clone())?;
    require(scan.is_zero(end..within.end)?).map(|()| atoms)
}

pub(super) fn find<'a>(atoms: &'a [Atom], name: &[u8; 4]) -> io::Result<&'a Atom> {
    atoms.iter().find(|atom| atom.name == *name).ok_or_else(strange)
}

/// What the `hdlr` among these boxes says that they are.
pub(super) fn handler(scan: &mut Scan<'_>, atoms: &[Atom]) -> io::Result<Vec<u8>> {
    let start = scan.start_of(find(atoms, b"hdlr")?.body.clone(), 12)?;
    Ok(start.get(8..).unwrap_or_default().into())
}

fn walk(scan: &mut Scan<'_>, atoms: &[Atom], data: &mut Data, depth: usize) -> io::Result<()> {
    require(depth < DEPTH)?;
    for atom in atoms {
        let body = atom.body.clone();
        data.has_header |= atom.name == *b"mvhd";
        match &atom.name {
            b"trak" if !tracks::is_kept(scan, atom, data)? => {
                data.has_loss = true;
                free(scan, atom)?;
            }
            b"moov" | b"trak" | b"mdia" | b"minf" | b"udta" | b"moof" | b"traf" => {
                let inner = children(scan, body)?;
                walk(scan, &inner, data, depth + 1)?;
            }
            b"meta" => {
                // QuickTime's has no version before its boxes.
                let skipped =
                    if scan.start_of(body.clone(), 8)?.ends_with(b"hdlr") { 0 } else { 4 };
                let inner = lenient(children(scan, body.start + skipped..body.end))?;
                if lenient(handler(scan, &inner))? == b"pict" {
                    items::clean(scan, &inner, data)?;
                    walk(scan, &inner, data, depth + 1)?;
                } else {
                    tags::clean(scan, atom, &inner)?;
                }
            }
            b"XMP_" => xmp_box(scan, atom, body)?,
            b"uuid" => match scan.start_of(body.clone(), 16)?.try_into().map(u128::from_be_bytes) {
                Ok(XMP_BOX) => xmp_box(scan, atom, body.start + 16..body.end)?,
                Ok(keep::CREDENTIALS_BOX) => scan.check_credentials(body)?,
                Ok(keep::SPHERICAL_BOX) => {}
                _ => drop_box(scan, atom)?,
            },
            // An encrypted file cannot be checked, and would not play without these.
            b"pssh" | b"senc" => return Err(strange()),
            name if keep::BOXES.has(name) => {}
            b"\xa9swr"
                if giveaways::is_ffmpeg(
                    &scan.start_of(body.start + 4..body.end.max(body.start + 4), 64)?,
                ) => {}
            name if PADDING.has(name) && is_padding(scan, atom)? => {}
            _ => drop_box(scan, atom)?,
        }
    }
    Ok(())
}

/// Whether a box holds only zeros, or the spare header of `mdat` that QuickTime leaves in `wide`.
pub(super) fn is_padding(scan: &mut Scan<'_>, atom: &Atom) -> io::Result<bool> {
    Ok(scan.is_zero(atom.body.clone())? || scan.start_of(atom.body.clone(), 9)? == b"\0\0\0\0mdat")
}

fn xmp_box(scan: &mut Scan<'_>, atom: &Atom, packet: Range<u64>) -> io::Result<()> {
    let old = scan.read(packet.clone())?;
    match xmp::filter(scan, &old) {
        new if new.bytes == old => Ok(()),
        new if new.has_fields => scan.replace(packet, new.bytes),
        _ => free(scan, atom),
    }
}

/// Notes what a box held.
pub(super) fn note(scan: &mut Scan<'_>, atom: &Atom) -> io::Result<()> {
    let kind = match &atom.name {
        b"\xa9xyz" | b"loci" | b"gps " => Hidden::Location,
        b"\xa9mak" | b"\xa9mod" | b"CAME" | b"LENS" => Hidden::Device,
        b"covr" | b"thmb" => Hidden::Thumbnail,
        b"mpvd" | b"sefd" => Hidden::Trailer,
        _ => Hidden::Metadata,
    };
    scan.note_part(atom.body.clone(), kind)
}

pub(super) fn drop_box(scan: &mut Scan<'_>, atom: &Atom) -> io::Result<()> {
    note(scan, atom).and_then(|()| free(scan, atom))
}

fn free(scan: &mut Scan<'_>, atom: &Atom) -> io::Result<()> {
    scan.replace(atom.start + 4..atom.start + 8, b"free".into())?;
    scan.overwrite(atom.body.clone(), Vec::new())
}

/// Blanks the data that no kept track or item points to.
fn blank_unused(scan: &mut Scan<'_>, data: Data) -> io::Result<()> {
    let Data { mut stores, mut used, open_ended, dropped: mut bounds, .. } = data;
    bounds.extend(used.iter().map(|it| it.start).chain(stores.iter().map(|it| it.end)));
    bounds.extend(&open_ended);
    bounds.sort_unstable();
    for start in open_ended {
        let end = bounds.get(bounds.partition_point(|it| *it <= start));
        used.push(start..*end.ok_or_else(strange)?);
    }
    used.retain(|range| !range.is_empty());
    used.sort_unstable_by_key(|range| range.start);
    stores.sort_unstable_by_key(|range| range.start);
    let mut used = used.into_iter().peekable();
    for store in stores {
        let mut at = store.start;
        loop {
            let next = used.next_if(|range| range.start < store.end);
            let Range { start, end } = next.clone().unwrap_or(store.end..store.end);
            require(store.start <= start && end <= store.end)?;
            if !scan.is_zero(at..start)? {
                scan.note_part(at..start, Hidden::Metadata)?;
                scan.overwrite(at..start, Vec::new())?;
            }
            at = at.max(end);
            if next.is_none() {
                break;
            }
        }
    }
    require(used.next().is_none())
}
