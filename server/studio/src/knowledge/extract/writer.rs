//! Turns what a reader finds in a page or a document into Markdown: paragraphs, list items, tables
//! as `a | b` rows, marks, and notes in square brackets.

use std::mem::take;

use super::Unreadable;
use super::grid::{Grid, Span};
use crate::limits::REPEATED_BYTES;

/// What separates two pieces of text. Of several in a row, the widest is written.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    #[default]
    None,
    Space,
    Line,
    Paragraph,
}

/// The looks of a text that change its meaning.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Marks {
    pub(super) is_struck: bool,
    pub(super) position: Position,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Position {
    #[default]
    Baseline,
    Raised,
    Lowered,
}

pub(super) const STRUCK: &str = "~~";

impl Position {
    fn sign(self) -> &'static str {
        match self {
            Self::Baseline => "",
            Self::Raised => "^",
            Self::Lowered => "~",
        }
    }
}

/// The text of the document, or of one cell.
#[derive(Default)]
struct Flow {
    text: String,
    gap: Gap,
    /// The marks that are open at the end of `text`.
    open: Marks,
    /// The label of a list item that has no text yet.
    label: String,
}

impl Flow {
    fn push(&mut self, text: &str, marks: Marks) {
        let gap = take(&mut self.gap);
        let stays_struck = gap < Gap::Line && self.open.is_struck && marks.is_struck;
        let stays = gap < Gap::Line && self.open == marks;
        if !stays {
            self.close_marks(stays_struck);
        }
        if !self.text.is_empty() {
            self.text.push_str(["", " ", "\n", "\n\n"][gap as usize]);
        }
        self.text.push_str(&take(&mut self.label));
        if !stays {
            let strike = if marks.is_struck && !stays_struck { STRUCK } else { "" };
            self.text.extend([strike, marks.position.sign()]);
        }
        self.open = marks;
        // A soft hyphen only says where a word may be broken.
        self.text.extend(text.split('\u{ad}'));
    }

    fn close_marks(&mut self, stays_struck: bool) {
        let strike = if self.open.is_struck && !stays_struck { STRUCK } else { "" };
        self.text.extend([self.open.position.sign(), strike]);
    }

    fn into_text(mut self) -> String {
        self.close_marks(false);
        self.text
    }
}

#[derive(Default)]
struct Table {
    grid: Grid,
    /// The open cell, and the text around the table, which waits for the cell's end.
    cell: Option<(Span, Flow)>,
}

#[derive(Default)]
pub(super) struct Writer {
    /// The marks of the text that comes next.
    pub(super) marks: Marks,
    flow: Flow,
    tables: Vec<Table>,
    /// The bytes that were written again, or that the file gives once and can use many times.
    repeated: u64,
}

impl Writer {
    /// The text of the open cell, or else of the document so far.
    pub(super) fn text(&self) -> &str {
        &self.flow.text
    }

    /// Gives the text so far, and starts a new one.
    pub(super) fn take_text(&mut self) -> Result<String, Unreadable> {
        while !self.tables.is_empty() {
            self.end_table();
        }
        if self.repeated > REPEATED_BYTES {
            return Err(Unreadable::TooLarge(format!(
                "repeats over {REPEATED_BYTES} bytes in its merged cells, nested tables, numbers \
                 and links. Split it, or copy its text into a .txt file"
            )));
        }
        Ok(take(&mut self.flow).into_text())
    }

    fn may_repeat(&mut self, text: &str) -> bool {
        self.repeated += text.len() as u64;
        self.repeated <= REPEATED_BYTES
    }

    pub(super) fn gap(&mut self, gap: Gap) {
        self.flow.gap = self.flow.gap.max(gap);
    }

    /// Breaks the line. Two breaks in a row start a paragraph.
    pub(super) fn line_break(&mut self) {
        self.gap(if self.flow.gap == Gap::Line { Gap::Paragraph } else { Gap::Line });
    }

    /// Adds text, with each run of white space as one space.
    pub(super) fn words(&mut self, text: &str) {
        for (number, word) in text.split([' ', '\t', '\n', '\r', '\u{c}']).enumerate() {
            if number > 0 {
                self.gap(Gap::Space);
            }
            self.verbatim(word);
        }
    }

    pub(super) fn verbatim(&mut self, text: &str) {
        if !text.is_empty() {
            self.flow.push(text, self.marks);
        }
    }

    /// Starts a list item, whose label is written with its first text.
    pub(super) fn item(&mut self, level: usize, label: &str) {
        self.gap(Gap::Line);
        if !label.is_empty() && self.may_repeat(label) {
            let indent = if self.flow.label.is_empty() { level.min(8) } else { 0 };
            self.flow.label.extend(["  ".repeat(indent).as_str(), label, " "]);
        }
    }

    pub(super) fn end_item(&mut self) {
        self.flow.label.clear();
    }

    /// Adds a note such as `[comment, Anna: too dark]`.
    pub(super) fn note(&mut self, kind: &str, text: &str) {
        let text = one_line(text);
        let colon = if text.is_empty() { "" } else { ": " };
        self.gap(Gap::Space);
        self.unmarked(&format!("[{kind}{colon}{text}]"));
    }

    /// Says that a picture or the like stands here.
    pub(super) fn left_out(&mut self, kind: &str, description: &str) {
        self.note(&format!("{kind} not shown"), description);
        self.gap(Gap::Space);
    }

    pub(super) fn unmarked(&mut self, text: &str) {
        if self.may_repeat(text) {
            self.flow.push(text, Marks::default());
        }
    }

    /// Ends a link whose words start at `start` in `text()`, with its address unless they show it.
    pub(super) fn end_link(&mut self, start: usize, address: &str, anchor: &str) {
        if address.is_empty() || !self.may_repeat(address) {
            return;
        }
        let words = self.flow.text.get(start..).unwrap_or_default().trim().trim_end_matches('/');
        let is_shown = address.trim_end_matches('/').strip_suffix(words).is_some_and(|scheme| {
            scheme.is_empty() || scheme.ends_with(':') || scheme.ends_with("://")
        });
        if !words.is_empty() && !is_shown {
            let hash = if anchor.is_empty() { "" } else { "#" };
            let gap = std::mem::replace(&mut self.flow.gap, Gap::Space);
            self.flow.push(&format!("({address}{hash}{anchor})"), Marks::default());
            self.flow.gap = gap;
        }
    }

    pub(super) fn tick(&mut self, is_ticked: bool) {
        self.gap(Gap::Space);
        self.verbatim(if is_ticked { "☑" } else { "☐" });
        self.gap(Gap::Space);
    }

    pub(super) fn table(&mut self) {
        self.gap(Gap::Paragraph);
        self.tables.push(Table::default());
    }

    pub(super) fn cell(&mut self, span: Span) {
        self.end_cell();
        match self.tables.last_mut() {
            Some(table) => table.cell = Some((span, take(&mut self.flow))),
            None => self.gap(Gap::Space),
        }
    }

    /// The open cell's span, for a format that gives it inside the cell.
    pub(super) fn span(&mut self) -> Option<&mut Span> {
        Some(&mut self.tables.last_mut()?.cell.as_mut()?.0)
    }

    pub(super) fn end_cell(&mut self) {
        let Some(table) = self.tables.last_mut() else { return };
        let Some((span, around)) = table.cell.take() else { return };
        let text = std::mem::replace(&mut self.flow, around).into_text();
        table.grid.add(text, span, &mut self.repeated);
    }

    pub(super) fn has_open_row(&self) -> bool {
        self.tables.last().is_some_and(|table| table.grid.has_open_row())
    }

    pub(super) fn end_row(&mut self) {
        self.end_cell();
        let row = self.tables.last_mut().map(|table| table.grid.end_row(&mut self.repeated));
        let row = row.unwrap_or_default();
        self.gap(Gap::Paragraph);
        // The row of an inner table is copied again with each row around it.
        if !row.is_empty() && (self.tables.len() == 1 || self.may_repeat(&row)) {
            self.flow.push(&row, Marks::default());
            self.gap(Gap::Paragraph);
        }
    }

    /// Ends a group of rows, such as a table's head. No cell spans past it.
    pub(super) fn end_rows(&mut self) {
        self.end_cell();
        if self.has_open_row() {
            self.end_row();
        }
        if let Some(table) = self.tables.last_mut() {
            table.grid = Grid::default();
        }
    }

    pub(super) fn end_table(&mut self) {
        self.end_rows();
        self.tables.pop();
        self.gap(Gap::Paragraph);
    }
}

/// The text with ` / ` between its lines. A space would make one number of `100` over `200`.
pub(super) fn one_line(text: &str) -> String {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.flat_map(|line| [" / ", line]).skip(1).collect()
}

/// Whether the text has notes from `Writer::left_out`, and no words beside them.
pub(crate) fn is_all_left_out(text: &str) -> bool {
    let is_blank = |text: &str| text.chars().all(|it| it.is_whitespace() || "|/-".contains(it));
    let is_note = |piece: &str| {
        piece.split_once(']').is_some_and(|(note, after)| {
            note.split(':').next().is_some_and(|kind| kind.ends_with(" not shown"))
                && is_blank(after)
        })
    };
    text.split_once('[')
        .is_some_and(|(before, rest)| is_blank(before) && rest.split('[').all(is_note))
}
