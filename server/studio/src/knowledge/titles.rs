//! Finds the title of a note or a record.

use crate::limits;
use crate::search::fold;
use crate::text::{outline::outline, to_nfc};

/// A title is looked for in this many first bytes of a note.
const OPENING_BYTES: usize = 2048;

/// The folded names of the fields that can hold a title, best first.
const TITLE_FIELDS: [&str; 11] = [
    "title",
    "заголовок",
    "标题",
    "name",
    "название",
    "наименование",
    "имя",
    "名称",
    "topic",
    "тема",
    "id",
];

/// Of the `(name, value)` pairs, returns the value whose name is most likely that of a title.
pub(super) fn best_field<'a, T>(fields: impl Iterator<Item = (&'a str, T)>) -> Option<T> {
    let ranked = fields.filter_map(|(name, value)| Some((rank(name)?, value)));
    ranked.min_by_key(|(rank, _)| *rank).map(|(_, value)| value)
}

/// Whether a field of this name can hold a title. The lower its rank, the likelier it does.
pub(super) fn rank(name: &str) -> Option<usize> {
    let name = fold(name.trim());
    TITLE_FIELDS.iter().position(|field| *field == name)
}

/// The first heading, if it is of the top level or nothing comes before it.
pub(super) fn opening_heading(body: &str) -> Option<String> {
    let end = (0..=OPENING_BYTES).rfind(|&end| body.is_char_boundary(end))?;
    let first = outline(&body[..end]).into_iter().next()?;
    (first.level == 1 || body[..first.bytes.start].trim().is_empty())
        .then(|| normalize(&first.title))
}

/// Puts a title on one line, as NFC, and cuts it to the limit.
pub(super) fn normalize(title: &str) -> String {
    let words = title.split_whitespace().take(limits::TITLE_CHARS);
    let line = to_nfc(&words.collect::<Vec<_>>().join(" "));
    line.chars().take(limits::TITLE_CHARS).collect()
}
