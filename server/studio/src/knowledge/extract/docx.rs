//! The text of a Word document, as it reads with every tracked change accepted.

use std::fmt::Display;
use std::io::{Cursor, Read};

use quick_xml::Reader;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::writer::{Gap, Writer};
use super::{Extracted, Unreadable, check_depth};
use crate::limits::UNPACKED_BYTES;
use crate::text::decode;

/// Word for the web gives the main part the second name.
const MAIN_PARTS: [&str; 2] = ["word/document.xml", "word/document2.xml"];
const NOTE_PARTS: [&str; 2] = ["word/footnotes.xml", "word/endnotes.xml"];
/// How an old `.doc` starts, and so does a document with a password.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

pub(crate) fn docx(bytes: &[u8]) -> Result<Extracted, Unreadable> {
    if bytes.starts_with(COMPOUND_FILE) {
        let cause = "has a password, or is an old .doc. Save it as .docx without a password";
        return Err(Unreadable::Malformed(cause.into()));
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let main = MAIN_PARTS.into_iter().find_map(|name| archive.index_for_name(name));
    let main = main.ok_or_else(|| damaged("it has no word/document.xml"))?;
    let notes = NOTE_PARTS.map(|name| archive.index_for_name(name));
    let (mut document, mut room) = (Document::default(), UNPACKED_BYTES);
    for index in [main].into_iter().chain(notes.into_iter().flatten()) {
        let part = archive.by_index(index).map_err(damaged)?;
        let size = part.size();
        room = room.checked_sub(size).ok_or_else(|| {
            Unreadable::TooLarge(format!(
                "unpacks to over {UNPACKED_BYTES} bytes of text and markup. Split it into smaller files"
            ))
        })?;
        // Asking for one more byte reaches the part's end, where its checksum is compared.
        let mut xml = Vec::with_capacity(size as usize + 1);
        if part.take(size + 1).read_to_end(&mut xml).map_err(damaged)? as u64 > size {
            return Err(damaged("a part is larger than it declares"));
        }
        document.read(&decode(&xml).map_err(damaged)?)?;
    }
    Ok(Extracted::whole(document.title, document.body.text))
}

fn damaged(cause: impl Display) -> Unreadable {
    let cause = cause.to_string();
    format!("is not a readable DOCX: {cause:.200}. Open it in Word and save it again").into()
}

#[derive(Default)]
struct Document {
    body: Writer,
    /// The first paragraph, if it is a heading.
    title: String,
    in_title: bool,
    in_text: bool,
    in_hidden_run: bool,
}

impl Document {
    fn read(&mut self, xml: &str) -> Result<(), Unreadable> {
        let mut reader = Reader::from_str(xml);
        reader.config_mut().expand_empty_elements = true;
        // `left_out` is the depth of the open element whose content is not read.
        let (mut depth, mut left_out) = (0_usize, None);
        loop {
            match reader.read_event().map_err(damaged)? {
                Event::Start(tag) => {
                    depth += 1;
                    check_depth(depth)?;
                    match tag.local_name().as_ref() {
                        _ if left_out.is_some() => {}
                        // `Fallback` repeats a text box for older programs, and `tabs` are stops.
                        "del" | "moveFrom" | "rPrChange" | "Fallback" | "tabs" => {
                            left_out = Some(depth)
                        }
                        name => self.open(name, &tag),
                    }
                }
                Event::End(tag) => {
                    if left_out.is_none() {
                        self.close(tag.local_name().as_ref());
                    }
                    left_out.take_if(|its| *its == depth);
                    depth = depth.saturating_sub(1);
                }
                Event::Text(text) => self.write(&text),
                Event::CData(text) => self.write(&text),
                Event::GeneralRef(name) => match name.resolve_char_ref().map_err(damaged)? {
                    Some(character) => self.write(character.encode_utf8(&mut [0; 4])),
                    None => self.write(resolve_predefined_entity(&name).unwrap_or_default()),
                },
                Event::Eof if depth > 0 => return Err(damaged("its text is cut short")),
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }

    fn open(&mut self, name: &str, tag: &BytesStart) {
        let value = || {
            let mut attributes = tag.attributes();
            let mut all = attributes.with_checks(false).map_while(Result::ok);
            all.find(|it| it.key.local_name().as_ref() == "val").map(|it| it.value.to_lowercase())
        };
        match name {
            "t" => self.in_text = true,
            "r" => self.in_hidden_run = false,
            "vanish" => {
                self.in_hidden_run = !matches!(value().as_deref(), Some("0" | "false" | "off"))
            }
            "p" => self.body.gap(Gap::Paragraph),
            // A Russian Word calls the style of the first heading `1`.
            "pStyle" if self.body.text.is_empty() => {
                self.in_title = matches!(value().as_deref(), Some("title" | "heading1" | "1"));
            }
            "tab" | "ptab" => self.body.gap(Gap::Space),
            "br" | "cr" => self.body.line_break(),
            "noBreakHyphen" => self.body.verbatim("-"),
            "tr" => self.body.row(),
            "tc" => self.body.cell(),
            _ => {}
        }
    }

    fn close(&mut self, name: &str) {
        match name {
            "t" => self.in_text = false,
            "tbl" => self.body.row(),
            "p" => {
                if std::mem::take(&mut self.in_title) {
                    self.title.clone_from(&self.body.text);
                }
                self.body.gap(Gap::Paragraph);
            }
            _ => {}
        }
    }

    fn write(&mut self, text: &str) {
        if self.in_text && !self.in_hidden_run {
            self.body.words(text);
        }
    }
}
