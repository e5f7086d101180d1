//! Looks through the metadata of a picture or a video. What cannot be read says nothing.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};

use exif::{Context, Exif, In, Tag, Value};
use memchr::memmem;

use super::giveaways::{Embedded, embedded};
use super::mp4;
use crate::limits;

const MOST: usize = limits::METADATA_BYTES as usize;
/// How many of a PNG's compressed texts are unpacked. The others are judged by their keywords.
const UNPACKED_TEXTS: usize = 16;
/// How many bytes at each end of a file are searched for a comment.
const COMMENT_BYTES: usize = 32 << 10;
const EXIF_START: &[u8] = b"Exif\0\0";
/// The fields of EXIF that generators write in. The last two are XMP and Windows' comment.
const TEXT_TAGS: [Tag; 7] = [
    Tag::UserComment,
    Tag::ImageDescription,
    Tag::Make,
    Tag::Model,
    Tag::MakerNote,
    Tag(Context::Tiff, 700),
    Tag(Context::Tiff, 0x9c9c),
];

type Found = BTreeSet<Embedded>;

/// `format` is the usual extension of what the file's bytes show it to be.
pub(crate) fn embedded_in(file: impl Read + Seek, format: &str) -> Found {
    let (mut file, mut found) = (BufReader::new(file), Found::new());
    if file.rewind().is_err() {
        return found;
    }
    match format {
        "png" => drop(in_png(&mut file, &mut found)),
        "jpg" | "webp" | "heif" | "avif" | "tif" => {
            found.extend(in_exif(exif_reader().read_from_container(&mut file)));
        }
        "mp4" | "m4v" | "mov" | "m4a" => {
            let (has_place, boxes) = mp4::metadata(&mut file, limits::METADATA_BYTES);
            found.extend(has_place.then_some(Embedded::Location));
            found.extend(in_bytes(&boxes));
        }
        "psd" | "gif" | "webm" | "mkv" | "svg" => {}
        _ => return found,
    }
    near_ends(&mut file, &mut found);
    found
}

fn in_png(file: impl BufRead + Seek, found: &mut Found) -> Option<()> {
    let mut decoder = png::Decoder::new(file);
    decoder.ignore_checksums(true);
    decoder.set_ignore_iccp_chunk(true);
    let mut reader = decoder.read_info().ok()?;
    // Text may follow the pixels, which are passed over. If the file is cut short, what was read counts.
    let _ = reader.finish();
    let info = reader.info();
    found.extend(
        info.exif_metadata.iter().flat_map(|raw| in_exif(exif_reader().read_raw(raw.to_vec()))),
    );
    for chunk in &info.uncompressed_latin1_text {
        found.extend(in_png_text(&chunk.keyword, &chunk.text));
    }
    for (number, chunk) in info.compressed_latin1_text.iter().enumerate() {
        let mut chunk = chunk.clone();
        let is_read = number < UNPACKED_TEXTS && chunk.decompress_text_with_limit(MOST).is_ok();
        let text = is_read.then(|| chunk.get_text().ok()).flatten();
        found.extend(in_png_text(&chunk.keyword, &text.unwrap_or_default()));
    }
    for (number, chunk) in info.utf8_text.iter().enumerate() {
        let mut chunk = chunk.clone();
        let may_read = number < UNPACKED_TEXTS || !chunk.compressed;
        let is_read = may_read && chunk.decompress_text_with_limit(MOST).is_ok();
        let text = is_read.then(|| chunk.get_text().ok()).flatten();
        found.extend(in_png_text(&chunk.keyword, &text.unwrap_or_default()));
    }
    Some(())
}

fn in_png_text(keyword: &str, text: &str) -> Found {
    if !keyword.starts_with("Raw profile type ") {
        return embedded(keyword, text);
    }
    // ImageMagick and GIMP keep EXIF and XMP in hex, after a name and a length.
    let raw = hex::decode(String::from_iter(text.split_whitespace().skip(2))).unwrap_or_default();
    let exif = exif_reader().read_raw(raw.strip_prefix(EXIF_START).unwrap_or(&raw).to_vec());
    &in_exif(exif) | &in_bytes(&raw)
}

fn exif_reader() -> exif::Reader {
    let mut reader = exif::Reader::new();
    reader.continue_on_error(true);
    reader
}

fn in_exif(read: Result<Exif, exif::Error>) -> Found {
    let Ok(exif) = read.or_else(|error| error.distill_partial_result(drop)) else {
        return Found::new();
    };
    let value = |tag| exif.get_field(tag, In::PRIMARY).map(|field| &field.value);
    // A phone that was told not to record its position writes zeros.
    let has_place =
        [Tag::GPSLatitude, Tag::GPSLongitude].into_iter().filter_map(value).any(|it| match it {
            Value::Rational(parts) => parts.iter().any(|part| part.num > 0),
            Value::SRational(parts) => parts.iter().any(|part| part.num != 0),
            _ => false,
        });
    let texts = TEXT_TAGS.into_iter().filter_map(value).flat_map(|value| match value {
        Value::Ascii(lines) => in_bytes(&lines.concat()),
        Value::Byte(bytes) | Value::Undefined(bytes, _) => in_bytes(bytes),
        _ => Found::new(),
    });
    texts.chain(has_place.then_some(Embedded::Location)).collect()
}

/// Writers put metadata near one end of the file. XMP and EXIF are found there by how they start, in
/// any format, and comments and chunks of other kinds by what they say.
fn near_ends(file: &mut (impl Read + Seek), found: &mut Found) -> Option<()> {
    let size = file.seek(SeekFrom::End(0)).ok()?;
    for start in BTreeSet::from([0, size.saturating_sub(limits::METADATA_BYTES)]) {
        let mut bytes = Vec::with_capacity(MOST.min(size as usize));
        file.seek(SeekFrom::Start(start)).ok()?;
        file.take(limits::METADATA_BYTES).read_to_end(&mut bytes).ok()?;
        if let Some(packets) = memmem::find(&bytes, b"<rdf:").map(|at| &bytes[at..]) {
            let end = memmem::rfind(packets, b"</rdf:RDF>").unwrap_or(packets.len());
            found.extend(in_bytes(&packets[..end]));
        }
        if let Some(at) = memmem::find(&bytes, EXIF_START) {
            found.extend(in_exif(exif_reader().read_raw(bytes[at + EXIF_START.len()..].to_vec())));
        }
        if start == 0 {
            found.extend(in_bytes(&bytes[..bytes.len().min(COMMENT_BYTES)]));
        }
        if start + limits::METADATA_BYTES >= size {
            found.extend(in_bytes(&bytes[bytes.len().saturating_sub(COMMENT_BYTES)..]));
        }
    }
    Some(())
}

/// Only ASCII is looked for, so without its zeros UTF-16 reads as well as UTF-8.
fn in_bytes(bytes: &[u8]) -> Found {
    let ascii = bytes.iter().take(MOST).filter(|byte| matches!(byte, 1..128));
    embedded("", &String::from_iter(ascii.map(|byte| char::from(*byte))))
}
