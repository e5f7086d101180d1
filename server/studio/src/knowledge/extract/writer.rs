//! Lays out the text of a page or a document: paragraphs, lines, and tables as `a | b` rows.

/// What separates two pieces of text. Of several in a row, the widest is written.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    #[default]
    None,
    Space,
    Line,
    Paragraph,
    /// It counts as the widest, so that a cell's first paragraph stays in its row.
    Cell,
}

#[derive(Default)]
pub(super) struct Writer {
    pub(super) text: String,
    gap: Gap,
    row_start: usize,
}

impl Writer {
    pub(super) fn gap(&mut self, gap: Gap) {
        self.gap = self.gap.max(gap);
    }

    /// Breaks the line. Two breaks in a row start a paragraph.
    pub(super) fn line_break(&mut self) {
        self.gap(if self.gap == Gap::Line { Gap::Paragraph } else { Gap::Line });
    }

    /// Marks the start or the end of a table's row.
    pub(super) fn row(&mut self) {
        (self.gap, self.row_start) = (Gap::Paragraph, self.text.len());
    }

    /// Marks the start of a cell.
    pub(super) fn cell(&mut self) {
        if self.text.len() > self.row_start {
            self.gap = Gap::Cell;
        }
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
        if text.is_empty() {
            return;
        }
        self.text.push_str(match std::mem::take(&mut self.gap) {
            _ if self.text.is_empty() => "",
            Gap::None => "",
            Gap::Space => " ",
            Gap::Line => "\n",
            Gap::Paragraph => "\n\n",
            Gap::Cell => " | ",
        });
        // A soft hyphen only says where a word may be broken.
        self.text.extend(text.split('\u{ad}'));
    }
}
