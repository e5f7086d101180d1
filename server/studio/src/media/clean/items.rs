//! The items of a HEIC or AVIF file: pictures, their tiles and thumbnails, EXIF and XMP.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::ops::Range;

use hermes_studio_policy::egress::hidden::Hidden;
use hermes_studio_policy::egress::keep;
use memchr::memmem;

use super::boxes::{Atom, Data, children, drop_box, find};
use super::scan::{Scan, number, require, strange, take};
use super::{exif, xmp};

/// The type that a dropped item gets. Readers pass over an item whose type they do not know.
const DROPPED: &[u8] = b"skip";

/// `meta` has the boxes that describe the items. The data of those that stay is added to `data`.
pub(super) fn clean(scan: &mut Scan<'_>, meta: &[Atom], data: &mut Data) -> io::Result<()> {
    let own_store = find(meta, b"idat").ok().map(|it| it.body.clone());
    data.stores.extend(own_store.clone());
    let (mut places, thumbnails) = (places(scan, meta, own_store)?, thumbnails(scan, meta)?);
    let primary = scan.read(find(meta, b"pitm")?.body.clone())?;
    let width = if primary.starts_with(&[0]) { 2 } else { 4 };
    let primary = number(&mut primary.get(4..).unwrap_or_default(), width)?;
    let list = find(meta, b"iinf")?.body.clone();
    let header = if scan.start_of(list.clone(), 1)? == [0] { 6 } else { 8 };
    for entry in children(scan, list.start + header..list.end)? {
        let bytes = scan.read(entry.body.clone())?;
        let mut rest = &bytes[..];
        let version = take(&mut rest, 4)?[0];
        require(entry.name == *b"infe" && version >= 2)?;
        let id = number(&mut rest, if version == 2 { 2 } else { 4 })?;
        take(&mut rest, 2)?;
        let type_at = entry.body.end - rest.len() as u64;
        let (kind, extents) = (take(&mut rest, 4)?, places.remove(&id).unwrap_or_default());
        let is_xmp = kind == b"mime" && memmem::find(rest, b"application/rdf+xml").is_some();
        let is_thumbnail = thumbnails.contains(&id);
        let is_kept = match &extents[..] {
            [place] if kind == b"Exif" || is_xmp => filter(scan, place.clone(), is_xmp)?,
            _ => keep::ITEMS.has(kind) && !is_thumbnail,
        };
        if is_kept {
            data.has_header |= id == primary;
            data.used.extend(extents);
        } else if kind != DROPPED {
            data.has_loss = true;
            scan.note([if is_thumbnail { Hidden::Thumbnail } else { Hidden::Metadata }]);
            scan.overwrite(type_at..entry.body.end, DROPPED.into())?;
        }
    }
    // A description by the user is a property. The others say how to show the picture.
    let properties = children(scan, find(meta, b"iprp")?.body.clone())?;
    let properties = children(scan, find(&properties, b"ipco")?.body.clone())?;
    properties.iter().filter(|it| it.name == *b"udes").try_for_each(|it| drop_box(scan, it))
}

/// Filters EXIF or XMP where it is. False if the item is to be dropped.
fn filter(scan: &mut Scan<'_>, mut place: Range<u64>, is_xmp: bool) -> io::Result<bool> {
    if !is_xmp {
        // EXIF starts by saying how far on its TIFF header is.
        place.start += 4 + number(&mut &scan.start_of(place.clone(), 4)?[..], 4)?;
    }
    let old = scan.read(place.clone())?;
    let new = if is_xmp { xmp::filter(scan, &old) } else { exif::filter(scan, &old)? };
    let is_changed = new.bytes != old;
    if is_changed && new.has_fields {
        scan.replace(place, new.bytes)?;
    }
    Ok(!is_changed || new.has_fields)
}

/// Where each item's data is.
fn places(
    scan: &mut Scan<'_>,
    meta: &[Atom],
    own_store: Option<Range<u64>>,
) -> io::Result<BTreeMap<u64, Vec<Range<u64>>>> {
    let table = scan.read(find(meta, b"iloc")?.body.clone())?;
    let rest = &mut &table[..];
    let (version, widths) = (take(rest, 4)?[0], number(rest, 2)? as usize);
    let [offset, length, base, index] = [12, 8, 4, 0].map(|shift| widths >> shift & 15);
    let (id, mut places) = (if version < 2 { 2 } else { 4 }, BTreeMap::new());
    for _ in 0..number(rest, id)? {
        let item = number(rest, id)?;
        let store = match number(rest, if version > 0 { 2 } else { 0 })? & 15 {
            0 => 0..scan.size,
            1 => own_store.clone().ok_or_else(strange)?,
            _ => return Err(strange()),
        };
        require(number(rest, 2)? == 0)?;
        let (base, count) = (store.start.saturating_add(number(rest, base)?), number(rest, 2)?);
        scan.count(16 + count)?;
        let mut extents = Vec::new();
        for _ in 0..count {
            number(rest, if version > 0 { index } else { 0 })?;
            let start = base.saturating_add(number(rest, offset)?);
            let end = match number(rest, length)? {
                0 => store.end,
                length => start.saturating_add(length),
            };
            require(start <= end && end <= store.end)?;
            extents.push(start..end);
        }
        require(places.insert(item, extents).is_none())?;
    }
    Ok(places)
}

/// The items that are thumbnails, with the tiles and the transparency that only they have.
fn thumbnails(scan: &mut Scan<'_>, meta: &[Atom]) -> io::Result<BTreeSet<u64>> {
    let Ok(Atom { body, .. }) = find(meta, b"iref") else { return Ok(BTreeSet::new()) };
    let width = if scan.start_of(body.clone(), 1)? == [0] { 2 } else { 4 };
    let mut links = Vec::new();
    for link in children(scan, body.start + 4..body.end)? {
        let bytes = scan.read(link.body)?;
        let rest = &mut &bytes[..];
        let (from, count) = (number(rest, width)?, number(rest, 2)?);
        scan.count(count)?;
        for _ in 0..count {
            links.push((link.name, from, number(rest, width)?));
        }
    }
    let named = |name: [u8; 4]| links.iter().filter(move |it| it.0 == name);
    let mut found = BTreeSet::from_iter(named(*b"thmb").map(|it| it.1));
    let tiles = |of_thumbnail| {
        let tiles = named(*b"dimg").filter(|it| found.contains(&it.1) == of_thumbnail);
        BTreeSet::from_iter(tiles.map(|it| it.2))
    };
    let mut parts = &tiles(true) - &tiles(false);
    parts.extend(named(*b"auxl").filter(|it| found.contains(&it.2)).map(|it| it.1));
    let shared = named(*b"auxl").filter(|it| !found.contains(&it.2)).map(|it| it.1);
    let parts = &parts - &BTreeSet::from_iter(shared);
    found.extend(parts);
    Ok(found)
}
