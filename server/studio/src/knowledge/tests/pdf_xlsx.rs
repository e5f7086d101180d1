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

fn packed(bytes: &[u8]) -> Vec<u8> {
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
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
    let bomb = packed(&vec![0; limits::PDF_STREAM_BYTES as usize + 1]);
    let objects = "/Type/ObjStm/N 1/First 4/Filter/FlateDecode";
    let tables = (6..20).flat_map(|at| stream(at, "/Type/XRef/Size 1/W[1 1 1]", &[0; 1 << 20]));
    // The second filter makes nothing of the megabyte of zeros that the first gives.
    let emptied = stream(6, "/Filter[/FlateDecode/ASCIIHexDecode]", &packed(&[0; 1 << 20]));
    // Each font, and each comment, reads the same long string.
    let sharing = |fields: String| {
        let long = "a".repeat(4 << 20);
        format!("3 0 obj <</Type/Page/Contents 4 0 R{fields}>> endobj 6 0 obj ({long}) endobj ")
    };
    let each =
        |text: &str| String::from_iter((0..600).map(|at| text.replace('N', &at.to_string())));
    let fonts = sharing(format!("/Resources<</Font<<{}>>>>", each("/FN<</Encoding 6 0 R>>")));
    let notes = sharing(format!("/Annots[{}]", each("<</Subtype/Popup/T 6 0 R>>")));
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
        ("fonts.pdf", pdf(&each("/FN 9 Tf "), fonts.as_bytes()), "over 134217728"),
        ("notes.pdf", pdf("", notes.as_bytes()), "over 134217728"),
        ("tables.pdf", pdf(WORDS, &Vec::from_iter(tables)), "over 134217728"),
        ("filters.pdf", pdf(&"/X Do ".repeat(200), &emptied), "over 134217728"),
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
fn a_wrong_length_or_an_object_without_an_end_costs_nothing() {
    let many =
        |count, text| String::from_iter((6..count).map(|at| format!("{at} 0 obj\n{text}\n")));
    for more in [
        many(200, "<</Length 1000000.0>>\nstream\n\nendstream\nendobj"),
        "<</Length 6 0 R 0 R>>\n".into(),
        format!("<</Length{:300}6 0 R>>\n", ""),
        many(20_000, "("),
        many(20_000, "<<>>stream"),
    ] {
        let text = FileText::shown(&pdf(WORDS, more.as_bytes()), Format::Pdf).unwrap();
        assert_eq!(text, "[Page 1]\nда ну\nяд", "{more:.60}");
    }
}

#[test]
fn the_version_that_a_table_lists_is_read_and_else_the_last() {
    let newer = stream(4, "", b"BT /F 10 Tf <0020> Tj ET");
    let mut file = pdf(WORDS, &newer);
    assert_eq!(FileText::shown(&file, Format::Pdf).unwrap(), "[Page 1]\nя");
    let first = memchr::memmem::find(&file, b"4 0 obj").unwrap();
    let table = format!("\nxref\n3 2\n0000000000 65535 f \n{first:010} 00000 n \ntrailer\n<<>>\n");
    let row = [1, (first >> 8) as u8, first as u8, 0];
    let as_stream = stream(9, "/Type/XRef/Size 5/Index[4 1]/W[1 2 1]", &row);
    for table in [table.as_bytes(), &as_stream] {
        let text = FileText::shown(&[&file, table].concat(), Format::Pdf).unwrap();
        assert_eq!(text, "[Page 1]\nда ну\nяд");
    }
    // An attached PDF's objects are not the file's, even if the length comes after them.
    file = [b"6 0 obj\n<</Length 7 0 R>>\nstream\n", &newer[..], &newer, b"endstream\nendobj\n"]
        .concat();
    file.extend(format!("7 0 obj\n{}\nendobj\n", 2 * newer.len()).bytes());
    assert_eq!(FileText::shown(&pdf(WORDS, &file), Format::Pdf).unwrap(), "[Page 1]\nда ну\nяд");
}

#[test]
fn a_lost_page_or_drawing_is_named_as_damage() {
    let page = b"3 0 obj\n<</Type/Page/Contents 9 0 R>>\nendobj\n";
    let cause = FileText::shown(&pdf(WORDS, page), Format::Pdf).unwrap_err().to_string();
    assert!(cause.contains("its pages are damaged"), "{cause}");
    let pages = b"2 0 obj\n<</Type/Pages/Kids[3 0 R 9 0 R]/Count 2>>\nendobj\n";
    let cause = FileText::shown(&pdf(WORDS, pages), Format::Pdf).unwrap_err().to_string();
    assert!(cause.contains("not a readable PDF"), "{cause}");
}

#[test]
fn a_fonts_table_gives_its_letters_however_wide_its_ranges_are() {
    let table = b"1 beginbfchar <0001> <D83DDD25> endbfchar\n\
        2 beginbfrange <00000002> <FFFFFFFF> [<00660069> <0078>] <0004> <0005> <0430> endbfrange";
    let file = pdf("BT /F 10 Tf <00010002000300050006> Tj ET", &stream(5, "", table));
    assert_eq!(FileText::shown(&file, Format::Pdf).unwrap(), "[Page 1]\n🔥fixб\u{fffd}");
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
