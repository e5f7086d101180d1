//! The size of a HEIC or AVIF file's main picture, once it is cropped and turned.

use std::io::{Read, Seek, SeekFrom};

use super::mp4::{MAX_PARTS, boxes, find, number};

/// The width and the height.
pub(super) fn size(file: &mut (impl Read + Seek)) -> Option<(usize, usize)> {
    let end = file.seek(SeekFrom::End(0)).ok()?;
    let mut meta = find(file, 0..end, b"meta")?;
    meta.start += 4;
    find(file, meta.clone(), b"pitm")?;
    let id_width = if number(file, 4)? >> 24 == 0 { 2 } else { 4 };
    let main = number(file, id_width)?;
    let both = find(file, meta, b"iprp")?;
    let properties = find(file, both.clone(), b"ipco")?;
    let properties: Vec<_> = boxes(file, properties).collect();
    find(file, both, b"ipma")?;
    let (mut size, mut crop, mut is_sideways) = (None, None, false);
    for index in properties_of(file, main)? {
        let Some((name, content)) = properties.get(index.wrapping_sub(1)) else { continue };
        file.seek(SeekFrom::Start(content.start)).ok()?;
        match name {
            b"ispe" => size = number(file, 4).and(number(file, 4).zip(number(file, 4))),
            b"clap" => {
                let mut fraction = || number(file, 4)?.checked_div(number(file, 4)?);
                // A crop that follows a turn is of the turned picture.
                let (width, height) = (fraction()?, fraction()?);
                crop = Some(if is_sideways { (height, width) } else { (width, height) });
            }
            b"irot" => is_sideways ^= number(file, 1)? & 1 == 1,
            _ => {}
        }
    }
    let (width, height) = crop.or(size)?;
    let (width, height) = (width as usize, height as usize);
    Some(if is_sideways { (height, width) } else { (width, height) })
}

/// Reads the box `ipma`: the numbers of an item's properties, from 1, in the order that they apply.
fn properties_of(file: &mut impl Read, item: u64) -> Option<Vec<usize>> {
    let flags = number(file, 4)?;
    let id_width = if flags >> 24 == 0 { 2 } else { 4 };
    let (width, mask) = if flags & 1 == 0 { (1, 0x7f) } else { (2, 0x7fff) };
    for _ in 0..number(file, 4)?.min(MAX_PARTS) {
        let (id, count) = (number(file, id_width)?, number(file, 1)?);
        let indexes: Option<_> =
            (0..count).map(|_| Some(number(file, width)? as usize & mask)).collect();
        if id == item {
            return indexes;
        }
    }
    None
}
