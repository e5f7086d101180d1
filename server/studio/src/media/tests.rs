//! Sizes and lengths are those that a viewer shows.

use std::io::Cursor;

use super::header;

fn size(file: &[&[u8]]) -> Option<(usize, usize)> {
    let header = header(Cursor::new(file.concat()));
    header.width.zip(header.height)
}

fn boxed(name: &[u8], parts: &[&[u8]]) -> Vec<u8> {
    let content = parts.concat();
    [&(content.len() as u32 + 8).to_be_bytes(), name, &content].concat()
}

fn numbers(name: &[u8], values: &[u32]) -> Vec<u8> {
    boxed(name, &[&Vec::from_iter(values.iter().flat_map(|value| value.to_be_bytes()))])
}

#[test]
fn exif_turns_a_picture() {
    for (turn, shown) in [(1, (64, 48)), (3, (64, 48)), (5, (48, 64)), (6, (48, 64)), (8, (48, 64))]
    {
        let field = |tag: u8, value: u8| [tag, 1, 3, 0, 1, 0, 0, 0, value, 0, 0, 0];
        let tiff = [
            &b"II*\0\x08\0\0\0\x03\0"[..],
            &field(0, 64),
            &field(1, 48),
            &field(0x12, turn),
            &[0; 4],
        ]
        .concat();
        let exif =
            [&b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"[..], &[turn], &[0; 6]].concat();
        let files: [&[&[u8]]; 4] = [
            &[&tiff],
            &[
                b"\xff\xd8\xff\xe1\0\x22Exif\0\0",
                &exif,
                b"\xff\xc0\0\x0b\x08\0\x30\0\x40\x01\x01\x11\0",
            ],
            &[
                b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR\0\0\0\x40\0\0\0\x30",
                &[0; 9],
                b"\0\0\0\x1aeXIf",
                &exif,
            ],
            &[b"RIFF\0\0\0\0WEBPVP8X\x0a\0\0\0\x08\0\0\0\x3f\0\0\x2f\0\0EXIF\x1a\0\0\0", &exif],
        ];
        assert_eq!(files.map(size), [Some(shown); 4], "{turn}");
    }
}

#[test]
fn a_heic_has_the_crop_and_the_turn_of_its_main_picture() {
    let (large, small) = (numbers(b"ispe", &[0, 512, 512]), numbers(b"ispe", &[0, 64, 64]));
    let (crop, turn) = (numbers(b"clap", &[60, 1, 96, 2, 0, 1, 0, 1]), boxed(b"irot", &[&[3]]));
    let properties = boxed(b"ipco", &[&large, &small, &crop, &turn]);
    for (own, shown) in
        [([2, 0, 0], (64, 64)), ([2, 0x83, 0], (60, 48)), ([2, 0x83, 0x84], (48, 60))]
    {
        let links = boxed(b"ipma", &[&[0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 2, 1, 4, 0, 2, 3], &own]);
        let (main, both) =
            (boxed(b"pitm", &[&[0, 0, 0, 0, 0, 2]]), boxed(b"iprp", &[&properties, &links]));
        let meta = boxed(b"meta", &[&[0; 4], &main, &both]);
        assert_eq!(size(&[&boxed(b"ftyp", &[b"heic\0\0\0\0"]), &meta]), Some(shown));
    }
}

#[test]
fn a_video_is_as_long_as_what_plays() {
    let seconds = |part: &[u8]| {
        let movie = boxed(b"moov", &[&numbers(b"mvhd", &[0, 0, 0, 1000, 9000]), part]);
        header(Cursor::new(movie)).seconds
    };
    let edits = boxed(b"edts", &[&numbers(b"elst", &[0, 2, 1500, 0, 1, 1000, 70, 1])]);
    assert_eq!(seconds(&boxed(b"trak", &[])), Some(9.0));
    assert_eq!(seconds(&boxed(b"trak", &[&edits])), Some(2.5));
    assert_eq!(seconds(&boxed(b"mvex", &[])), None);
    assert_eq!(seconds(&boxed(b"mvex", &[&numbers(b"mehd", &[0, 30_000])])), Some(30.0));
}
