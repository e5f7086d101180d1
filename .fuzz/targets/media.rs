//! The headers of pictures and videos: any bytes give an answer, and a length is a real number.

#![no_main]

#[path = "../../server/studio/src/comments.rs"]
mod comments;
#[path = "../../server/studio/src/media/mod.rs"]
mod media;

use hermes_studio_core::{limits, text};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // Each format's signature is put first, so that a short run gets past it.
    let signatures: [&[u8]; 10] = [
        b"",
        b"\x89PNG\r\n\x1a\n",
        b"\xff\xd8\xff",
        b"GIF89a",
        b"RIFF\0\0\0\0WEBPVP8",
        b"II*\0",
        b"MM\0*",
        b"8BPS",
        b"\0\0\0\x10ftypheic\0\0\0\0",
        b"\0\0\0\0moov\0\0\0\0mvhd",
    ];
    for signature in signatures {
        let header = media::header(std::io::Cursor::new([signature, input].concat()));
        media::content(&[signature, input].concat());
        assert!(header.seconds.is_none_or(|seconds| seconds.is_finite() && seconds >= 0.0));
        assert_eq!(header.width.is_some(), header.height.is_some());
    }
});
