//! The cleaners: any bytes give an answer, and a file changes exactly when something is removed.

#![no_main]

use std::io::{Cursor, Write};

use hermes_studio_core::media::cleaning;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let boxed =
        |name: &[u8], body: &[u8]| [&(body.len() as u32 + 8).to_be_bytes(), name, body].concat();
    let jpeg = |marker: u8, start: &[u8]| {
        let length = ((start.len() + input.len() + 2) as u16).to_be_bytes();
        [b"\xff\xd8\xff", &[marker][..], &length, start, input, b"\xff\xc0\0\x02\xff\xd9"].concat()
    };
    let ftyp = boxed(b"ftyp", b"isom\0\0\0\0");
    // The input is also put inside each format, so that a short run gets to every parser.
    for file in [
        input.to_vec(),
        [b"\xff\xd8\xff", input].concat(),
        jpeg(0xe1, b"Exif\0\0MM\0*\0\0\0\x08\0"),
        jpeg(0xe1, b"http://ns.adobe.com/xap/1.0/\0<rdf:Description"),
        jpeg(0xed, b"Photoshop 3.0\08BIM\x04\x04"),
        [b"\x89PNG\r\n\x1a\n\0\0\0\0IHDRcrc.\0\0\0\0IDATcrc.", input, b"\0\0\0\0IENDcrc."].concat(),
        [b"RIFF", &(input.len() as u32 + 12).to_le_bytes()[..], b"WEBPVP8L\0\0\0\0", input]
            .concat(),
        [&ftyp[..], &boxed(b"moov", &[&boxed(b"mvhd", b""), input].concat())].concat(),
        [&ftyp[..], &boxed(b"meta", &[&boxed(b"hdlr", b"\0\0\0\0\0\0\0\0pict"), input].concat())]
            .concat(),
        [b"II*\0", input].concat(),
    ] {
        let first = cleaning("deliverables/a.png", Cursor::new(&file)).unwrap();
        let mut cleaned = Vec::new();
        first.edits.applied_to(&mut cleaned).write_all(&file).unwrap();
        if first.found.stuck.is_empty() {
            assert_eq!(first.found.removed.is_empty(), cleaned == file);
        }
        cleaning("deliverables/a.png", Cursor::new(&cleaned)).unwrap();
    }
    cleaning("brief.md", Cursor::new(input)).unwrap();
});
