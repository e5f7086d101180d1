//! The text of a PDF, page by page. `lopdf` parses its objects; the layout is worked out here.

mod content;
mod font;
mod guards;
mod layout;
mod letters;
mod load;
mod scan;
mod tables;

use std::fmt::Write;

use lopdf::{Dictionary, Document, Object, decode_text_string};

use self::content::Interpreter;
use super::{Extracted, Unreadable, check_size, grid_row, too_large};
use crate::limits::STREAMED_BYTES;

/// A font without a table of its letters draws them, but does not say which they are.
const UNKNOWN_LETTER: &str = "\u{fffd}";

pub(crate) fn pdf(bytes: &[u8]) -> Result<Extracted, Unreadable> {
    let mut budget = Budget(STREAMED_BYTES as usize);
    let document = load::load(bytes, &mut budget)?;
    let mut interpreter = Interpreter::new(&document, budget);
    let (mut text, mut has_words) = (String::new(), false);
    let (mut has_unknown_letters, mut is_damaged) = (false, false);
    for (number, id) in (1..).zip(document.page_iter()) {
        let page = document.get_dictionary(id).map_err(damaged)?;
        let drawn = interpreter.page(page)?;
        let unknown = drawn.letters.iter().filter(|it| it.text == UNKNOWN_LETTER).count();
        let is_garbled = 2 * unknown > drawn.letters.len();
        let words = match is_garbled {
            true => String::new(),
            false => tables::text(&drawn, &mut interpreter.budget)?,
        };
        let remark = match words.is_empty() {
            _ if is_garbled => ": no text can be read, as its fonts do not name their letters",
            _ if drawn.is_damaged => ": damaged, so text may be missing",
            true if drawn.has_pictures => ": no text, only a scan or a picture",
            true => ": no text",
            false if drawn.has_pictures => ", with pictures that are not read",
            false => "",
        };
        let _ = writeln!(text, "[Page {number}{remark}]\n{words}");
        for annotation in items(&document, field(&document, page, "Annots")) {
            let mut cost = 64;
            text.extend(annotation.as_dict().ok().and_then(|it| note(&document, it, &mut cost)));
            interpreter.budget.spend(cost)?;
            check_size(text.len())?;
        }
        check_size(text.len())?;
        has_words |= !words.is_empty();
        has_unknown_letters |= is_garbled;
        is_damaged |= drawn.is_damaged;
    }
    let cause = match has_words {
        true => return Ok(Extracted::whole(String::new(), text.trim_end().into())),
        false if is_damaged => return Err(damaged("its pages are damaged")),
        false if has_unknown_letters => {
            "has no text that can be read: its fonts do not name their letters"
        }
        false => "has no text: it is a scan, or has only pictures",
    };
    Err(format!("{cause}. Send the original document, or its pages as pictures").into())
}

/// A line for a comment, a link's address or a form's filled field. What it reads adds to `cost`.
fn note(document: &Document, annotation: &Dictionary, cost: &mut usize) -> Option<String> {
    let mut text = |holder: &Dictionary, key: &str| {
        let value = inherited(document, holder, key)?;
        *cost += guards::weight(value);
        let text = match value {
            Object::Name(name) if name == b"Off" => "☐".into(),
            Object::Name(name) => format!("☑ {}", String::from_utf8_lossy(name)),
            value => decode_text_string(value).ok()?,
        };
        Some(text.replace(char::is_control, " ")).filter(|text| !text.trim().is_empty())
    };
    let name = text(annotation, "T").map(|name| format!(" ({name})")).unwrap_or_default();
    Some(match field(document, annotation, "Subtype")?.as_name().ok()? {
        b"Popup" => return None,
        b"Link" => {
            let action = field(document, annotation, "A")?.as_dict().ok()?;
            format!("[link: {}]\n", text(action, "URI")?)
        }
        b"Widget" => format!("[field{name}: {}]\n", text(annotation, "V")?),
        _ => format!("[comment{name}: {}]\n", text(annotation, "Contents")?),
    })
}

/// What is left of the work that one file may cause, counted in unpacked bytes.
struct Budget(usize);

impl Budget {
    fn spend(&mut self, bytes: usize) -> Result<(), Unreadable> {
        self.0 = self.0.checked_sub(bytes).ok_or_else(|| {
            too_large(format!("unpacks to over {STREAMED_BYTES} bytes of text and drawing"))
        })?;
        Ok(())
    }
}

fn damaged(cause: impl std::fmt::Display) -> Unreadable {
    let cause = cause.to_string();
    format!("is not a readable PDF: {cause:.200}. Save or export it again").into()
}

fn field<'a>(document: &'a Document, holder: &'a Dictionary, key: &str) -> Option<&'a Object> {
    holder.get_deref(key.as_bytes(), document).ok()
}

/// A field of the dictionary, or of the nearest of its parents that has it.
fn inherited<'a>(document: &'a Document, holder: &'a Dictionary, key: &str) -> Option<&'a Object> {
    let parent = |child: &&'a Dictionary| field(document, child, "Parent")?.as_dict().ok();
    std::iter::successors(Some(holder), parent).take(32).find_map(|it| field(document, it, key))
}

/// The items of an array. Any other object is its own only item.
fn items<'a>(document: &'a Document, list: Option<&'a Object>) -> impl Iterator<Item = &'a Object> {
    let all =
        list.map_or(&[][..], |it| it.as_array().map_or(std::slice::from_ref(it), |it| &it[..]));
    all.iter().map(|item| document.dereference(item).map_or(item, |(_, item)| item))
}

fn number(object: &Object) -> Option<f32> {
    object.as_float().ok()
}
