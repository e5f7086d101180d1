//! The readers of knowledge files: any bytes give entries or a cause, and an entry can be made
//! again from its span.

#![no_main]

use hermes_studio_core::Zone;

#[path = "../../server/studio/src/search/mod.rs"]
mod search;

#[path = "../../server/studio/src/text"]
mod text {
    pub(crate) mod front_matter;
    pub(crate) mod lines;
    pub(crate) mod markdown;
    pub(crate) mod outline;

    mod decode;
    pub(crate) use decode::decode;

    pub(crate) fn to_nfc(text: &str) -> String {
        unicode_normalization::UnicodeNormalization::nfc(text).collect()
    }
}

#[path = "../../server/studio/src/knowledge"]
mod knowledge {
    mod entries;
    mod escapes;
    mod extract;
    mod facts;
    mod file_text;
    pub(crate) mod format;
    mod json;
    mod source {
        /// The readers never make one, and the real type needs a studio.
        #[derive(Clone, PartialEq)]
        pub(crate) struct Source;
    }
    mod table;
    mod titles;

    pub(crate) fn check(bytes: &[u8], format: format::Format) {
        let Ok(read) = file_text::FileText::read(bytes, format) else { return };
        // A row's reader drops a U+FEFF at the start of its input.
        if !read.text.contains('\u{feff}') {
            for entry in read.contents.entries {
                let again = entry.body_format.body(&read.text[entry.span.clone()]);
                assert_eq!(again, entry.body(&read.text));
            }
        }
    }
}

use std::io::{Cursor, Write};

use hermes_studio_core::{findings, limits, stray};
use knowledge::format::Format;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // Each format's opening is put first, so that a short run gets past it.
    let message = r#"{"messages":[{"id":1,"type":"message","date":"","text":"#;
    let page = "%PDF-1.5\n1 0 obj\n<</Pages 2 0 R>>\nendobj\n2 0 obj\n<</Type/Pages/Kids[3 0 R]>>\nendobj\n\
        3 0 obj\n<</Type/Page/Contents 4 0 R/Resources<</Font<</F<</Type/Font>>>>>>>>\nendobj\n\
        4 0 obj\n<</Length 0>>\nstream\nBT /F 9 Tf (a) Tj ";
    for (format, before, after) in [
        (Format::Note, "data:image/png;base64,AAAAAAAAAAAAAAAAAAAAAAAA", ""),
        (Format::Table, "", ""),
        (Format::JsonLines, "", ""),
        (Format::Json, "", ""),
        (Format::Json, message, "}]}"),
        (Format::Html, "", ""),
        (Format::Html, r#"<div class="message default" id="message1"><div class="text">"#, ""),
        (Format::Subtitles, "00:01.000 --> 00:02.000\n", "\n\n00:02.000 --> 00:03.000\na"),
        (Format::Docx, "", ""),
        (Format::Pdf, page, "\nendstream\nendobj\ntrailer\n<</Root 1 0 R>>"),
    ] {
        knowledge::check(&[before.as_bytes(), input, after.as_bytes()].concat(), format);
    }
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default();
    let stored = options.compression_method(zip::CompressionMethod::Stored);
    archive.start_file("word/document.xml", stored).unwrap();
    archive.write_all(&[b"<p><t>", input, b"</t></p>"].concat()).unwrap();
    let link = r#"<Relationship Id="a" Target="a"/><Relationship Type="styles" Target="b"/>"#;
    for (name, before, after) in [
        ("xl/workbook.xml", r#"<sheet id="a"/><!--"#, "-->"),
        ("xl/_rels/workbook.xml.rels", link, ""),
        ("xl/a", "<row><c><v>1234.5</v></c>", "</row>"),
        ("xl/b", r#"<numFmt formatCode=""#, r#""/><cellXfs><xf/></cellXfs>"#),
    ] {
        archive.start_file(name, stored).unwrap();
        archive.write_all(&[before.as_bytes(), input, after.as_bytes()].concat()).unwrap();
    }
    let archive = archive.finish().unwrap();
    knowledge::check(archive.get_ref(), Format::Docx);
    knowledge::check(archive.get_ref(), Format::Xlsx);
});
