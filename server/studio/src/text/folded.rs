//! A text as a model sees it, with the way back to the bytes that are stored.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Which differences are taken out of a text.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fold {
    /// CRLF becomes LF.
    LineEnds,
    /// So does all else that a model cannot see or type.
    Invisible,
}

/// A folded text, which follows the edits of the stored one without being made again.
#[derive(Debug, PartialEq)]
pub(super) struct Folded {
    pub(super) text: String,
    /// Where the two differ, in order.
    changes: Vec<Change>,
}

#[derive(Debug, PartialEq)]
struct Change {
    stored: Range<usize>,
    folded: Range<usize>,
}

impl Folded {
    pub(super) fn new(stored: &str, fold: Fold) -> Self {
        let mut this = Self { text: String::with_capacity(stored.len()), changes: Vec::new() };
        // Blanks before this offset are known not to end a line.
        let (mut at, mut inner_blanks_end) = (0, 0);
        while at < stored.len() {
            let (rest, start) = (&stored[at..], this.text.len());
            let length = match fold {
                Fold::LineEnds => this.push_line(rest),
                Fold::Invisible if at >= inner_blanks_end && rest.starts_with(is_blank) => {
                    let after = rest.trim_start_matches(is_blank);
                    inner_blanks_end = stored.len() - after.len();
                    match after.starts_with(is_line_end) {
                        true => rest.len() - after.len(),
                        false => this.push_visible(rest),
                    }
                }
                Fold::Invisible => this.push_visible(rest),
            };
            if this.text[start..] != rest[..length] {
                this.changes
                    .push(Change { stored: at..at + length, folded: start..this.text.len() });
            }
            at += length;
        }
        this
    }

    /// How many places differ. For [`Fold::LineEnds`], that is the number of CRLFs.
    pub(super) fn differences(&self) -> usize {
        self.changes.len()
    }

    /// The stored bytes that a folded range stands for, without what is dropped at its two ends.
    /// `None` if it would split a character.
    pub(super) fn stored(&self, range: Range<usize>) -> Option<Range<usize>> {
        let offset = |at: usize, passed: usize| match passed.checked_sub(1) {
            Some(last) => Some(
                self.changes[last].stored.end + at.checked_sub(self.changes[last].folded.end)?,
            ),
            None => Some(at),
        };
        let passed = |at: usize| self.changes.partition_point(|it| it.folded.start < at);
        let with_dropped = |at: usize| {
            self.changes.partition_point(|it| it.folded.start < at || it.folded.end <= at)
        };
        Some(offset(range.start, with_dropped(range.start))?..offset(range.end, passed(range.end))?)
    }

    /// Follows the replacement of `range` with `new`. `stored` is the text before it.
    pub(super) fn replace(&mut self, stored: &str, range: Range<usize>, new: &str, fold: Fold) {
        // The part that is folded again ends where neither side can affect the other.
        let is_edge = |at: &usize| {
            stored.is_char_boundary(*at)
                && !stored[..*at].ends_with(|c| c == '\r' || fold == Fold::Invisible && is_blank(c))
                && !stored[*at..].starts_with(|c| fold == Fold::Invisible && joins_previous(c))
        };
        let start = (0..range.start).rev().find(is_edge).unwrap_or(0);
        let end = (range.end + 1..stored.len()).find(is_edge).unwrap_or(stored.len());
        let piece = [&stored[start..range.start], new, &stored[range.end..end]].concat();
        let Self { text, changes } = Self::new(&piece, fold);

        let locate = |at: usize| {
            let passed = self.changes.partition_point(|it| it.stored.start < at);
            let last = self.changes[..passed].last();
            (passed, last.map_or(at, |last| last.folded.end + (at - last.stored.end)))
        };
        let ((first, from), (last, to)) = (locate(start), locate(end));
        let moved = |range: &Range<usize>, old: usize, new: usize| {
            range.start - old + new..range.end - old + new
        };
        for later in &mut self.changes[last..] {
            later.stored = moved(&later.stored, end, start + piece.len());
            later.folded = moved(&later.folded, to, from + text.len());
        }
        let placed = |it: Change| Change {
            stored: moved(&it.stored, 0, start),
            folded: moved(&it.folded, 0, from),
        };
        self.changes.splice(first..last, changes.into_iter().map(placed));
        self.text.replace_range(from..to, &text);
    }

    /// Folds the start of `rest`, and gives the number of bytes that it took.
    fn push_line(&mut self, rest: &str) -> usize {
        if rest.starts_with("\r\n") {
            self.text.push('\n');
            return 2;
        }
        let length = rest.find("\r\n").unwrap_or(rest.len());
        self.text.push_str(&rest[..length]);
        length
    }

    fn push_visible(&mut self, rest: &str) -> usize {
        let mut chars = rest.chars();
        let first = chars.next().unwrap_or_default();
        match first {
            _ if is_invisible(first) => {}
            _ if is_blank(first) => self.text.push(' '),
            '\r' if rest.starts_with("\r\n") => return self.push_line(rest),
            _ if is_line_end(first) => self.text.push('\n'),
            '‘' | '’' | '‚' | '‛' | 'ʼ' | '′' | '‹' | '›' => self.text.push('\''),
            '“' | '”' | '„' | '‟' | '″' | '«' | '»' => self.text.push('"'),
            '\u{2010}'..='\u{2015}' | '\u{2212}' => self.text.push('-'),
            '…' => self.text.push_str("..."),
            _ => {
                let length = rest.len() - chars.as_str().trim_start_matches(joins_previous).len();
                match length == first.len_utf8()
                    && (first.is_ascii() || ('Ѐ'..='џ').contains(&first))
                {
                    true => self.text.push(first),
                    false => self.text.extend(rest[..length].nfc()),
                }
                return length;
            }
        }
        first.len_utf8()
    }
}

fn is_line_end(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() && !is_line_end(c) || c == '\u{2800}' || is_invisible(c)
}

/// Soft hyphens, characters of no width, marks of direction and variation selectors.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{2069}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0100}'..='\u{e01ef}')
}

/// Accents, and the later parts of a Korean syllable.
fn joins_previous(c: char) -> bool {
    is_combining_mark(c) && !is_invisible(c) || ('\u{1160}'..='\u{11ff}').contains(&c)
}
