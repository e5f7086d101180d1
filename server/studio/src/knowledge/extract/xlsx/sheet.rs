//! One sheet's cells. Only those that are filled are held, so a far one costs no more than a near one.

use std::collections::{BTreeMap, BTreeSet};

use super::super::writer::STRUCK;
use super::styles::{RichText, Style};
use super::{EXCEL, Node, Package, Unreadable, check_count, check_size, number, too_large};
use crate::knowledge::entries::within_entry_limit;
use crate::limits::SHEET_CELLS;

const MAX_COLUMN: u32 = 16_384;

/// A row and a column, each from 1.
type Place = (u32, u32);

/// What the sheets share.
#[derive(Default)]
pub(super) struct Book {
    pub(super) styles: Vec<Style>,
    pub(super) is_1904: bool,
    strings: Vec<Box<str>>,
    /// How many cells have been filled or merged so far, and with how many bytes.
    cells: usize,
    bytes: usize,
}

#[derive(Default)]
pub(super) struct Sheet {
    /// The filled cells of each row, by column.
    rows: BTreeMap<u32, Vec<(u32, Box<str>)>>,
    hidden_rows: BTreeSet<u32>,
    hidden_columns: BTreeSet<u32>,
    pub(super) has_drawings: bool,
}

#[derive(Default)]
struct Cell {
    kind: String,
    style: usize,
    value: String,
    formula: String,
    inline: RichText,
}

impl Book {
    pub(super) fn read_strings(
        &mut self,
        package: &mut Package,
        part: &str,
    ) -> Result<(), Unreadable> {
        let (mut text, mut bytes) = (RichText::default(), 0);
        package.read(part, &mut |node| {
            let Node::Close("si") = node else { return text.take_in(&node) };
            let text = text.finish();
            bytes += 16 + text.len();
            self.strings.push(text.into());
            check_size(bytes)
        })
    }

    fn count(&mut self, cells: usize, bytes: usize) -> Result<(), Unreadable> {
        (self.cells, self.bytes) = (self.cells + cells, self.bytes + bytes);
        if self.cells as u64 > SHEET_CELLS {
            return Err(too_large(format!("has over {SHEET_CELLS} cells")));
        }
        check_size(self.bytes)
    }

    fn shown(&self, mut cell: Cell) -> Result<String, Unreadable> {
        let style = self.styles.get(cell.style);
        let text = match (cell.kind.as_str(), cell.value.trim()) {
            ("inlineStr", _) => cell.inline.finish(),
            // A library that writes a formula leaves its value to the program that opens the file.
            (kind, "") if kind != "str" && !cell.formula.is_empty() => {
                format!("={} [not calculated]", cell.formula)
            }
            (_, "") => String::new(),
            ("s", at) => {
                let text = at.parse().ok().and_then(|at: usize| self.strings.get(at));
                text.ok_or_else(|| EXCEL.damaged("a cell's text is missing"))?.to_string()
            }
            ("b", value) => if value == "0" { "FALSE" } else { "TRUE" }.into(),
            ("d", date) => {
                date.trim_end_matches('Z').trim_end_matches("T00:00:00").replace('T', " ")
            }
            ("" | "n", value) => match value.parse::<f64>() {
                Ok(value) if value.is_finite() => {
                    number::shown(value, style.map_or("", |it| &it.format), self.is_1904)
                }
                _ => value.into(),
            },
            (_, text) => text.into(),
        };
        let (text, is_struck) = (text.trim(), style.is_some_and(|it| it.is_struck));
        let mark =
            if is_struck && !text.is_empty() && !text.contains(STRUCK) { STRUCK } else { "" };
        Ok([mark, text, mark].concat())
    }
}

impl Sheet {
    pub(super) fn read(
        package: &mut Package,
        part: &str,
        book: &mut Book,
    ) -> Result<Self, Unreadable> {
        let links = package.links(part)?;
        let (mut sheet, mut cell, mut merged) = (Self::default(), Cell::default(), Vec::new());
        let mut at: Place = (0, 0);
        let (mut is_hidden, mut in_value, mut in_formula) = (false, false, false);
        package.read(part, &mut |node| {
            match node {
                Node::Open("col", tag) if tag.has("hidden") => {
                    let [first, last] =
                        ["min", "max"].map(|it| tag.number(it).unwrap_or(0).min(MAX_COLUMN));
                    book.count((first..=last).count() / 16, 0)?;
                    sheet.hidden_columns.extend(first..=last);
                }
                Node::Open("row", tag) => {
                    at = (tag.number("r").unwrap_or(at.0.saturating_add(1)), 0);
                    is_hidden = tag.has("hidden");
                }
                Node::Close("row") if is_hidden && sheet.rows.contains_key(&at.0) => {
                    sheet.hidden_rows.insert(at.0);
                }
                Node::Open("c", tag) => {
                    at = place(&tag.get("r")).unwrap_or((at.0, MAX_COLUMN.min(at.1 + 1)));
                    cell.kind = tag.get("t");
                    cell.style = tag.number("s").unwrap_or(0);
                }
                Node::Open("v", _) => in_value = true,
                Node::Open("f", _) => in_formula = true,
                Node::Close("v" | "f") => (in_value, in_formula) = (false, false),
                Node::Text(text) if in_value || in_formula => {
                    let held = if in_value { &mut cell.value } else { &mut cell.formula };
                    check_size(held.len() + text.len())?;
                    held.push_str(text);
                }
                Node::Close("c") => sheet.add(at, &book.shown(std::mem::take(&mut cell))?, book)?,
                Node::Open("mergeCell", tag) => {
                    book.count(1, 0)?;
                    merged.extend(range(&tag.get("ref")));
                }
                Node::Open("hyperlink", tag) => {
                    if let Some(link) = links.get(&tag.get("id"))
                        && let Some((at, _)) = range(&tag.get("ref"))
                        && let address = link.target.trim_end_matches('/')
                        && sheet.get(at).is_none_or(|text| text.trim_end_matches('/') != address)
                    {
                        sheet.add(at, &format!("({})", link.target), book)?;
                    }
                }
                Node::Open("drawing", _) => sheet.has_drawings = true,
                node => cell.inline.take_in(&node)?,
            }
            Ok(())
        })?;
        for link in links.values().filter(|link| link.kind == "comments") {
            sheet.read_comments(package, &link.target, book)?;
        }
        merged.into_iter().try_for_each(|(first, last)| sheet.merge(first, last, book))?;
        Ok(sheet)
    }

    fn read_comments(
        &mut self,
        package: &mut Package,
        part: &str,
        book: &mut Book,
    ) -> Result<(), Unreadable> {
        let (mut text, mut at, mut count) = (RichText::default(), None, 0);
        package.read(part, &mut |node| {
            match (node, at) {
                (Node::Open("comment", tag), _) => at = place(&tag.get("ref")),
                (Node::Close("comment"), Some(at)) => {
                    count += 1;
                    self.add(at, &format!("[comment: {}]", text.finish().trim()), book)?;
                }
                (node, _) => text.take_in(&node)?,
            }
            check_count(count)
        })
    }

    /// The first cell's text is repeated down the rows that have text. The cells under it are unseen.
    fn merge(&mut self, first: Place, last: Place, book: &mut Book) -> Result<(), Unreadable> {
        let text: Option<Box<str>> = self.get(first).map(Into::into);
        for (_, row) in self.rows.range_mut(first.0..=last.0.max(first.0)) {
            book.count(1 + row.len() / 64, text.as_ref().map_or(0, |it| it.len()))?;
            let [from, to] = [first.1, last.1.max(first.1) + 1]
                .map(|column| row.partition_point(|it| it.0 < column));
            row.splice(from..to, text.clone().map(|text| (first.1, text)));
        }
        Ok(())
    }

    fn get(&self, (row, column): Place) -> Option<&str> {
        let row = self.rows.get(&row)?;
        Some(&row[row.binary_search_by_key(&column, |it| it.0).ok()?].1)
    }

    /// Puts text in a cell, after any that is there.
    fn add(&mut self, (row, column): Place, text: &str, book: &mut Book) -> Result<(), Unreadable> {
        if text.is_empty() {
            return Ok(());
        }
        book.count(1, text.len() + self.get((row, column)).map_or(0, str::len))?;
        let row = self.rows.entry(row).or_default();
        match row.binary_search_by_key(&column, |it| it.0) {
            Ok(at) => row[at].1 = format!("{} {text}", row[at].1).into(),
            Err(at) => row.insert(at, (column, text.into())),
        }
        // The rows of a title and a header are not records.
        within_entry_limit(self.rows.len().saturating_sub(50)).map_err(Unreadable::TooLarge)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The rows that have text, all of one width, without the columns that have none.
    pub(super) fn into_rows(self) -> impl Iterator<Item = Vec<String>> {
        // Collecting would first hold the column of every cell.
        let mut columns = BTreeSet::new();
        columns.extend(self.rows.values().flatten().map(|cell| cell.0));
        let columns = Vec::from_iter(columns);
        let width = columns.len() + usize::from(!self.hidden_rows.is_empty());
        self.rows.into_iter().map(move |(number, cells)| {
            let mut row = vec![String::new(); width];
            for (column, text) in cells {
                let mark =
                    if self.hidden_columns.contains(&column) { " [hidden column]" } else { "" };
                row[columns.partition_point(|it| *it < column)] = text.into_string() + mark;
            }
            if self.hidden_rows.contains(&number) {
                row[width - 1] = "[hidden row]".into();
            }
            row
        })
    }
}

/// Reads a name such as `B12`.
fn place(name: &str) -> Option<Place> {
    let length =
        name.find(|it: char| !it.is_ascii_uppercase()).filter(|at| (1..=3).contains(at))?;
    let (letters, row) = name.split_at(length);
    let column = letters.bytes().fold(0, |column, it| column * 26 + u32::from(it - b'A' + 1));
    Some((row.parse().ok()?, column))
}

fn range(name: &str) -> Option<(Place, Place)> {
    let (first, last) = name.split_once(':').unwrap_or((name, name));
    place(first).zip(place(last))
}
