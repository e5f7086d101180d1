//! The smallest files that have a header to read.

pub(crate) fn png(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    let pixels = vec![128; (width * height) as usize];
    png::Encoder::new(&mut bytes, width, height)
        .write_header()
        .unwrap()
        .write_image_data(&pixels)
        .unwrap();
    bytes
}

/// A JPEG's headers up to its frame: 1,080 by 1,920.
pub(crate) const JPEG: &[u8] =
    b"\xff\xd8\xff\xe0\0\x10JFIF\0\x01\x01\0\0\x01\0\x01\0\0\xff\xc0\0\x0b\x08\x07\x80\x04\x38\x01\x01\x11\0\xff\xd9";
/// 3 by 2.
pub(crate) const GIF: &[u8] = b"GIF89a\x03\0\x02\0\0\0\0;";

/// An MP4 file of 12.5 seconds, whose header comes after its data as a camera writes it.
pub(crate) fn mp4(version: u8) -> Vec<u8> {
    let boxed = |name: &[u8], content: &[u8]| {
        [&(content.len() as u32 + 8).to_be_bytes(), name, content].concat()
    };
    let number = |value: u64| value.to_be_bytes()[if version == 1 { 0 } else { 4 }..].to_vec();
    let header =
        [vec![version, 0, 0, 0], number(1), number(2), 600_u32.to_be_bytes().into(), number(7_500)];
    let long_data = [&1_u32.to_be_bytes()[..], b"mdat", &20_u64.to_be_bytes(), b"data"].concat();
    [
        boxed(b"ftyp", b"isom\0\0\0\0isom"),
        long_data,
        boxed(b"moov", &boxed(b"mvhd", &header.concat())),
    ]
    .concat()
}
