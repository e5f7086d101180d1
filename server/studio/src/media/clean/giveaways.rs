//! What a piece of metadata gives away, told by its name and its text.

use std::collections::BTreeSet;

use hermes_studio_policy::egress::hidden::Hidden;

/// The keywords of the PNG text chunks in which generators keep their work.
const GENERATOR_KEYS: [&str; 11] = [
    "workflow",
    "prompt",
    "parameters",
    "negative_prompt",
    "generation_data",
    "dream",
    "sd-metadata",
    "invokeai_metadata",
    "invokeai_graph",
    "invokeai_workflow",
    "fooocus_scheme",
];

/// A text holds a generator's work if it has all the parts of one of these.
const GENERATOR_SIGNS: [&[&str]; 10] = [
    &["class_type", "inputs"],
    &["last_node_id"],
    &["workflow:{"],
    &["steps: ", "sampler: "],
    &["\"steps\"", "\"seed\""],
    &["negative prompt:"],
    &["negative_prompt"],
    &["sui_image_params"],
    &[" --", "job id: "],
    &["aipromptinformation"],
];

/// Words that say what a dropped part was. They are too common to block a file.
const DROPPED_SIGNS: [(Hidden, &[&str]); 4] = [
    (Hidden::Location, &["quicktime.location"]),
    (Hidden::Device, &["serialnumber", "tiff:model", "quicktime.model", "android.model"]),
    (Hidden::History, &["xmpmm:", "documentancestors"]),
    (Hidden::Thumbnail, &["xmp:thumbnails", "gimage:data"]),
];

pub(super) fn is_generator_key(key: &[u8]) -> bool {
    GENERATOR_KEYS.iter().any(|known| known.as_bytes().eq_ignore_ascii_case(key))
}

/// Whether this is only the version that FFmpeg signs its files with, which gives nothing away.
pub(super) fn is_ffmpeg(text: &[u8]) -> bool {
    matches!(text, [b'L', b'a', b'v', b'c' | b'f', version @ ..]
        if version.len() < 16 && version.iter().all(|it| b"0123456789.\0".contains(it)))
}

/// Whether these bytes hold a position or a workflow.
pub(super) fn in_bytes(bytes: &[u8]) -> BTreeSet<Hidden> {
    in_text(&ascii(bytes))
}

/// All that can be told of a part that is dropped anyway.
pub(super) fn in_dropped(bytes: &[u8]) -> BTreeSet<Hidden> {
    let text = ascii(bytes);
    let signs = DROPPED_SIGNS.iter().filter(|it| it.1.iter().any(|sign| text.contains(sign)));
    signs.map(|it| it.0).chain(in_text(&text)).collect()
}

/// Only ASCII is looked for, so without its zeros UTF-16 reads as well as UTF-8.
fn ascii(bytes: &[u8]) -> String {
    let ascii = bytes.iter().filter(|byte| matches!(byte, 1..128));
    ascii.map(|byte| char::from(byte.to_ascii_lowercase())).collect()
}

fn in_text(text: &str) -> BTreeSet<Hidden> {
    let is_workflow = GENERATOR_SIGNS.iter().any(|sign| sign.iter().all(|it| text.contains(it)));
    let after = |name| text.match_indices(name).map(|(at, name)| &text[at + name.len()..]);
    // An editor that removes a position may leave its field empty, or fill it with zeros. One
    // character may be anything, because CBOR has the value's length there.
    let has_value = |rest: &str| {
        let mut value = rest.chars().skip(1).take(40);
        value.find(|c| !"=\"'>:0+-.,/ \n".contains(*c)).is_some_and(|c| c.is_ascii_digit())
    };
    // ISO 6709, such as `+55.75+037.61/`.
    let has_degrees = |rest: &str| {
        let mut near = rest.as_bytes().windows(4).take(24);
        near.any(|it| matches!(it, [b'+' | b'-', b'0'..=b'9', b'0'..=b'9', b'.']))
    };
    let is_location = after("gpslatitude").chain(after("gpscoordinates")).any(has_value)
        || after("location").any(has_degrees);
    let found = [(is_location, Hidden::Location), (is_workflow, Hidden::Workflow)];
    found.into_iter().filter(|it| it.0).map(|it| it.1).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn metadata_is_judged_by_its_value() {
        assert_eq!(in_bytes(b"exif:GPSLatitude=\"55,4N\""), [Hidden::Location].into());
        assert_eq!(in_bytes(b"LOCATIOND\x87\x90+55.75+037.61/"), [Hidden::Location].into());
        assert_eq!(in_bytes(b"Steps: 20, Sampler: Euler"), [Hidden::Workflow].into());
        assert!(in_bytes(b"Steps: 2 GPSLatitude=\"0,0N\" on location").is_empty());
    }
}
