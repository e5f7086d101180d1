//! The text of a Word document, as it reads with every tracked change accepted.

mod body;
mod fields;
mod numbering;
mod styles;
mod symbols;

use std::collections::HashSet;
use std::mem::take;

use self::body::Body;
use self::numbering::Numbering;
use super::office::{COMPOUND_FILE, Package, Program};
use super::writer::Gap;
use super::xml::{Node, Visit};
use super::{Extracted, Unreadable};
use crate::limits::UNPACKED_BYTES;

const WORD: Program =
    Program { name: "Word", format: "DOCX", limit: UNPACKED_BYTES, check_links: |_| Ok(()) };
/// Word for the web gives the main part the second name.
const MAIN_PARTS: [&str; 2] = ["word/document.xml", "word/document2.xml"];

pub(crate) fn docx(bytes: &[u8]) -> Result<Extracted, Unreadable> {
    if bytes.starts_with(COMPOUND_FILE) {
        return Err(why_compound(bytes).into());
    }
    let package = &mut Package::open(bytes, &WORD)?;
    let main = MAIN_PARTS.into_iter().find(|name| package.has(name));
    let main = main.ok_or_else(|| WORD.damaged("it has no word/document.xml"))?;
    let mut body = Body::default();
    body.styles = styles::read(package)?;
    body.numbering = Numbering::read(package, &body.styles)?;
    for name in ["word/comments.xml", "word/footnotes.xml", "word/endnotes.xml"] {
        body.read(package, name)?;
    }
    let mut text = body.read(package, main)?;
    let (title, main) = (take(&mut body.title), take(&mut body.part));

    // What follows the text: comments on nothing, headers and footers, and the notes.
    let mut below: Vec<_> = take(&mut body.comments).into_values().collect();
    let mut has_even_pages = false;
    scan(package, "word/settings.xml", &mut |node| {
        has_even_pages |= matches!(node, Node::Open("evenAndOddHeaders", tag) if tag.is_on());
        Ok(())
    })?;
    let (mut read, mut seen) = (HashSet::new(), HashSet::new());
    for (kind, pages, id) in &main.margins {
        let is_shown =
            (pages != "first" || main.has_title_page) && (pages != "even" || has_even_pages);
        if let Some(link) = main.links.get(id).filter(|_| is_shown && read.insert(id)) {
            let words = body.read(package, &link.target)?;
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

/// Reads a part, if there is one, without what is no longer in the document.
fn scan(package: &mut Package, name: &str, visit: Visit) -> Result<(), Unreadable> {
    if !package.has(name) {
        return Ok(());
    }
    // How many elements are open, from the one whose content is not read.
    let mut skipped = 0_usize;
    package.read(name, &mut |node| {
        match node {
            Node::Open(..) if skipped > 0 => skipped += 1,
            Node::Close(_) if skipped > 0 => skipped -= 1,
            Node::Text(_) if skipped > 0 => {}
            node => {
                skipped = usize::from(matches!(node, Node::Open(name, _) if is_skipped(name)));
                visit(node)?;
            }
        }
        Ok(())
    })
}

/// Deleted text, earlier formatting, tab stops, and what repeats a text box for older programs.
/// Such an element is opened, but its content and its end are not passed on.
fn is_skipped(name: &str) -> bool {
    matches!(name, "del" | "moveFrom" | "Fallback" | "tabs" | "object" | "tblStylePr" | "sdtPr")
        || name.ends_with("PrChange")
}
