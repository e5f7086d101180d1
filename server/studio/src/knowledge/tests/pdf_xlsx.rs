//! PDF and XLSX files that are odd, damaged or too large.

use std::io::{Cursor, Write};

use flate2::{Compression, write::ZlibEncoder};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

/// A page that draws `content`. It has no table of offsets, so its objects must be looked for.
fn pdf(content: &str, more: &[u8]) -> Vec<u8> {
    let letters = "/CIDInit /ProcSet findresource begin 12 dict begin begincmap /CMapType 2 def\n\
        1 begincodespacerange <0000> <FFFF> endcodespacerange\n\
        1 beginbfrange <0001> <0020> <0430> endbfrange\n\
        endcmap CMapName currentdict /CMap defineresource pop end end";
    let wide = "/Type/Font/Subtype/Type0/Encoding/Identity-H/DescendantFonts[<</W[1 32 500]>>]";
    let head = format!(
        "%PDF-1.5\n1 0 obj\n<</Type/Catalog/Pages 2 0 R>>\nendobj\n\
         2 0 obj\n<</Type/Pages/Kids[3 0 R]/Count 1>>\nendobj\n\
         3 0 obj\n<</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<</XObject<</X 6 0 R>>\
         /Font<</F<<{wide}/ToUnicode 5 0 R>>/G<<{wide}>>>>>>>>\nendobj\n"
    );
    let streams = [stream(4, "", content.as_bytes()), stream(5, "", letters.as_bytes())].concat();
    [head.as_bytes(), &streams, more, b"trailer\n<</Root 1 0 R/Size 7>>\n%%EOF"].concat()
}

fn stream(number: usize, fields: &str, bytes: &[u8]) -> Vec<u8> {
    let head = format!("{number} 0 obj\n<<{fields}/Length {}>>\nstream\n", bytes.len());
    [head.as_bytes(), bytes, b"\nendstream\nendobj\n"].concat()
}

fn xlsx(sheet: &[u8]) -> Vec<u8> {
    let mut whole = zip::ZipArchive::new(Cursor::new(include_bytes!("files/calc.xlsx"))).unwrap();
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for at in 0..whole.len() {
        let part = whole.by_index(at).unwrap();
        if !part.name_raw().ends_with(b"/sheet1.xml") {
            archive.raw_copy_file(part).unwrap();
        }
    }
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    archive.start_file("xl/worksheets/sheet1.xml", stored).unwrap();
    archive.write_all(sheet).unwrap();
    archive.finish().unwrap().into_inner()
}

/// As a browser draws: upside down, with two-byte codes, each placed by itself, and no spaces.
const WORDS: &str = "1 0 0 -1 0 800 cm BT /F 10 Tf 1 0 0 -1 0 20 Tm <0005> Tj 5 0 Td <0001> Tj \
    8 0 Td /Span<</ActualText<FEFF043D0443>>> BDC <001F001F> Tj EMC 1 0 0 -1 0 32 Tm [<0020>-20<0005>] TJ ET";

#[test]
fn spaces_and_lines_come_from_where_the_letters_are() {
    assert_eq!(FileText::shown(&pdf(WORDS, b""), Format::Pdf).unwrap(), "[Page 1]\nда ну\nяд");
}

#[test]
fn a_wrapped_cell_without_borders_stays_in_its_row() {
    let cells =
        [(0, 90, 1), (50, 90, 2), (99, 90, 3), (0, 70, 4), (0, 58, 5), (99, 70, 6), (99, 40, 7)];
    let cells = cells.map(|(x, y, code)| format!("BT /F 10 Tf {x} {y} Td <000{code}> Tj ET "));
    let text = FileText::shown(&pdf(&cells.concat(), b""), Format::Pdf).unwrap();
    assert_eq!(text, "[Page 1]\nа | б | в\nг д | | е\n| | ж");
}

#[test]
fn a_file_past_a_limit_costs_only_itself() {
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(&vec![0; limits::PDF_STREAM_BYTES as usize + 1]).unwrap();
    let bomb = packer.finish().unwrap();
    let objects = "/Type/ObjStm/N 1/First 4/Filter/FlateDecode";
    let long = (6..200)
        .map(|at| format!("{at} 0 obj\n<</Length 1000000.0>>\nstream\n\nendstream\nendobj\n"));
    let rows = "<row><c><v>1</v></c></row>".repeat(limits::KNOWLEDGE_ENTRIES + 51);
    let folder = Folder::new(&[("guides/good.md", "маяк")]);
    let cases = [
        ("page.pdf", pdf("/X Do", &stream(6, "/Filter/FlateDecode", &bomb)), "over 16777216"),
        ("objects.pdf", pdf(WORDS, &stream(6, objects, &bomb)), "over 16777216"),
        ("loop.pdf", pdf("/X Do", &stream(6, "", b"/X Do")), "damaged"),
        (
            "loops.pdf",
            pdf(
                "/X Do",
                &stream(
                    6,
                    "/Filter/ASCII85Decode",
                    &[b"03B>bD]g]8+@L,j~>", &[b' '; 1 << 20][..]].concat(),
                ),
            ),
            "over 134217728",
        ),
        ("list.pdf", pdf(&"0 ".repeat(250_001), b""), "over 250000 values"),
        ("deep.pdf", pdf(&"[".repeat(100_000), b""), "PDF"),
        ("long.pdf", pdf(WORDS, String::from_iter(long).as_bytes()), "over 134217728"),
        ("twice.pdf", pdf(WORDS, b"<</Length 6 0 R 0 R>>\n"), "length of a part"),
        (
            "far.pdf",
            pdf(WORDS, format!("<</Length{:300}6 0 R>>\n", "").as_bytes()),
            "length of a part",
        ),
        (
            "untyped.pdf",
            pdf(WORDS, &stream(6, "/First 4/Filter/FlateDecode", &bomb)),
            "over 16777216",
        ),
        ("font.pdf", pdf(&WORDS.replace("/F", "/G"), b""), "do not name their letters"),
        ("deep.xlsx", xlsx("<a>".repeat(1025).as_bytes()), "more than 1024 deep"),
        ("rows.xlsx", xlsx(rows.as_bytes()), "over 50000 records"),
        ("cut.xlsx", xlsx(b"<row>"), "cut short"),
    ];
    cases.iter().for_each(|(name, bytes, _)| folder.write(&format!("guides/{name}"), bytes));
    let Matches { found, skipped, .. } = folder.search("маяк");
    assert_eq!(found.len(), 1);
    for (name, _, cause) in cases {
        let mut its = skipped.iter().filter(|it| it.file.ends_with(&format!("/{name}")));
        assert!(its.any(|it| it.cause.contains(cause)), "{name}: {skipped:?}");
    }
}

#[test]
fn a_chain_of_lengths_is_not_followed() {
    for field in
        ["/Length N 0 R", "/L#65ngt#68 N 0R", "/Length%a\nN%b\r0%c\nR", "/Length\x000N 0 R"]
    {
        let chain = (6..20_000).map(|at| {
            let field = field.replace('N', &(at + 1).to_string());
            format!("{at} 0 obj\n<<{field}>>\nstream\n\nendstream\nendobj\n")
        });
        let file = pdf(WORDS, String::from_iter(chain).as_bytes());
        assert_eq!(FileText::shown(&file, Format::Pdf).unwrap(), "[Page 1]\nда ну\nяд", "{field}");
    }
}

#[test]
fn a_length_in_another_object_is_found_or_worked_out() {
    let known = format!("7 0 obj\n{}\nendobj\n", WORDS.len());
    for (end, length) in [("", known.as_str()), ("\n", "")] {
        let form =
            format!("6 0 obj\n<</Length 7 0 R>>\nstream\n{WORDS}{end}endstream\nendobj\n{length}");
        let text = FileText::shown(&pdf("/X Do", form.as_bytes()), Format::Pdf).unwrap();
        assert_eq!(text, "[Page 1]\nда ну\nяд", "{length}");
    }
}

#[test]
fn a_long_list_is_refused_however_it_is_written() {
    for value in ["0%a\n", "(endstream)", "null", "+1", "< a>", "/a\\(b)", "(\\)a(b))", "0%(\n"] {
        let list = format!("% (\n6 0 obj\n[{}]\nendobj\n", value.repeat(250_001));
        let cause = FileText::shown(&pdf(WORDS, list.as_bytes()), Format::Pdf).unwrap_err();
        assert!(cause.to_string().contains("over 250000 values"), "{value}: {cause}");
    }
    let drawing = "0 0 1 1 re f ".repeat(63_000) + WORDS;
    assert!(FileText::shown(&pdf(&drawing, b""), Format::Pdf).unwrap().contains("да ну"));
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// The readers are called without the net that catches a panic.
    #[test]
    fn changed_bytes_give_text_or_a_cause(edits in prop::collection::vec((any::<prop::sample::Index>(), 32..127_u8), 1..4)) {
        let changed = |bytes: &[u8]| {
            let mut bytes = bytes.to_vec();
            edits.iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = *byte);
            bytes
        };
        let sheet = br#"<w><col min="2" max="3" hidden="1"/><row r="2" hidden="1"><c r="A2" t="s"><v>1</v></c><c s="2"><v>46082.5</v></c></row><mergeCell ref="A2:B9"/></w>"#;
        for outcome in [
            extract::pdf(&changed(&pdf(WORDS, b""))),
            extract::pdf(&changed(include_bytes!("files/reportlab.pdf"))),
            extract::xlsx(&xlsx(&changed(sheet))),
        ] {
            prop_assert!(outcome.map_or_else(|cause| cause.to_string().contains(". "), |it| !it.parts.is_empty()));
        }
    }
}
