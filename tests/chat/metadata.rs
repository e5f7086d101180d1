//! The owner hears of a position or a workflow in a file as it comes in, whatever its format.

use serde_json::json;

use crate::inbox::{FILES, add};
use crate::samples::JPEG;
use crate::test_project::*;

/// A TIFF structure whose only field leads to a latitude of so many degrees.
fn exif(degrees: u32) -> Vec<u8> {
    let folder = |tag: u16, kind: u16, count: u32, offset: u32| {
        let field = [
            &tag.to_be_bytes()[..],
            &kind.to_be_bytes(),
            &count.to_be_bytes(),
            &offset.to_be_bytes(),
        ];
        [&[0, 1], &field.concat()[..], &[0; 4]].concat()
    };
    let latitude = [degrees, 1, 0, 1, 0, 1].map(u32::to_be_bytes).concat();
    [b"MM\0*\0\0\0\x08".into(), folder(0x8825, 4, 1, 26), folder(2, 5, 3, 44), latitude].concat()
}

fn jpeg(segment: &[u8]) -> Vec<u8> {
    [&JPEG[..2], b"\xff\xe1", &(segment.len() as u16 + 2).to_be_bytes(), segment, &JPEG[2..]]
        .concat()
}

fn webp(exif: &[u8]) -> Vec<u8> {
    let sized = |name: &[u8], content: &[u8]| {
        [name, &(content.len() as u32).to_le_bytes(), content].concat()
    };
    sized(b"RIFF", &[b"WEBP".into(), sized(b"VP8X", &[8; 10]), sized(b"EXIF", exif)].concat())
}

fn mp4(user_data: &[u8]) -> Vec<u8> {
    let boxed = |name: &[u8], content: &[u8]| {
        [&(content.len() as u32 + 8).to_be_bytes(), name, content].concat()
    };
    [
        boxed(b"ftyp", b"isom\0\0\0\0isom"),
        boxed(b"moov", &boxed(b"udta", &boxed(user_data, b"+55+037/"))),
    ]
    .concat()
}

#[test]
fn an_upload_is_warned_of_by_its_kind_of_metadata_and_stays_as_it_is() {
    let mut project = TestProject::with_inbox();
    let xmp = b"http://ns.adobe.com/xap/1.0/\0<rdf:RDF>Steps: 20, Sampler: Euler</rdf:RDF>";
    let settings = &b"Steps: 20, Sampler: Euler"[..];
    let comment = [b"\xff\xfe\0\x1b", settings].concat();
    let webm = b"\x1a\x45\xdf\xa3\x87\x42\x82\x84webm";
    let frames = &vec![0x80; 2 << 20][..];
    for (name, bytes, kind) in [
        ("d.jpg", [&JPEG[..2], &comment, &JPEG[2..], frames].concat(), Some("workflow")),
        ("a.webm", [webm, frames, settings].concat(), Some("workflow")),
        ("b.webm", [webm, frames].concat(), None),
        ("a.svg", [b"<svg><metadata>", settings, b"</metadata></svg>"].concat(), Some("workflow")),
        ("b.webp", webp(&[b"Exif\0\0".into(), exif(55)].concat()), Some("GPS position")),
        ("a.jpg", jpeg(&[b"Exif\0\0".into(), exif(55)].concat()), Some("GPS position")),
        ("b.jpg", jpeg(&[b"Exif\0\0".into(), exif(0)].concat()), None),
        ("c.jpg", jpeg(xmp), Some("workflow")),
        ("a.webp", webp(&exif(55)), Some("GPS position")),
        ("a.tif", exif(55), Some("GPS position")),
        ("a.mp4", mp4(b"\xa9xyz"), Some("GPS position")),
        ("b.mp4", mp4(b"\xa9nam"), None),
    ] {
        let warnings =
            project.ok(FILES, add(&project.upload(name, &bytes), json!({})))["warnings"].take();
        assert_eq!(
            column(&warnings, "code"),
            Vec::from_iter(kind.map(|_| "embedded_metadata")),
            "{name}"
        );
        let message = warnings[0]["message"].as_str().unwrap_or_default();
        assert!(
            kind.is_none_or(|kind| message.contains(kind) && message.contains(name)),
            "{message}"
        );
        assert_eq!(std::fs::read(project.path("deliverables").join(name)).unwrap(), bytes);
    }
}
