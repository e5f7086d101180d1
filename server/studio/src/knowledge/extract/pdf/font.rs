//! Which letters a font's codes stand for, and how wide they are.

use lopdf::{Dictionary, Document, Encoding, Object, dictionary};

use super::guards::{unpack, weight};
use super::letters::{Letters, code};
use super::{Budget, UNKNOWN_LETTER, Unreadable, field, items, number};

pub(super) struct Font<'a> {
    letters: Letters,
    /// For the codes that `letters` lacks: the text of each if they have one byte, or else the
    /// name of an encoding.
    by_byte: Vec<String>,
    encoding_name: &'a [u8],
    pub(super) code_bytes: usize,
    /// The first code, last code and width of each range, in order.
    widths: Vec<(u32, u32, f32)>,
    default_width: Option<f32>,
    /// The part of the font's size that one unit of width is.
    unit: f32,
}

impl<'a> Font<'a> {
    pub(super) fn new(
        document: &'a Document,
        font: &'a Dictionary,
        budget: &mut Budget,
    ) -> Result<Self, Unreadable> {
        let get = |holder, key| field(document, holder, key);
        let mut letters = Letters::default();
        if let Some(Object::Stream(table)) = get(font, "ToUnicode") {
            let table = unpack(table, budget)?;
            budget.spend(8 * table.len())?;
            letters = Letters::read(&table);
        }
        let descendant =
            items(document, get(font, "DescendantFonts")).find_map(|it| it.as_dict().ok());
        // Many fonts can share one long list.
        for (_, value) in font.iter().chain(descendant.into_iter().flatten()) {
            budget.spend(weight(document.dereference(value).map_or(value, |it| it.1)) / 16)?;
        }
        let (encoding, mut by_byte) = (get(font, "Encoding"), Vec::new());
        if descendant.is_none() && (encoding.is_some() || letters.is_empty()) {
            let encoding = encoding.cloned().unwrap_or("StandardEncoding".into());
            let bare = dictionary! { "Type" => "Font", "Encoding" => encoding };
            let encoding = bare.get_font_encoding(document).ok();
            let text = |byte| encoding.as_ref()?.bytes_to_string(&[byte]).ok();
            by_byte.extend((0..=u8::MAX).map(|byte| text(byte).unwrap_or_default()));
        }
        let encoding_name = encoding.and_then(|it| it.as_name().ok()).unwrap_or_default();
        let mut widths = Vec::new();
        let mut list = items(document, descendant.and_then(|it| get(it, "W")));
        let mut add = |first: f32, last: f32, width: &Object| {
            widths.extend(number(width).map(|width| (first as u32, last as u32, width)));
            budget.spend(16)
        };
        while let (Some(first), Some(next)) = (list.next().and_then(number), list.next()) {
            if let Some(last) = number(next) {
                add(first, last, list.next().unwrap_or(&Object::Null))?;
                continue;
            }
            for (at, width) in items(document, Some(next)).enumerate() {
                add(first + at as f32, first + at as f32, width)?;
            }
        }
        let first = get(font, "FirstChar").and_then(number).unwrap_or(0.0);
        for (at, width) in items(document, get(font, "Widths")).enumerate() {
            add(first + at as f32, first + at as f32, width)?;
        }
        widths.sort_unstable_by_key(|range| range.0);
        budget.spend(8192)?;
        let name = get(font, "BaseFont").and_then(|it| it.as_name().ok()).unwrap_or_default();
        let default_width = match descendant {
            Some(it) => get(it, "DW").and_then(number).or(Some(1000.0)),
            None => name.starts_with(b"Courier").then_some(600.0),
        };
        let unit = items(document, get(font, "FontMatrix")).find_map(number).unwrap_or(0.001);
        let code_bytes = if descendant.is_some() { 2 } else { 1 };
        Ok(Self { letters, by_byte, encoding_name, code_bytes, widths, default_width, unit })
    }

    /// A code's text, and its width as a part of the font's size.
    pub(super) fn glyph(&self, bytes: &[u8]) -> (String, f32) {
        let code = code(bytes);
        let text = self.letters.get(code).or_else(|| match bytes {
            [byte] => self.by_byte.get(usize::from(*byte)).cloned(),
            _ => Encoding::SimpleEncoding(self.encoding_name).bytes_to_string(bytes).ok(),
        });
        let text = match text.as_deref().unwrap_or_default() {
            "" | "\0" => UNKNOWN_LETTER,
            // The bullets of Symbol and Wingdings.
            "\u{f0b7}" | "\u{f0a7}" => "•",
            "\u{ad}" => "-",
            "ﬀ" => "ff",
            "ﬁ" => "fi",
            "ﬂ" => "fl",
            "ﬃ" => "ffi",
            "ﬄ" => "ffl",
            text => text,
        };
        let range = self.widths[..self.widths.partition_point(|it| it.0 <= code)].last();
        let width = range.filter(|it| code <= it.1).map(|it| it.2).or(self.default_width);
        // The standard fonts come without widths. These are near Helvetica's.
        let width = width.unwrap_or(match code as u8 {
            b' ' | b'!' | b',' | b'.' | b':' | b'I' | b'f' | b'i' | b'j' | b'l' | b'r' | b't' => {
                270.0
            }
            b'A'..=b'Z' | b'm' | b'w' => 700.0,
            _ => 540.0,
        });
        (text.replace(char::is_control, " "), width * self.unit)
    }
}
