//! The rows of a CSV file, as `column: value` lines.
//!
//! The separator and the header's row are found from the text, as a spreadsheet's user would see them.

mod header;
mod separator;
mod values;

use std::ops::Range;
use std::sync::Arc;

use self::header::{Header, is_number};
use self::values::Columns;
use super::facts::Facts;
use super::titles;
use crate::limits::KNOWLEDGE_ENTRIES;
use crate::text::lines::lines;

/// The layout is detected from this many first rows.
const SAMPLE_ROWS: usize = 50;

/// What is needed to read one row without the rest of the file.
#[derive(Debug)]
pub(super) struct Layout {
    separator: u8,
    /// Empty if the table has no header.
    columns: Vec<String>,
}

struct Row {
    span: Range<usize>,
    /// The cells, trimmed. At least one is not empty.
    cells: Vec<String>,
}

/// A row of data, ready to become an entry.
pub(super) struct Record<'a> {
    pub(super) layout: Arc<Layout>,
    pub(super) span: Range<usize>,
    pub(super) title: &'a str,
    /// The text of the rows above the header.
    pub(super) caption: &'a str,
    pub(super) body: String,
    pub(super) facts: Facts,
}

/// Passes each row of data to `add`. The error says what is wrong with the table.
/// `decimal_mark` is given if the format fixes it.
pub(super) fn read(
    text: &str,
    decimal_mark: Option<char>,
    mut add: impl FnMut(Record) -> Result<(), String>,
) -> Result<(), String> {
    let (separator, start) = separator::find(text);
    let sample: Vec<Row> = rows(text, start, separator).take(SAMPLE_ROWS).collect();
    let Header { caption, columns, doubtful_row, data_from } = Header::find(&sample);
    drop(sample);
    let data = rows(text, start, separator).skip(data_from).filter(|row| row.cells != columns);
    let values = Columns::of(&columns, data.take(KNOWLEDGE_ENTRIES), decimal_mark);
    let layout = Arc::new(Layout { separator, columns });
    let title_column = titles::best_field(layout.columns.iter().map(String::as_str).zip(0..));
    let line = |row: &Row| {
        let bytes = &text[row.span.clone()];
        1 + lines(&text[..row.span.end - bytes.trim_start_matches(['\r', '\n']).len()]).count()
    };
    let mut too_wide = None;
    for (number, row) in rows(text, start, separator).enumerate() {
        if has_open_quote(&row, text) {
            return Err(format!(
                "has a quote on line {} that is never closed; the rows from there on are left out",
                line(&row)
            ));
        }
        let (layout, title_column) = match number {
            _ if doubtful_row == Some(number) => {
                (Arc::new(Layout { separator, columns: Vec::new() }), None)
            }
            _ if number < data_from => continue,
            // Tables that were joined repeat their header.
            _ if doubtful_row.is_none() && row.cells == layout.columns => continue,
            _ => (Arc::clone(&layout), title_column),
        };
        let named =
            title_column.and_then(|at: usize| row.cells.get(at)).filter(|cell| !cell.is_empty());
        let title = named
            .map(String::as_str)
            .or_else(|| row.filled().find(|cell| cell.contains(char::is_alphabetic)))
            .or_else(|| row.filled().find(|cell| !is_number(cell)));
        let (title, body) = (title.unwrap_or(""), layout.render_row(&row));
        let is_named = !layout.columns.is_empty() && !layout.has_extra_cells(&row);
        add(Record {
            facts: if is_named { values.facts(&row) } else { Facts::default() },
            layout: Arc::clone(&layout),
            span: row.span.clone(),
            title,
            caption: &caption,
            body,
        })?;
        if too_wide.is_none() && layout.has_extra_cells(&row) {
            too_wide = Some(line(&row));
        }
    }
    too_wide.map_or(Ok(()), |line| {
        let separator = char::from(separator);
        Err(format!("has more cells than columns, first on line {line}; such rows are read without column names. Put quotes around a value that has {separator:?}"))
    })
}

impl Layout {
    /// Turns one row's text into an entry's body.
    pub(super) fn render(&self, row: &str) -> String {
        rows(row, 0, self.separator).next().map(|row| self.render_row(&row)).unwrap_or_default()
    }

    fn render_row(&self, row: &Row) -> String {
        // Which cell spilled over is not known, so any column's name might be the wrong one.
        let columns = if self.has_extra_cells(row) { &[] } else { &self.columns[..] };
        // Without names, only its place tells a value's column.
        let end = row.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        if columns.is_empty() && row.filled().count() < end {
            return in_columns(&row.cells[..end]) + "\n";
        }
        let mut text = String::new();
        for (at, cell) in row.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            if let Some(column) = columns.get(at).filter(|name| !name.is_empty()) {
                text.extend([column, ": "]);
            }
            text.extend([cell, "\n"]);
        }
        text
    }

    fn has_extra_cells(&self, row: &Row) -> bool {
        !self.columns.is_empty()
            && row.cells.iter().skip(self.columns.len()).any(|cell| !cell.is_empty())
    }
}

impl Row {
    fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }
}

/// The rows from byte `start` on that are not empty.
fn rows(text: &str, start: usize, separator: u8) -> impl Iterator<Item = Row> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    let mut reader = builder.from_reader(&text.as_bytes()[start..]);
    let mut record = csv::StringRecord::new();
    let all = std::iter::from_fn(move || {
        let from = start + reader.position().byte() as usize;
        // It cannot fail: the text is in memory, is UTF-8, and may have rows of any width.
        reader.read_record(&mut record).ok().filter(|&more| more)?;
        let cells = record.iter().map(|cell| cell.trim().to_owned()).collect();
        Some(Row { span: from..start + reader.position().byte() as usize, cells })
    });
    all.filter(|row| row.filled().next().is_some())
}

/// Cells on one line, as `a | | c`, so that each value's column can be counted.
pub(super) fn in_columns(cells: &[String]) -> String {
    let words = cells.iter().flat_map(|cell| ["|", cell.trim()]).skip(1);
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// A quote that is not closed takes the following lines into its cell.
fn has_open_quote(row: &Row, text: &str) -> bool {
    row.cells.iter().any(|cell| cell.contains(['\n', '\r']))
        && text[row.span.clone()].matches('"').count() % 2 == 1
}
