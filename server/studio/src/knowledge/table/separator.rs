//! Finds the character that separates a table's cells.

use super::{Row, SAMPLE_ROWS, rows};
use crate::text::lines::lines;

/// If two fit equally well, the earlier one wins, because commas are common inside values.
const SEPARATORS: [u8; 4] = [b'\t', b';', b'|', b','];

/// The separator, and the byte at which the table starts.
pub(super) fn find(text: &str) -> (u8, usize) {
    declared(text).unwrap_or_else(|| (likely(text), 0))
}

/// Excel declares it in a first line such as `sep=;`.
fn declared(text: &str) -> Option<(u8, usize)> {
    let (start, line) = lines(text).find(|(_, line)| !line.trim().is_empty())?;
    match line.trim_end_matches(['\r', '\n']).trim_matches('"').as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator] => {
            Some((*separator, start + line.len()))
        }
        _ => None,
    }
}

/// The separator under which most rows have the same number of cells, and more than one.
fn likely(text: &str) -> u8 {
    let sample = |separator| rows(text, 0, separator).take(SAMPLE_ROWS).collect::<Vec<_>>();
    let agreeing = |&separator: &u8| {
        let widths: Vec<usize> = sample(separator).iter().map(|row| row.cells.len()).collect();
        let alike = |width: &usize| widths.iter().filter(|other| *other == width).count();
        widths.iter().filter(|&&width| width > 1).map(alike).max().unwrap_or(0)
    };
    let commas_are_text = is_one_column_of_prose(text)
        || SEPARATORS.iter().any(|&other| other != b',' && has_commas_in_cells(&sample(other)));
    let candidates = SEPARATORS.into_iter().rev().filter(|&it| it != b',' || !commas_are_text);
    candidates.max_by_key(agreeing).unwrap_or(b',')
}

/// Whether rows that were split at another separator look right, commas and all. One short row is
/// enough to make `Цена, руб` over `0,35` the more even table, so evenness cannot decide this.
fn has_commas_in_cells(sample: &[Row]) -> bool {
    let is_split = |row: &&Row| row.cells.len() > 1;
    let cells = || sample.iter().filter(is_split).flat_map(Row::filled);
    let has_decimal = |cell: &str| {
        cell.as_bytes().windows(3).any(|it| matches!(it, [b'0'..=b'9', b',', b'0'..=b'9']))
    };
    let above = sample.iter().take_while(|row| !is_split(row)).count();
    let opens_with_prose = sample.iter().take(above.max(1)).flat_map(Row::filled).all(is_prose);
    let signs = [above == 0, opens_with_prose, cells().any(has_decimal)];
    2 * sample.iter().filter(is_split).count() >= sample.len().max(3)
        && !cells().any(|cell| cell.contains(",\""))
        && signs.into_iter().filter(|&sign| sign).count() >= 2
}

/// Whether the commas are only punctuation. A spreadsheet that separates with `;` leaves commas
/// unquoted, and a table of one column has no `;` to show it.
fn is_one_column_of_prose(text: &str) -> bool {
    let first = rows(text, 0, b',').next();
    first.is_some_and(|row| row.cells.len() == 1)
        && rows(text, 0, b'\t').take(SAMPLE_ROWS).all(|row| row.filled().all(is_prose))
}

fn is_prose(cell: &str) -> bool {
    cell.split(',').skip(1).all(|rest| rest.starts_with(' '))
}
