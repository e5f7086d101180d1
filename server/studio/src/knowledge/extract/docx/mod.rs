//! The text of a Word document, as it reads with every tracked change accepted.

mod body;
mod fields;
mod numbering;
mod styles;
mod symbols;
mod xml;

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::io::{Cursor, Read};
use std::mem::take;

use zip::ZipArchive;

use self::body::Body;
use self::numbering::Numbering;
use self::xml::Event;
use super::writer::Gap;
use super::{Extracted, Unreadable};
use crate::limits::UNPACKED_BYTES;
use crate::text::decode;

/// Word for the web gives the main part the second name.
const MAIN_PARTS: [&str; 2] = ["document.xml", "document2.xml"];
/// How an old `.doc` starts, and so does a document with a password.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

pub(crate) fn docx(bytes: &[u8]) -> Result<Extracted, Unreadable> {
    if bytes.starts_with(COMPOUND_FILE) {
        return Err(Unreadable::Malformed(why_compound(bytes).into()));
    }
    let archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut parts = Parts { archive, room: UNPACKED_BYTES };
    let main = MAIN_PARTS.into_iter().find(|name| parts.index(name).is_some());
    let main = main.ok_or_else(|| damaged("it has no word/document.xml"))?;
    let mut body = Body::default();
    body.styles = styles::read(&parts.text("styles.xml")?)?;
    body.numbering = Numbering::read(&parts.text("numbering.xml")?, &body.styles)?;
    for name in ["comments.xml", "footnotes.xml", "endnotes.xml"] {
        parts.read(name, &mut body)?;
    }
    let mut text = parts.read(main, &mut body)?;
    let (title, main) = (take(&mut body.title), take(&mut body.part));

    // What follows the text: comments on nothing, headers and footers, and the notes.
    let mut below: Vec<_> = take(&mut body.comments).into_values().collect();
    let has_even_pages = parts.has_setting("evenAndOddHeaders")?;
    let (mut read, mut seen) = (HashSet::new(), HashSet::new());
    for (kind, pages, id) in &main.margins {
        let is_shown =
            (pages != "first" || main.has_title_page) && (pages != "even" || has_even_pages);
        if let Some(name) = main.targets.get(id).filter(|_| is_shown && read.insert(id)) {
            let words = parts.read(name.trim_start_matches("/word/"), &mut body)?;
            if !words.is_empty() && seen.insert(words.clone()) {
                below.push((kind.to_string(), words));
            }
        }
    }
    for (heading, words) in below {
        body.out.gap(Gap::Paragraph);
        body.out.note(&heading, &words);
    }
    let below = body.out.take_text()?;
    for paragraph in body.cited.iter().flatten().chain([&below]).filter(|it| !it.is_empty()) {
        let gap = if text.is_empty() { "" } else { "\n\n" };
        text.extend([gap, paragraph]);
    }
    Ok(Extracted::whole(title, text))
}

/// Tells by the names of a compound file's streams, which are in UTF-16.
fn why_compound(bytes: &[u8]) -> &'static str {
    let has = |name: &str| {
        let name: Vec<u8> = name.encode_utf16().flat_map(u16::to_le_bytes).collect();
        memchr::memmem::find(bytes, &name).is_some()
    };
    if has("EncryptedPackage") {
        "has a password. Save a copy without one"
    } else if has("WordDocument") {
        "is an old .doc, whatever its name says. Open it in Word and save it as .docx"
    } else {
        "has a password, or is an old .doc. Save it as .docx without a password"
    }
}

fn damaged(cause: impl Display) -> Unreadable {
    let cause = cause.to_string();
    format!("is not a readable DOCX: {cause:.200}. Open it in Word and save it again").into()
}

/// The files in the archive's folder `word`.
struct Parts<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// How many more bytes may be unpacked.
    room: u64,
}

impl Parts<'_> {
    fn index(&self, name: &str) -> Option<usize> {
        self.archive.index_for_name(&format!("word/{name}"))
    }

    /// A part's XML, which is empty if there is no such part.
    fn text(&mut self, name: &str) -> Result<String, Unreadable> {
        let Some(index) = self.index(name) else { return Ok(String::new()) };
        let part = self.archive.by_index(index).map_err(damaged)?;
        let size = part.size();
        self.room = self.room.checked_sub(size).ok_or_else(|| {
            Unreadable::TooLarge(format!(
                "unpacks to over {UNPACKED_BYTES} bytes of text and markup. Split it into smaller files"
            ))
        })?;
        // Asking for one more byte reaches the part's end, where its checksum is compared.
        let mut xml = Vec::with_capacity(size as usize + 1);
        if part.take(size + 1).read_to_end(&mut xml).map_err(damaged)? as u64 > size {
            return Err(damaged("a part is larger than it declares"));
        }
        String::from_utf8(xml).or_else(|it| Ok(decode(it.as_bytes()).map_err(damaged)?.into()))
    }

    /// Reads a part that has paragraphs, and gives the text that is in no note or comment.
    fn read(&mut self, name: &str, body: &mut Body) -> Result<String, Unreadable> {
        let mut targets = HashMap::new();
        xml::scan(&self.text(&format!("_rels/{name}.rels"))?, &mut |event| {
            if let Event::Open("Relationship", tag) = event {
                targets.insert(tag.get("Id"), tag.get("Target"));
            }
            Ok(())
        })?;
        body.read(&self.text(name)?, targets)?;
        body.out.take_text()
    }

    fn has_setting(&mut self, setting: &str) -> Result<bool, Unreadable> {
        let mut is_on = false;
        xml::scan(&self.text("settings.xml")?, &mut |event| {
            is_on |= matches!(event, Event::Open(name, tag) if name == setting && tag.is_on());
            Ok(())
        })?;
        Ok(is_on)
    }
}
