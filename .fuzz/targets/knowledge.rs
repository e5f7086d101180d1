//! The readers of knowledge files: any bytes give entries or a cause, and an entry can be made
//! again from its span.

#![no_main]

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
    mod file_text;
    pub(crate) mod format;
    mod json;
    mod table;
    mod titles;

    pub(crate) fn check(bytes: &[u8], format: format::Format) {
        let Ok(read) = file_text::FileText::read(bytes, format) else { return };
        let entries: Vec<_> = (read.contents().entries.into_iter())
            .map(|entry| (entry.body_format, entry.span, entry.body.into_owned()))
            .collect();
        let text = read.into_text();
        for (body_format, span, body) in entries {
            // A row's reader drops a U+FEFF at the start of its input.
            if !text.contains('\u{feff}') {
                assert_eq!(body_format.body(&text[span]), body);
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
    ] {
        knowledge::check(&[before.as_bytes(), input, after.as_bytes()].concat(), format);
    }
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default();
    let stored = options.compression_method(zip::CompressionMethod::Stored);
    archive.start_file("word/document.xml", stored).unwrap();
    archive.write_all(&[b"<p><t>", input, b"</t></p>"].concat()).unwrap();
    knowledge::check(archive.finish().unwrap().get_ref(), Format::Docx);
});
