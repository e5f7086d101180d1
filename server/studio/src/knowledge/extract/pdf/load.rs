//! Makes a document of a PDF's objects: decrypted, unpacked, and each in its present version.

use lopdf::encryption::decrypt_object;
use lopdf::{Document, EncryptionState, Object, Stream};

use super::guards::{parse, unpack};
use super::scan::{Place, Scanned, number, scan, words};
use super::{Budget, Unreadable, damaged};

/// The document, which has pages.
pub(super) fn load(bytes: &[u8], budget: &mut Budget) -> Result<Document, Unreadable> {
    let mut file = scan(bytes, budget)?;
    let key = file.trailer.has(b"Encrypt").then(|| key(&file));
    let key = key.map(|key| key.ok_or("has a password. Save a copy without one")).transpose()?;
    for (id, place, mut object) in std::mem::take(&mut file.objects) {
        if let Some(key) = &key {
            // A string that cannot be decrypted costs only itself.
            let _ = decrypt_object(key, id, &mut object);
        }
        match object {
            Object::Stream(it) if it.dict.has(b"First") => split(id.0, &it, &mut file, budget)?,
            object => file.objects.push((id, place, object)),
        }
    }
    // The version that a table lists wins, and failing that the last.
    file.objects.sort_by_cached_key(|(id, place, _)| file.listed.get(&id.0) == Some(place));
    let mut document = Document::new();
    document.trailer = file.trailer;
    for (id, _, object) in file.objects {
        // A file that is cut short has lost its trailer.
        if !document.trailer.has(b"Root") && object.type_name().is_ok_and(|it| it == b"Catalog") {
            document.trailer.set("Root", id);
        }
        document.objects.insert(id, object);
    }
    document.page_iter().next().ok_or_else(|| damaged("it has no pages"))?;
    Ok(document)
}

/// The key of a file that opens without a password, as one does that only forbids printing.
fn key(file: &Scanned) -> Option<EncryptionState> {
    let settings = match file.trailer.get(b"Encrypt").ok()? {
        Object::Reference(id) => &file.objects.iter().rfind(|it| it.0 == *id)?.2,
        settings => settings,
    };
    let mut document = Document::new();
    let id = document.add_object(settings.clone());
    document.trailer = file.trailer.clone();
    document.trailer.set("Encrypt", id);
    document.authenticate_password("").and_then(|()| EncryptionState::decode(&document, "")).ok()
}

/// Parses each object of an object stream from its own bytes, so that none can overlap.
fn split(
    own_id: u32,
    stream: &Stream,
    file: &mut Scanned,
    budget: &mut Budget,
) -> Result<(), Unreadable> {
    let content = unpack(stream, budget)?;
    let first = stream.dict.get(b"First").and_then(Object::as_i64).map_err(damaged)?;
    let (index, body) = content.split_at_checked(first as usize).unwrap_or_default();
    let (mut numbers, mut starts) = (words(index).map_while(number::<u32>), Vec::new());
    while let (Some(id), Some(start)) = (numbers.next(), numbers.next()) {
        budget.spend(64)?;
        starts.push((start as usize, id));
    }
    starts.sort_unstable();
    let ends = starts.iter().skip(1).map(|next| next.0).chain([body.len()]);
    for (&(start, id), end) in starts.iter().zip(ends) {
        if let Some(object) = parse(body.get(start..end).unwrap_or_default())? {
            file.add((id, 0), Place::Packed(own_id), object, budget)?;
        }
    }
    Ok(())
}
