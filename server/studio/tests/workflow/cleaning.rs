//! The cleaners, on small files in which all that must go says `SECRET`, and all that must stay `KEPT`.

use std::io::{Cursor, Write};

use hermes_studio_core::media::cleaning;
use hermes_studio_policy::egress::hidden::Found;
use hermes_studio_policy::egress::hidden::Hidden::{self, *};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const XMP: &[u8] = b"<x:xmpmeta><rdf:RDF><rdf:Description a:SerialNumber='SECRET' \
    e:DigitalSourceType=\"KEPT\"><!-- SECRET --><xmpMM:History><dc:rights>SECRET</dc:rights>\
    </xmpMM:History><dc:rights><rdf:li>KEPT</rdf:li></dc:rights></rdf:Description></rdf:RDF></x:xmpmeta>";
/// A maker, a copyright and a latitude.
const EXIF: &[u8] = b"MM\0*\0\0\0\x08\0\x03\x01\x0f\0\x02\0\0\0\x06\0\0\0\x32\x82\x98\0\x02\0\0\0\x04KEPT\
    \x88\x25\0\x04\0\0\0\x01\0\0\0\x38\0\0\0\0SECRET\0\x01\0\x02\0\x05\0\0\0\x01\0\0\0\x4a\0\0\0\0SECRET\0\x01";

fn boxed(name: &[u8], parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [&(body.len() as u32 + 8).to_be_bytes(), name, &body].concat()
}

fn jpeg() -> Vec<u8> {
    let segment = |marker: u8, parts: &[&[u8]]| {
        [&[0xff, marker][..], &(parts.concat().len() as u16 + 2).to_be_bytes(), &parts.concat()]
            .concat()
    };
    let iptc = b"8BIM\x04\x04\0\0\0\0\0\x14\x1c\x02\x5a\0\x06SECRET\x1c\x02\x74\0\x04KEPT";
    [
        b"\xff\xd8".into(),
        segment(0xe1, &[b"Exif\0\0", EXIF]),
        segment(0xe1, &[b"http://ns.adobe.com/xap/1.0/\0", XMP]),
        segment(0xed, &[b"Photoshop 3.0\0", iptc]),
        segment(0xe2, &[b"ICC_PROFILE\0KEPT"]),
        segment(0xe2, &[b"MPF\0SECRET"]),
        segment(0xc0, &[]),
        segment(0xda, &[]),
        b"KE\xff\0\xff\xd0KEPT".into(),
        segment(0xfe, &[b"SECRET"]),
        b"\xff\xd9\xff\xd8SECRET\xff\xd9".into(),
    ]
    .concat()
}

fn png() -> Vec<u8> {
    let chunk = |name: &[u8], body: &[u8]| {
        [&(body.len() as u32).to_be_bytes(), name, body, b"crc."].concat()
    };
    [
        b"\x89PNG\r\n\x1a\n".into(),
        chunk(b"IHDR", b""),
        chunk(b"tEXt", b"workflow\0SECRET"),
        chunk(b"tEXt", b"Copyright\0KEPT"),
        chunk(b"IDAT", b"KEPT"),
        chunk(b"eXIf", EXIF),
        chunk(b"iTXt", &[b"XML:com.adobe.xmp\0\0\0\0\0", XMP].concat()),
        chunk(b"prVt", b"SECRET"),
        chunk(b"IEND", b""),
    ]
    .concat()
}

fn webp() -> Vec<u8> {
    let chunk = |name: &[u8], body: &[u8]| {
        [name, &(body.len() as u32).to_le_bytes(), body, &[0][..body.len() % 2]].concat()
    };
    let chunks = [
        (b"VP8X", &[12; 10][..]),
        (b"VP8L", b"KEPT"),
        (b"EXIF", EXIF),
        (b"XMP ", XMP),
        (b"PSAI", b"SECRET."),
    ];
    chunk(
        b"RIFF",
        &[b"WEBP".into(), chunks.map(|(name, body)| chunk(name, body)).concat()].concat(),
    )
}

fn mp4() -> Vec<u8> {
    let table = |name, numbers: &[u32]| {
        boxed(name, &[&Vec::from_iter(numbers.iter().flat_map(|it| it.to_be_bytes()))])
    };
    let track = |kind: &[u8], format: &[u8], at, size| {
        let tables = [
            boxed(b"stsd", &[&[0; 12], format]),
            table(b"stco", &[0, 1, at]),
            table(b"stsc", &[0, 1, 1, 1, 1]),
            table(b"stsz", &[0, 0, 1, size]),
        ];
        let info = boxed(b"minf", &[&boxed(b"stbl", &[&tables.concat()])]);
        boxed(b"trak", &[&boxed(b"mdia", &[&boxed(b"hdlr", &[&[0; 8], kind]), &info])])
    };
    let tags = [boxed(b"\xa9cmt", &[b"SECRET"]), boxed(b"cprt", &[b"KEPT"])].concat();
    let meta = boxed(b"meta", &[&[0; 4], &boxed(b"hdlr", &[&[0; 12]]), &boxed(b"ilst", &[&tags])]);
    let (video, path) = (track(b"vide", b"avc1", 30, 4), track(b"meta", b"gpmd", 24, 6));
    let user = boxed(b"udta", &[&boxed(b"\xa9mod", &[b"SECRET"]), &meta]);
    [
        boxed(b"ftyp", &[b"isom\0\0\0\0"]),
        boxed(b"mdat", &[b"SECRETKEPTSECRET"]),
        boxed(b"free", &[b"SECRET"]),
        boxed(b"moov", &[&boxed(b"mvhd", &[]), &video, &path, &user]),
    ]
    .concat()
}

fn heic() -> Vec<u8> {
    let item = |id, kind: &[u8]| boxed(b"infe", &[&[2, 0, 0, 0, 0, id, 0, 0], kind, &[0]]);
    let place = |id, at, length| [0, id, 0, 0, 0, 1, 0, 0, 0, at, 0, 0, 0, length];
    let places = [place(1, 24, 4), place(2, 28, 6), place(3, 34, 4 + EXIF.len() as u8)].concat();
    let meta = [
        boxed(b"hdlr", &[&[0; 8], b"pict"]),
        boxed(b"pitm", &[&[0, 0, 0, 0, 0, 1]]),
        boxed(
            b"iinf",
            &[&[0, 0, 0, 0, 0, 3], &item(1, b"hvc1"), &item(2, b"hvc1"), &item(3, b"Exif")],
        ),
        boxed(b"iloc", &[&[0, 0, 0, 0, 0x44, 0, 0, 3], &places]),
        boxed(b"iref", &[&[0; 4], &boxed(b"thmb", &[&[0, 2, 0, 1, 0, 1]])]),
        boxed(b"iprp", &[&boxed(b"ipco", &[&boxed(b"colr", &[b"KEPT"])])]),
    ];
    let data = boxed(b"mdat", &[b"KEPTSECRET\0\0\0\0", EXIF]);
    [boxed(b"ftyp", &[b"heic\0\0\0\0"]), data, boxed(b"meta", &[&[0; 4], &meta.concat()])].concat()
}

fn clean(path: &str, file: &[u8]) -> (Found, Vec<u8>) {
    let (cleaning, mut cleaned) = (cleaning(path, Cursor::new(file)).unwrap(), Vec::new());
    let mut editor = cleaning.edits.applied_to(&mut cleaned);
    file.chunks(7).for_each(|piece| editor.write_all(piece).unwrap());
    drop(editor);
    (cleaning.found, cleaned)
}

fn count(bytes: &[u8], word: &str) -> usize {
    bytes.windows(word.len()).filter(|it| *it == word.as_bytes()).count()
}

fn stuck(name: &str, file: &[u8]) -> Vec<Hidden> {
    Vec::from_iter(clean(&format!("deliverables/{name}"), file).0.stuck)
}

#[test]
fn only_what_is_named_stays_whatever_the_file_is_called() {
    for (file, removed) in [
        (jpeg(), &[Location, Device, History, Trailer, Comments, Metadata][..]),
        (png(), &[Location, Workflow, Device, History, Metadata]),
        (webp(), &[Location, Device, History, Metadata]),
        (mp4(), &[Location, Device, Metadata]),
        (heic(), &[Location, Device, Thumbnail, Metadata]),
    ] {
        let (found, cleaned) = clean("deliverables/a.txt", &file);
        assert_eq!((Vec::from_iter(found.removed), found.stuck), (removed.into(), [].into()));
        assert_eq!((count(&cleaned, "SECRET"), count(&cleaned, "KEPT")), (0, count(&file, "KEPT")));
        assert_eq!(clean("deliverables/a.txt", &cleaned), (Found::default(), cleaned));
    }
}

#[test]
fn a_file_that_is_cut_short_or_unknown_is_stuck_but_text_is_not() {
    for file in [jpeg(), png(), webp(), mp4(), heic()] {
        for length in 12..file.len() - 12 {
            assert_eq!(stuck("a.png", &file[..length]), [Unreadable], "{:?}", &file[..length]);
        }
        assert_eq!(stuck("a.png", &[&[1; 12], &file[12..]].concat()), [Unreadable]);
    }
    assert_eq!(stuck("a.png", b"The free text of a failed download"), []);
}

#[test]
fn what_cannot_be_cleaned_is_stuck() {
    let office = |name: &str, part: &[u8]| {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(part).unwrap();
        zip.finish().unwrap().into_inner()
    };
    let (frames, settings) = (&vec![0x80; 2 << 20][..], b"Steps: 20, Sampler: Euler");
    let webm = b"\x1a\x45\xdf\xa3\x87\x42\x82\x84webm";
    let signed = [b"\xff\xd8\xff\xeb\0\x1dJP", &settings[..], &jpeg()[2..]].concat();
    for (name, file, kind) in [
        ("a.tif", EXIF.into(), Some(Location)),
        ("a.pdf", [b"%PDF-1.7\n", frames, &jpeg(), frames].concat(), Some(Location)),
        ("a.webm", [webm, frames, settings].concat(), Some(Workflow)),
        ("a.webm", [webm, frames].concat(), None),
        (
            "a.svg",
            [b"<svg><metadata>", &settings[..], b"</metadata></svg>"].concat(),
            Some(Workflow),
        ),
        ("a.txt", settings.into(), None),
        ("a.jpg", signed, Some(Workflow)),
        ("a.docx", office("word/comments.xml", b"<w:comment w:id='1'>"), Some(Comments)),
        ("a.docx", office("word/comments.xml", b"<w:comments/>"), None),
        ("a.docx", office("word/footer1.xml", b"<w:del w:id='1'>"), Some(TrackedChanges)),
        ("a.docx", office("word/document.xml", b"<w:insideH/><w:instrText>"), None),
        ("a.xlsx", office("xl/comments1.xml", b"<comment ref='A1'>"), Some(Comments)),
        ("a.pptx", office("ppt/comments/comment1.xml", b"<p:cm idx='1'>"), Some(Comments)),
        ("a.pptx", office("ppt/media/image1.jpeg", &jpeg()), Some(Location)),
        ("a.docx", office("word/document.xml", b"")[..40].into(), Some(Unreadable)),
    ] {
        assert_eq!(stuck(name, &file), Vec::from_iter(kind), "{name}");
    }
}

#[test]
fn the_brief_loses_its_comments_but_not_its_code() {
    let code = "`<!-- a -->`\n\n```\n<!-- b -->\n```\n";
    let (found, cleaned) = clean("brief.md", format!("Да<!-- x\n\ny --> {code}<!-- z").as_bytes());
    assert_eq!((found.removed, cleaned), ([Comments].into(), format!("Да {code}").into()));
}

#[test]
fn the_brief_loses_comments_that_are_written_as_links() {
    let kept = "Да\n\n[top]: #\n[site]: https://example.com (ours)\n\n```\n[//]: # (a)\n```\n";
    let brief = format!("[//]: # (SECRET)\r\n{kept}[//]: # \"SECRET\"\n [comment]: <> (SECRET)");
    let (found, cleaned) = clean("brief.md", brief.as_bytes());
    assert_eq!((found.removed, cleaned), ([Comments].into(), kept.into()));
}

proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_mutated_file_changes_exactly_when_something_is_removed(
        format in 0..5_usize,
        changes in prop::collection::vec((any::<usize>(), prop_oneof![0..9_u8, any::<u8>()]), 1..4),
    ) {
        let mut file = [jpeg, png, webp, mp4, heic][format]();
        for (at, byte) in changes {
            let at = at % file.len();
            file[at] = byte;
        }
        let (found, cleaned) = clean("deliverables/a.png", &file);
        prop_assert!(!found.stuck.is_empty() || found.removed.is_empty() == (cleaned == file));
    }
}
