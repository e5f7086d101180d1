//! A font's table from codes to letters, its `ToUnicode`. `lopdf` would visit each code of every
//! range, and a range can have four billion.

use std::collections::BTreeMap;

use lopdf::Object;
use lopdf::content::Content;

/// The texts are in UTF-16.
#[derive(Default)]
pub(super) struct Letters {
    single: BTreeMap<u32, Vec<u16>>,
    /// By its first code, each range's last code and first text.
    ranges: BTreeMap<u32, (u32, Vec<u16>)>,
}

impl Letters {
    /// Past its opening, the table is written like a page's drawing: operands, then an operator.
    pub(super) fn read(table: &[u8]) -> Self {
        let mut all = Self::default();
        let start = memchr::memmem::find(table, b"beginbf").unwrap_or(0);
        for section in Content::decode_iter(&table[start..]).map_while(Result::ok) {
            let width = match section.operator.as_str() {
                "endbfchar" => 2,
                "endbfrange" => 3,
                _ => continue,
            };
            for row in section.operands.chunks_exact(width) {
                let first = code(bytes(&row[0]));
                match &row[1..] {
                    [_, Object::Array(texts)] => {
                        all.single.extend((first..=u32::MAX).zip(texts.iter().map(units)));
                    }
                    [last, text] => _ = all.ranges.insert(first, (code(bytes(last)), units(text))),
                    _ => _ = all.single.insert(first, units(&row[1])),
                }
            }
        }
        all
    }

    pub(super) fn is_empty(&self) -> bool {
        self.single.is_empty() && self.ranges.is_empty()
    }

    pub(super) fn get(&self, code: u32) -> Option<String> {
        if let Some(text) = self.single.get(&code) {
            return Some(String::from_utf16_lossy(text));
        }
        let (first, (last, text)) = self.ranges.range(..=code).next_back()?;
        let (end, start) = text.split_last().filter(|_| code <= *last)?;
        Some(String::from_utf16_lossy(
            &[start, &[end.wrapping_add((code - first) as u16)]].concat(),
        ))
    }
}

pub(super) fn code(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0, |code, &byte| code << 8 | u32::from(byte))
}

fn bytes(string: &Object) -> &[u8] {
    string.as_str().unwrap_or_default()
}

fn units(text: &Object) -> Vec<u16> {
    bytes(text).chunks(2).map(|unit| code(unit) as u16).collect()
}
