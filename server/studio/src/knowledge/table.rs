//! The rows of a CSV file, as `column: value` lines.
//!
//! The separator and the header's row are found from the text, as a spreadsheet's user would see them.

use std::ops::Range;
use std::sync::Arc;

use super::entries::{Contents, Shape, title_field};
use crate::text::outline::lines;

/// Of two that fit equally the earlier wins: commas are common inside values.
const SEPARATORS: [u8; 4] = [b'\t', b';', b'|', b','];
/// Rows that the layout is judged by.
const SAMPLE: usize = 50;
const MAX_COLUMN_CHARS: usize = 200;

/// What it takes to read a row by itself.
#[derive(Debug)]
pub(super) struct Layout {
    separator: u8,
    /// Empty if the table has no header.
    columns: Vec<String>,
}

struct Row {
    span: Range<usize>,
    /// Trimmed. At least one is not empty.
    cells: Vec<String>,
}

/// Adds the rows of `text`. Those above the header, such as a caption, become every row's labels.
pub(super) fn read(text: &str, contents: &mut Contents) -> Result<(), String> {
    let (separator, start) =
        declared_separator(text).unwrap_or_else(|| (likely_separator(text), 0));
    let sample: Vec<Row> = rows(text, start, separator).take(SAMPLE).collect();
    let above = header_row(&sample);
    let Some(first) = sample.get(above) else {
        return Ok(());
    };
    let caption = sample[..above].iter().flat_map(Row::filled).collect::<Vec<_>>().join(" ");
    let header = first.cells.iter().filter(|_| is_header(first));
    let columns = header.map(|name| name.chars().take(MAX_COLUMN_CHARS).collect()).collect();
    let layout = Arc::new(Layout { separator, columns });
    let title = title_field(layout.columns.iter().map(String::as_str));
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
        if number < above + usize::from(!layout.columns.is_empty()) {
            continue;
        }
        let named = title.and_then(|at| row.cells.get(at)).filter(|cell| !cell.is_empty());
        let title =
            named.map(String::as_str).or_else(|| row.filled().find(|cell| !is_number(cell)));
        let shape = Shape::Row(Arc::clone(&layout));
        contents.push_record(
            shape,
            row.span.clone(),
            layout.lines(&row),
            title.unwrap_or(""),
            &caption,
        )?;
        if too_wide.is_none() && layout.overflows(&row) {
            too_wide = Some(line(&row));
        }
    }
    too_wide.map_or(Ok(()), |line| {
        let separator = char::from(separator);
        Err(format!("has more cells than columns, first on line {line}; such rows are read without column names. Put quotes around a value that has {separator:?}"))
    })
}

impl Layout {
    /// The entry that one row's bytes make.
    pub(super) fn render(&self, row: &str) -> String {
        rows(row, 0, self.separator).next().map(|row| self.lines(&row)).unwrap_or_default()
    }

    fn lines(&self, row: &Row) -> String {
        // Which cell spilled over is not known, so any column's name might be the wrong one.
        let columns = if self.overflows(row) { &[] } else { &self.columns[..] };
        let mut text = String::new();
        for (at, cell) in row.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            if let Some(column) = columns.get(at).filter(|name| !name.is_empty()) {
                text.extend([column, ": "]);
            }
            text.extend([cell, "\n"]);
        }
        text
    }

    fn overflows(&self, row: &Row) -> bool {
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

/// Excel's first line `sep=;`, and where the table starts.
fn declared_separator(text: &str) -> Option<(u8, usize)> {
    let (_, line) = lines(text).next()?;
    match line.trim_end_matches(['\r', '\n']).trim_matches('"').as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator] => Some((*separator, line.len())),
        _ => None,
    }
}

/// The separator under which most rows have the same number of cells, and more than one.
fn likely_separator(text: &str) -> u8 {
    let agreeing = |&separator: &u8| {
        let widths: Vec<usize> =
            rows(text, 0, separator).take(SAMPLE).map(|row| row.cells.len()).collect();
        let alike = |width: &usize| widths.iter().filter(|other| *other == width).count();
        widths.iter().filter(|&&width| width > 1).map(alike).max().unwrap_or(0)
    };
    SEPARATORS
        .into_iter()
        .rev()
        .filter(|&separator| separator != b',' || !is_one_column_of_prose(text))
        .max_by_key(agreeing)
        .unwrap_or(b',')
}

/// A spreadsheet that separates with `;` leaves commas unquoted, and one column shows no `;`.
fn is_one_column_of_prose(text: &str) -> bool {
    let is_prose = |cell: &String| cell.split(',').skip(1).all(|rest| rest.starts_with(' '));
    let first = rows(text, 0, b',').next();
    first.is_some_and(|row| row.cells.len() == 1)
        && rows(text, 0, b'\t').take(SAMPLE).all(|row| row.cells.iter().all(is_prose))
}

/// The first row that fills most of the width that the table's rows usually do.
fn header_row(sample: &[Row]) -> usize {
    let mut widths: Vec<usize> = sample.iter().map(|row| row.filled().count()).collect();
    widths.sort_unstable();
    let usual = widths.get(widths.len() * 3 / 4).copied().unwrap_or(0);
    let is_wide = |row: &Row| {
        // The corner above a column of row names is often blank.
        let corner = usize::from(row.cells[0].is_empty() && row.cells.len() == usual);
        let comment = row.cells[0].starts_with("# ");
        !comment && 2 * (row.filled().count() + corner) > usual
    };
    sample.iter().position(is_wide).unwrap_or(0)
}

/// A row with numbers other than years is data.
fn is_header(row: &Row) -> bool {
    let is_year = |cell: &str| cell.parse().is_ok_and(|year: u16| (1900..2200).contains(&year));
    row.filled().all(|cell| !is_number(cell) || is_year(cell))
}

fn is_number(cell: &str) -> bool {
    cell.starts_with(|c: char| c.is_ascii_digit())
        && cell.chars().all(|c| c.is_ascii_digit() || matches!(c, '.' | ','))
}

/// A quote that is not closed takes the following lines into its cell.
fn has_open_quote(row: &Row, text: &str) -> bool {
    row.cells.iter().any(|cell| cell.contains(['\n', '\r']))
        && text[row.span.clone()].matches('"').count() % 2 == 1
}
