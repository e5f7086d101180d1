//! Keeps each cell of a table in its column, whatever is empty or merged.

use std::mem::take;

use super::writer::one_line;
use crate::knowledge::table::in_columns;
use crate::limits::REPEATED_BYTES;

/// Browsers cut a wider cell to this many columns.
const MAX_COLUMNS: usize = 1000;

#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    /// Zero counts as one.
    pub(super) columns: usize,
    /// How many rows below its own the cell covers, which is how HTML merges rows.
    pub(super) rows_below: usize,
    /// Whether it is a part of the cell above, which is how Word does.
    pub(super) joins_above: bool,
    pub(super) joins_left: bool,
}

#[derive(Default)]
struct Cell {
    text: String,
    rows_below: usize,
}

#[derive(Default)]
pub(super) struct Grid {
    above: Vec<Cell>,
    row: Vec<Cell>,
}

impl Grid {
    /// Adds a cell. Its text is in its first column, and is repeated in each of its rows.
    pub(super) fn add(&mut self, mut text: String, span: Span, repeated: &mut u64) {
        while self.above.get(self.row.len()).is_some_and(|cell| cell.rows_below > 0) {
            self.carry_down(repeated);
        }
        if span.joins_above {
            let above = self.above.get_mut(self.row.len()).map(|cell| take(&mut cell.text));
            text = above.filter(|above| !above.is_empty()).unwrap_or(text);
            *repeated += text.len() as u64;
        } else if span.joins_left {
            text.clear();
        }
        let columns = span.columns.clamp(1, MAX_COLUMNS);
        *repeated += ((columns - 1) * size_of::<Cell>()) as u64;
        if *repeated <= REPEATED_BYTES {
            let cell = |_| Cell { text: take(&mut text), rows_below: span.rows_below };
            self.row.extend((0..columns).map(cell));
        }
    }

    /// Fills the next column with the cell above, if that spans this row, or else leaves it empty.
    fn carry_down(&mut self, repeated: &mut u64) {
        let Cell { text, rows_below } = take(&mut self.above[self.row.len()]);
        let cell = rows_below.checked_sub(1).map(|rows_below| Cell { text, rows_below });
        let cell = cell.unwrap_or_default();
        *repeated += (cell.text.len() + size_of::<Cell>()) as u64;
        self.row.push(cell);
    }

    pub(super) fn has_open_row(&self) -> bool {
        !self.row.is_empty()
    }

    /// The row's text, which is empty if all its cells are.
    pub(super) fn end_row(&mut self, repeated: &mut u64) -> String {
        let covered = self.above.iter().rposition(|cell| cell.rows_below > 0);
        while covered.is_some_and(|last| self.row.len() <= last) {
            self.carry_down(repeated);
        }
        self.above = take(&mut self.row);
        if *repeated > REPEATED_BYTES {
            self.above.clear();
        }
        match &self.above[..] {
            cells if cells.iter().all(|cell| cell.text.trim().is_empty()) => String::new(),
            // A row of one cell is a frame, and its paragraphs and tables stay as they are.
            [only] => only.text.clone(),
            cells => {
                let escaped =
                    |cell: &Cell| one_line(&cell.text).replace("\\|", "|").replace('|', "\\|");
                in_columns(&Vec::from_iter(cells.iter().map(escaped)))
            }
        }
    }
}
