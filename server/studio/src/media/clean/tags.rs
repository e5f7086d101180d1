//! A video's `meta` box: a list of tags, named by their boxes or by a table of keys.

use std::io;

use hermes_studio_policy::egress::hidden::Hidden;
use hermes_studio_policy::egress::keep;

use super::boxes::{Atom, PADDING, children, drop_box, find, is_padding, note};
use super::giveaways;
use super::scan::{Scan, require};

/// Writes the box anew with only the kept tags, and makes the room that is left a `free` box.
pub(super) fn clean(scan: &mut Scan<'_>, meta: &Atom, inner: &[Atom]) -> io::Result<()> {
    let (Ok(handler), Ok(list)) = (find(inner, b"hdlr"), find(inner, b"ilst")) else {
        return drop_box(scan, meta);
    };
    let table = find(inner, b"keys").ok();
    let keys = table.map(|it| children(scan, it.body.start + 8..it.body.end)).transpose()?;
    let (mut kept_keys, mut kept_tags, mut count, mut is_changed) = (vec![], vec![], 0_u32, false);
    for tag in children(scan, list.body.clone())? {
        let index = (u32::from_be_bytes(tag.name) as usize).wrapping_sub(1);
        let key = keys.as_ref().and_then(|keys| keys.get(index));
        let name = key.map_or(Ok(tag.name.into()), |key| scan.start_of(key.body.clone(), 256))?;
        // The value follows the 16 bytes that start its `data` box.
        let start = scan.start_of(tag.body.clone(), 64)?;
        let is_encoder = matches!(&name[..], b"\xa9too" | b"encoder")
            && giveaways::is_ffmpeg(start.get(16..).unwrap_or_default());
        if keep::TAGS.has(&name) || is_encoder {
            count += 1;
            let id = if key.is_some() { count.to_be_bytes() } else { tag.name };
            kept_keys.extend(key.map(|key| boxed(&key.name, &name)).unwrap_or_default());
            kept_tags.extend(boxed(&id, &scan.read(tag.body)?));
            require(kept_tags.len() as u64 <= list.body.end - list.body.start)?;
            continue;
        }
        is_changed = true;
        match key {
            Some(_) if giveaways::is_generator_key(&name) => scan.note([Hidden::Workflow]),
            Some(_) if name == b"location" => scan.note([Hidden::Location]),
            Some(_) => {
                let value = scan.start_of(tag.body, 64 << 10)?;
                scan.note_bytes(&[name, value].concat(), Hidden::Metadata);
            }
            None => note(scan, &tag)?,
        }
    }
    for atom in inner {
        let is_known =
            [Some(handler), Some(list), table].iter().flatten().any(|it| it.start == atom.start);
        if !(is_known || PADDING.has(&atom.name) && is_padding(scan, atom)?) {
            is_changed = true;
            note(scan, atom)?;
        }
    }
    if !is_changed {
        return Ok(());
    }
    let mut body = vec![0; (inner[0].start - meta.body.start) as usize];
    body.extend(boxed(b"hdlr", &scan.read(handler.body.clone())?));
    if table.is_some() {
        body.extend(boxed(b"keys", &[&[0; 4], &count.to_be_bytes(), &kept_keys[..]].concat()));
    }
    body.extend(boxed(b"ilst", &kept_tags));
    let mut new = if count > 0 { boxed(b"meta", &body) } else { Vec::new() };
    let room = (meta.body.end - meta.start).saturating_sub(new.len() as u64);
    new.extend([(room as u32).to_be_bytes(), *b"free"].concat());
    scan.overwrite(meta.start..meta.body.end, new)
}

fn boxed(name: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [&(body.len() as u32 + 8).to_be_bytes(), name, body].concat()
}
