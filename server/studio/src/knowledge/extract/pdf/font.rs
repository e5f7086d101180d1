//! Which letters a font's codes stand for, and how wide they are.

use lopdf::{Dictionary, Document, Encoding, Object};

use super::{Budget, UNKNOWN_LETTER, Unreadable, field, items, load, number};

pub(super) struct Font<'a> {
    /// `None` if the font does not name its letters.
    encoding: Option<Encoding<'a>>,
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
        if let Some(Object::Stream(letters)) = get(font, "ToUnicode") {
            let size = load::unpack(letters, budget)?.len();
            budget.spend(8 * size)?;
        }
        let descendant =
            items(document, get(font, "DescendantFonts")).find_map(|it| it.as_dict().ok());
        let mut encoding = font.get_font_encoding(document).ok();
        match &mut encoding {
            // The rest of the map is for writing, and can take megabytes.
            Some(Encoding::UnicodeMapEncoding(map)) => {
                map.bf_ranges = std::mem::take(map).bf_ranges;
                let ranges = map.bf_ranges.iter().flat_map(|all| all.iter());
                let codes = ranges.map(|(it, _)| (it.end() - it.start()) as usize + 1);
                budget.spend(16 * codes.sum::<usize>().min(1 << 16))?;
            }
            Some(Encoding::SimpleEncoding(_)) => {}
            _ if descendant.is_some() => encoding = None,
            _ => {}
        }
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
        budget.spend(4096)?;
        let name = get(font, "BaseFont").and_then(|it| it.as_name().ok()).unwrap_or_default();
        let default_width = match descendant {
            Some(it) => get(it, "DW").and_then(number).or(Some(1000.0)),
            None => name.starts_with(b"Courier").then_some(600.0),
        };
        let unit = items(document, get(font, "FontMatrix")).find_map(number).unwrap_or(0.001);
        let code_bytes = if descendant.is_some() { 2 } else { 1 };
        Ok(Self { encoding, code_bytes, widths, default_width, unit })
    }

    /// A code's text, and its width as a part of the font's size.
    pub(super) fn glyph(&self, bytes: &[u8]) -> (String, f32) {
        let code = bytes.iter().fold(0, |code, &byte| code << 8 | u32::from(byte));
        let text = self.encoding.as_ref().and_then(|it| it.bytes_to_string(bytes).ok());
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
