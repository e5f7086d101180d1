//! Output for people and for scripts. A studio's text can never act on the terminal.

use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::sync::LazyLock;

pub(super) use hermes_studio_server::harmless::{harmless, harmless_json};
use serde::Serialize;
use serde_json::json;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::failure::{Failure, print};

struct Terminal {
    colour: bool,
    progress: bool,
}

static TERMINAL: LazyLock<Terminal> = LazyLock::new(|| {
    let capable = std::env::var_os("TERM").is_none_or(|term| term != "dumb");
    let wanted = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    Terminal {
        colour: capable && wanted && std::io::stdout().is_terminal(),
        progress: capable && std::io::stderr().is_terminal(),
    }
});

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Plain = 0,
    Bold = 1,
    Dim = 2,
    Bad = 31,
    Good = 32,
    Warning = 33,
}

/// Text that is safe to show on one line, and how to show it.
pub(super) struct Cell {
    text: String,
    style: Style,
    to_the_right: bool,
}

/// Asks the terminal what it allows, which a confined process cannot do.
pub(super) fn detect() {
    LazyLock::force(&TERMINAL);
}

/// `text` on one line, harmless, in this style.
pub(super) fn paint(style: Style, text: &str) -> String {
    let text = one_line(text);
    if TERMINAL.colour && style != Style::Plain && !text.is_empty() {
        format!("\x1b[{}m{text}\x1b[0m", style as u8)
    } else {
        text
    }
}

pub(super) fn say(style: Style, text: &str) -> Result<(), Failure> {
    print(paint(style, text))
}

pub(super) fn heading(text: &str) -> Result<(), Failure> {
    print(format_args!("\n{}", paint(Style::Bold, text)))
}

/// Prints a heading and one line for each item, unless there is none.
pub(super) fn list(
    title: &str,
    style: Style,
    items: impl IntoIterator<Item = impl AsRef<str>>,
) -> Result<(), Failure> {
    for (position, item) in items.into_iter().enumerate() {
        if position == 0 {
            heading(title)?;
        }
        print(format_args!("  {}", paint(style, item.as_ref())))?;
    }
    Ok(())
}

/// Prints a heading and a table with a row for each item, unless there is none.
pub(super) fn section<T, const N: usize>(
    title: &str,
    header: [&str; N],
    items: &[T],
    row: impl Fn(&T) -> [Cell; N],
) -> Result<(), Failure> {
    if !items.is_empty() {
        heading(title)?;
    }
    table(header, items.iter().map(row))
}

/// Prints names, each with its value.
pub(super) fn facts<const N: usize>(facts: [(&str, Cell); N]) -> Result<(), Failure> {
    let row = |(name, fact)| [Cell::new(name).styled(Style::Dim), fact];
    table([""; 2], facts.map(row))
}

/// Prints rows in columns, under `header` unless that is all blank.
pub(super) fn table<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [Cell; N]>,
) -> Result<(), Failure> {
    let mut rows: Vec<_> = rows.into_iter().collect();
    if let Some(first) = rows.first()
        && header != [""; N]
    {
        let title = |column: usize| Cell {
            to_the_right: first[column].to_the_right,
            ..Cell::new(header[column]).styled(Style::Dim)
        };
        rows.insert(0, std::array::from_fn(title));
    }
    let widest = |column: usize| rows.iter().map(|row| row[column].text.width()).max();
    let widths: [usize; N] = std::array::from_fn(|column| widest(column).unwrap_or(0));
    for row in &rows {
        let cells = row.iter().zip(widths).map(|(cell, width)| {
            let gap = " ".repeat(width - cell.text.width());
            let text = paint(cell.style, &cell.text);
            match cell.to_the_right {
                true => format!("  {gap}{text}"),
                false => format!("  {text}{gap}"),
            }
        });
        print(cells.collect::<String>().trim_end())?;
    }
    Ok(())
}

/// Shows what is being worked on, in place of the last such line. Empty text clears it.
pub(super) fn progress(text: &str) {
    if TERMINAL.progress {
        let _ = write!(std::io::stderr(), "\r\x1b[K{}", Cell::new(text).cut(72).text);
    }
}

/// Shows `text` as the progress while `work` runs, and then clears the line.
pub(super) fn during<T>(text: &str, work: impl FnOnce() -> T) -> T {
    progress(text);
    let outcome = work();
    progress("");
    outcome
}

impl Cell {
    pub(super) fn new(text: impl Display) -> Self {
        Self { text: one_line(&text.to_string()), style: Style::Plain, to_the_right: false }
    }

    pub(super) fn styled(self, style: Style) -> Self {
        Self { style, ..self }
    }

    pub(super) fn right(mut self) -> Self {
        self.to_the_right = true;
        self
    }

    /// Shortens the text to this many columns.
    pub(super) fn cut(mut self, columns: usize) -> Self {
        if self.text.width() > columns {
            let mut used = 1;
            let fits = |c: &char| {
                used += c.width().unwrap_or(0);
                used <= columns
            };
            self.text = self.text.chars().take_while(fits).chain(['…']).collect();
        }
        self
    }
}

/// Prints a value as JSON, with nothing raw in it that a terminal would act on.
pub(super) fn print_json(value: impl Serialize) -> Result<(), Failure> {
    print(harmless_json(&format!("{:#}", json!(value))))
}

/// `2026-03-01T09:30:00Z` as `2026-03-01 12:30`, in Moscow.
pub(super) fn minute(zone: &hermes_studio_core::Zone, time: &str) -> Cell {
    Cell::new(format!("{:.16}", zone.show(time)))
}

pub(super) fn size(bytes: u64) -> Cell {
    let shown = match bytes {
        ..1024 => format!("{bytes} B"),
        1024..1_048_576 => format!("{:.1} KiB", bytes as f64 / 1024.0),
        _ => format!("{:.1} MiB", bytes as f64 / 1_048_576.0),
    };
    Cell::new(shown).right()
}

/// `1 file`, `2 files`.
pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The verb for a decision, which may have been made before.
pub(super) fn is_now(changed: bool) -> &'static str {
    if changed { "is now" } else { "was already" }
}

fn one_line(text: &str) -> String {
    harmless(text).replace(['\n', '\t'], " ")
}
